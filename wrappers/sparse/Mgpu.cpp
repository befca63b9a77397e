// Upstream's sparse `mgpu*` functions, for IR that is lowered already, as a
// thin layer over contracts/SparseAbi.h. Trailing parameters that say nothing
// new are left out, which the calling convention allows.

#include "contracts/RuntimeCalls.h"
#include "core/Run.h"
#include "sparse/Session.h"
#include "sparse/Symbols.h"

using namespace gpurunner;
using namespace gpurunner::sparse;

/// Their callers do not say how long an array is.
static constexpr int64_t unbounded = INT64_MAX;

/// `type` is a cusparseIndexType_t.
static Array wrapIndices(char *data, int32_t type) {
  return {data, int64_t(1) << (type & 3), unbounded};
}

static Id create(Layout layout, char *values, Array positions = {},
                 Array coordinates = {}) {
  Array elements{values, getBytes(layout.element), unbounded};
  Matrix matrix{layout, positions, coordinates, elements, layout.columns};
  return Run::current().askGpu<Id>([&](Gpu &gpu, const Gpu::Caller &) {
    return gpu.getLibrary<Session>().add(matrix);
  });
}

static Id createVector(int64_t size, char *values, int32_t type) {
  return create({Format::Vector, Element(type), size, 1}, values);
}

static Id createDense(int64_t rows, int64_t columns, char *values,
                      int32_t type) {
  return create({Format::Dense, Element(type), rows, columns}, values);
}

template <Format Kind>
static Id createCompressed(int64_t rows, int64_t columns, int64_t entries,
                           char *positions, char *coordinates, char *values,
                           int32_t positionType, int32_t coordinateType,
                           int32_t type) {
  return create({Kind, Element(type), rows, columns, entries}, values,
                wrapIndices(positions, positionType),
                wrapIndices(coordinates, coordinateType));
}

static Id createCoo(int64_t rows, int64_t columns, int64_t entries,
                    char *rowIndices, char *columnIndices, char *values,
                    int32_t indexType, int32_t type) {
  return createCompressed<Format::Coo>(rows, columns, entries, rowIndices,
                                       columnIndices, values, indexType,
                                       indexType, type);
}

static Id createCooPairs(int64_t rows, int64_t columns, int64_t entries,
                         char *pairs, char *values, int32_t indexType,
                         int32_t type) {
  return create({Format::CooPairs, Element(type), rows, columns, entries},
                values, {}, wrapIndices(pairs, indexType));
}

static Id createBsr(int64_t rows, int64_t columns, int64_t entries,
                    int64_t blockRows, int64_t blockColumns, char *positions,
                    char *coordinates, char *values, int32_t positionType,
                    int32_t coordinateType, int32_t type) {
  return create({Format::Bsr, Element(type), rows, columns, entries, blockRows,
                 blockColumns},
                values, wrapIndices(positions, positionType),
                wrapIndices(coordinates, coordinateType));
}

static void setCsrPointers(Id id, char *positions, char *coordinates,
                           char *values) {
  Run::current().onGpu([&](Gpu &gpu, const Gpu::Caller &) -> Status {
    GPURUNNER_LET(matrix, gpu.getLibrary<Session>().find(id));
    matrix->positions.data = positions;
    matrix->coordinates.data = coordinates;
    matrix->values.data = values;
    return {};
  });
}

static void getSize(Id id, int64_t *rows, int64_t *columns, int64_t *entries) {
  std::array<int64_t, 3> sizes{};
  gpurunnerSparseGetSize(id, sizes.data());
  std::tie(*rows, *columns, *entries) = std::tuple_cat(sizes);
}

template <Routine Kind>
static void multiply(int32_t modeA, int32_t modeB, Id a, Id b, Id c,
                     int32_t type, void * /*workspace*/, Token stream) {
  Product product{Kind, a, b, c, Mode(modeA), Mode(modeB), Element(type)};
  gpurunnerSparseMultiply(stream, &product);
}

static void multiplyVector(int32_t mode, Id a, Id x, Id y, int32_t type,
                           void *workspace, Token stream) {
  multiply<Routine::SpMV>(mode, 0, a, x, y, type, workspace, stream);
}

static int64_t computeSpGEMM(Id state, int32_t modeA, int32_t modeB, Id a, Id b,
                             Id c, int32_t type, int64_t workspaceBytes,
                             void * /*workspace*/, Token stream) {
  Product product{Routine::SpGEMM, a, b, c, Mode(modeA), Mode(modeB),
                  Element(type)};
  gpurunnerSpGEMMCompute(stream, state, &product, workspaceBytes);
  return nominalWorkspaceBytes;
}

static void copySpGEMM(Id state, int32_t, int32_t, Id, Id, Id c, int32_t,
                       Token stream) {
  gpurunnerSpGEMMCopy(stream, state, c);
}

namespace {
/// Stored in the opaque descriptor that the caller allocates for cuSPARSELt.
struct LtSlot {
  Id id;
  int32_t modeA, modeB;
};
} // namespace

template <Format Kind>
static void createLt(LtSlot *slot, int64_t rows, int64_t columns, char *values,
                     int32_t type) {
  *slot = {create({Kind, Element(type), rows, columns}, values), 0, 0};
}

static void planLt(int64_t *sizes, int32_t modeA, int32_t modeB, LtSlot *a,
                   LtSlot *, LtSlot *, int32_t, int32_t prunes) {
  std::fill_n(sizes, 3, nominalWorkspaceBytes);
  *a = {a->id, modeA, modeB};
  Run::current().onGpu([&](Gpu &gpu, const Gpu::Caller &) -> Status {
    GPURUNNER_LET(matrix, gpu.getLibrary<Session>().find(a->id));
    matrix->format = prunes ? Format::Unpruned : Format::TwoOfFour;
    return {};
  });
}

static void multiplyLt(LtSlot *a, LtSlot *b, LtSlot *c, void *workspace, void *,
                       void *, Token stream) {
  multiply<Routine::SpMM>(a->modeA, a->modeB, a->id, b->id, c->id,
                          int32_t(Element::F32), workspace, stream);
}

void sparse::addMgpuSymbols(SymbolTable &table) {
  auto addAll = [&](std::initializer_list<const char *> names, auto function) {
    for (const char *name : names)
      table.add(name, +function);
  };
  // A library starts when an op needs it, and stops with the run.
  for (const char *name : {"mgpuCreateSparseEnv", "mgpuCreateSparseLtEnv"})
    table.add(name, +[] {}, UsesLibrary);
  addAll({"mgpuDestroySparseEnv", "mgpuDestroySparseLtEnv"}, [] {});
  addAll({"mgpuSpMVBufferSize", "mgpuSpMMBufferSize", "mgpuSDDMMBufferSize",
          "mgpuSpGEMMWorkEstimation"},
         [] { return nominalWorkspaceBytes; });
  addAll({"mgpuDestroyDnVec", "mgpuDestroyDnMat", "mgpuDestroySpMat",
          "mgpuSpGEMMDestroyDescr"},
         gpurunnerSparseDestroy);
  addAll({"mgpuDestroyCuSparseLtDnMat", "mgpuDestroyCuSparseLtSpMat"},
         [](LtSlot *slot) { gpurunnerSparseDestroy(slot->id); });

  table.add("mgpuCreateDnVec", createVector);
  table.add("mgpuCreateDnMat", createDense);
  table.add("mgpuCreateCoo", createCoo);
  table.add("mgpuCreateCooAoS", createCooPairs);
  table.add("mgpuCreateCsr", createCompressed<Format::Csr>);
  table.add("mgpuCreateCsc", createCompressed<Format::Csc>);
  table.add("mgpuCreateBsr", createBsr);
  table.add("mgpuSetCsrPointers", setCsrPointers);
  table.add("mgpuSpMatGetSize", getSize);

  table.add("mgpuSpMV", multiplyVector);
  table.add("mgpuSpMM", multiply<Routine::SpMM>);
  table.add("mgpuSDDMM", multiply<Routine::SDDMM>);
  table.add("mgpuSpGEMMCreateDescr", gpurunnerSpGEMMCreate);
  table.add("mgpuSpGEMMCompute", computeSpGEMM);
  table.add("mgpuSpGEMMCopy", copySpGEMM);

  table.add("mgpuCreateCuSparseLtDnMat", createLt<Format::Dense>);
  table.add("mgpuCusparseLtCreate2To4SpMat", createLt<Format::TwoOfFour>);
  table.add("mgpuCuSparseLtSpMMBufferSize", planLt);
  table.add("mgpuCuSparseLtSpMM", multiplyLt);
}
