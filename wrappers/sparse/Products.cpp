// Calls cuSPARSE. Each routine takes only some formats and index types, and an
// operand that it does not take is converted.

#include "sparse/Products.h"
#include "core/Float16.h"

#include <cstring>

using namespace gpurunner;
using namespace gpurunner::sparse;

namespace {
/// A number of any compute type. A complex one begins with its real part.
struct Scalar {
  static Scalar one(Element type) {
    auto of = [](auto value) {
      Scalar scalar;
      std::memcpy(scalar.bytes.data(), &value, sizeof(value));
      return scalar;
    };
    switch (type) {
    case Element::F64:
    case Element::C64:
      return of(1.0);
    case Element::F16:
      return of(Half::from(1));
    case Element::BF16:
      return of(BFloat::from(1));
    case Element::I32:
      return of(int32_t(1));
    default:
      return of(1.0F);
    }
  }

  alignas(16) std::array<std::byte, 16> bytes{};
};
} // namespace

static Result<Object> describe(const Cusparse &api, const Matrix &m) {
  int type = int(m.element);
  int index = m.coordinates.elementBytes == 8 ? index64 : index32;
  void *outer = m.positions.data, *inner = m.coordinates.data;
  void *values = m.values.data;
  switch (m.format) {
  case Format::Vector:
    return make(api.createVector, api.destroyVector, m.rows, values, type);
  case Format::Dense:
    return make(api.createDense, api.destroyDense, m.rows, m.columns, m.pitch,
                values, type, rowMajor);
  case Format::Coo:
    return make(api.createCoo, api.destroySparse, m.rows, m.columns, m.entries,
                outer, inner, values, index, baseZero, type);
  case Format::Bsr:
    return make(api.createBsr, api.destroySparse, m.rows, m.columns, m.entries,
                m.blockRows, m.blockColumns, outer, inner, values, index, index,
                baseZero, type, rowMajor);
  default:
    return make(m.format == Format::Csr ? api.createCsr : api.createCsc,
                api.destroySparse, m.rows, m.columns, m.entries, outer, inner,
                values, index, index, baseZero, type);
  }
}

/// Whether cuSPARSE has `routine` for the format of the sparse `matrix`.
static bool hasRoutine(Routine routine, const Matrix &matrix, Mode mode) {
  int64_t indexBytes = matrix.coordinates.elementBytes;
  if (matrix.positions.elementBytes != indexBytes || indexBytes < 4)
    return false;
  if (routine == Routine::SpGEMM)
    return matrix.format == Format::Csr && indexBytes == 4 &&
           mode == Mode::Plain;
  if (matrix.format != Format::Bsr)
    return matrix.format == Format::Csr || routine != Routine::SDDMM;

  int64_t side = matrix.blockRows;
  if (side != matrix.blockColumns || side < 2 || mode != Mode::Plain)
    return false;
  if (routine == Routine::SDDMM)
    return std::has_single_bit(uint64_t(side)) && side <= 128;
  return routine == Routine::SpMV || indexBytes == 4;
}

/// SpMV and SpMM tolerate unsorted and duplicate entries, except in BSR.
static bool needsStrictOrder(Routine routine, const Matrix &matrix) {
  return routine == Routine::SDDMM || routine == Routine::SpGEMM ||
         matrix.format == Format::Bsr;
}

/// Whether cuSPARSE takes the sparse operand `matrix` as it is.
static Result<bool> isNative(const QueueContext &context,
                             IndexInspector &inspector, Routine routine,
                             const Matrix &matrix, Mode mode) {
  if (!hasRoutine(routine, matrix, mode))
    return false;
  GPURUNNER_LET(order, inspector.inspect(context, matrix));
  return order >=
         (needsStrictOrder(routine, matrix) ? Order::Strict : Order::ByLine);
}

/// Replaces an operand with a copy that cuSPARSE takes, and returns its owner.
static Result<OwnedCsr> convert(const QueueContext &context, Routine routine,
                                Matrix &matrix, Mode &mode) {
  bool transpose = mode == Mode::Transposed;
  GPURUNNER_LET(copy, convertToCsr(context, matrix, transpose));
  if (copy.duplicate && needsStrictOrder(routine, copy.matrix))
    return Failure(ExitStatus::Failed,
                   concat("a sparse operand has two entries at (",
                          copy.duplicate->first, ", ", copy.duplicate->second,
                          "), and this op takes only one; add them up first"));
  matrix = copy.matrix;
  if (transpose)
    mode = Mode::Plain;
  return std::move(copy);
}

static Status issue(QueueContext &context, const Operands &operands) {
  GPURUNNER_LET(handle, context.startCusparse());
  const Cusparse &api = *context.libraries.general;
  GPURUNNER_LET(a, describe(api, operands.a));
  GPURUNNER_LET(b, describe(api, operands.b));
  GPURUNNER_LET(c, describe(api, operands.c));

  // These routines add in no type narrower than 32 bits.
  Element type =
      getBytes(operands.computeType) == 2 ? Element::F32 : operands.computeType;
  Scalar one = Scalar::one(type);
  auto run = [&](const auto &measure, const auto &routine,
                 auto... modes) -> Status {
    auto call = [&](const auto &entry, auto last) {
      return entry(handle, int(modes)..., &one, a.get(), b.get(), &one, c.get(),
                   int(type), defaultAlgorithm, last);
    };
    size_t bytes = 0;
    GPURUNNER_TRY(call(measure, &bytes));
    GPURUNNER_LET(workspace, context.getWorkspace(bytes));
    return call(routine, workspace);
  };
  if (operands.routine == Routine::SpMV)
    return run(api.spMVSize, api.spMV, operands.modeA);
  if (operands.routine == Routine::SpMM)
    return run(api.spMMSize, api.spMM, operands.modeA, operands.modeB);
  return run(api.sddmmSize, api.sddmm, operands.modeA, operands.modeB);
}

Status sparse::accumulate(QueueContext &context, IndexInspector &inspector,
                          const Operands &operands) {
  if (!operands.a.countValues() || !operands.c.countValues())
    return {};
  Operands converted = operands;
  bool isSampled = operands.routine == Routine::SDDMM;
  Mode plain = Mode::Plain, &mode = isSampled ? plain : converted.modeA;
  Matrix &matrix = isSampled ? converted.c : converted.a;
  GPURUNNER_LET(isTaken,
                isNative(context, inspector, operands.routine, matrix, mode));
  if (isTaken) {
    // BSR support varies by version, type and GPU, so fall back to CSR.
    Status status = issue(context, operands);
    if (!status.failed() || matrix.format != Format::Bsr)
      return status;
  }
  GPURUNNER_LET(copy, convert(context, operands.routine, matrix, mode));
  GPURUNNER_TRY(issue(context, converted));
  return isSampled ? writeValuesBack(context, copy, operands.c)
                   : context.queue.drain();
}

/// Fills in `result`, which has only its positions so far.
static Status issueSpGEMM(QueueContext &context, const Operands &operands,
                          OwnedCsr &result) {
  GPURUNNER_LET(handle, context.startCusparse());
  const Cusparse &api = *context.libraries.general;
  Matrix &csr = result.matrix;
  GPURUNNER_LET(a, describe(api, operands.a));
  GPURUNNER_LET(b, describe(api, operands.b));
  GPURUNNER_LET(c, describe(api, csr));
  GPURUNNER_LET(state, make(api.createSpGEMM, api.destroySpGEMM));

  Scalar one = Scalar::one(operands.computeType), zero;
  auto call = [&](const auto &entry, auto... rest) {
    return entry(handle, int(operands.modeA), int(operands.modeB), &one,
                 a.get(), b.get(), &zero, c.get(), int(operands.computeType),
                 defaultAlgorithm, state.get(), rest...);
  };
  // Each step's workspace holds what the later ones need.
  std::vector<std::unique_ptr<Memory>> workspaces;
  for (const auto *step : {&api.estimateSpGEMM, &api.computeSpGEMM}) {
    size_t bytes = 0;
    GPURUNNER_TRY(call(*step, &bytes, nullptr));
    GPURUNNER_LET(workspace, context.allocate(bytes));
    GPURUNNER_TRY(call(*step, &bytes, workspace->address));
    workspaces.push_back(std::move(workspace));
  }

  GPURUNNER_TRY(api.getSize(c.get(), &csr.rows, &csr.columns, &csr.entries));
  GPURUNNER_TRY(result.allocate(context, csr.coordinates, 4, csr.entries));
  GPURUNNER_TRY(
      result.allocate(context, csr.values, getBytes(csr.element), csr.entries));
  GPURUNNER_TRY(api.setCsrPointers(c.get(), csr.positions.data,
                                   csr.coordinates.data, csr.values.data));
  if (csr.entries)
    GPURUNNER_TRY(call(api.copySpGEMM));
  return context.queue.drain();
}

Result<OwnedCsr> sparse::multiplySparse(QueueContext &context,
                                        IndexInspector &inspector,
                                        Operands operands) {
  const Matrix &c = operands.c;
  OwnedCsr result{{{Format::Csr, c.element, c.rows, c.columns, 0}}};
  Array &positions = result.matrix.positions;
  GPURUNNER_TRY(result.allocate(context, positions, 4, c.rows + 1));
  GPURUNNER_TRY(context.queue.fill(positions.data, std::array{std::byte(0)},
                                   {4 * positions.capacity}));
  if (!operands.a.entries || !operands.b.entries) {
    GPURUNNER_TRY(context.queue.drain());
    return result;
  }

  std::vector<OwnedCsr> copies;
  for (auto [matrix, mode] : {std::pair(&operands.a, &operands.modeA),
                              std::pair(&operands.b, &operands.modeB)}) {
    GPURUNNER_LET(
        isTaken, isNative(context, inspector, Routine::SpGEMM, *matrix, *mode));
    if (!isTaken) {
      GPURUNNER_LET(copy, convert(context, Routine::SpGEMM, *matrix, *mode));
      copies.push_back(std::move(copy));
    }
  }
  GPURUNNER_TRY(issueSpGEMM(context, operands, result));
  return result;
}
