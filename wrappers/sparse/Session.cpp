// Resolves handles, and gives each product its queue and its addresses.

#include "sparse/Session.h"
#include "sparse/Products.h"

using namespace gpurunner;
using namespace gpurunner::sparse;

static Failure explainDestroyed() {
  return {ExitStatus::Failed, "this op uses a handle that has been destroyed"};
}

Id Session::add(const Matrix &matrix) {
  matrices.emplace(++lastId, matrix);
  return lastId;
}

Id Session::addSpGEMM() {
  spGEMMs.try_emplace(++lastId);
  return lastId;
}

Result<Matrix *> Session::find(Id id) {
  auto found = matrices.find(id);
  if (found == matrices.end())
    return explainDestroyed();
  return &found->second;
}

Result<std::optional<OwnedCsr> *> Session::findSpGEMM(Id id) {
  auto found = spGEMMs.find(id);
  if (found == spGEMMs.end())
    return explainDestroyed();
  return &found->second;
}

Status Session::destroy(Id id) {
  return matrices.erase(id) || spGEMMs.erase(id) ? Status()
                                                 : explainDestroyed();
}

Result<Operands> Session::gather(const Product &product) {
  GPURUNNER_LET(a, find(product.a));
  GPURUNNER_LET(b, find(product.b));
  GPURUNNER_LET(c, find(product.c));
  // cuSPARSE refuses to conjugate real numbers.
  auto simplify = [](Mode mode, const Matrix &matrix) {
    bool isComplex =
        matrix.element == Element::C32 || matrix.element == Element::C64;
    return mode == Mode::Adjoint && !isComplex ? Mode::Transposed : mode;
  };
  Operands operands{product.routine,
                    *a,
                    *b,
                    *c,
                    simplify(product.modeA, *a),
                    simplify(product.modeB, *b),
                    product.computeType};
  GPURUNNER_TRY(operands.check());
  return operands;
}

/// Points the matrices of `uses` at the device's view of them, for `work`.
Status Session::issue(const OpInfo &op, std::initializer_list<Use> uses,
                      const std::function<Status(QueueContext &)> &work) {
  struct View {
    MemRefHeader header;
    int64_t size, stride;
    Array *array;
  };
  std::deque<View> views;
  std::vector<Buffer> buffers;
  for (auto [matrix, writesValues, writesIndices] : uses) {
    GPURUNNER_LET(lengths, matrix.measureArrays());
    matrix.hasDeviceOnlyIndices = op.gpu.isDeviceOnly(matrix.positions.data) &&
                                  op.gpu.isDeviceOnly(matrix.coordinates.data);
    for (size_t i = 0; Array *array : matrix.getArrays()) {
      views.push_back({{array->data, array->data, 0}, lengths[i++], 1, array});
      buffers.push_back(
          {&views.back().header, 1, array->elementBytes,
           array == &matrix.values ? writesValues : writesIndices});
    }
  }

  auto call = [&](Queue &queue) -> Status {
    for (View &view : views)
      view.array->data = view.header.aligned;
    QueueContext &context =
        contexts.try_emplace(&queue, libraries, op.gpu.getDevice(), queue)
            .first->second;
    GPURUNNER_TRY(context.enter());
    return work(context);
  };
  return op.gpu.callLibrary(op.caller, op.token, buffers, call);
}

Status Session::multiply(const OpInfo &op, const Product &product) {
  GPURUNNER_LET(operands, gather(product));
  return issue(op,
               {{operands.a, operands.a.format == Format::Unpruned},
                {operands.b},
                {operands.c, /*writesValues=*/true}},
               [&](QueueContext &context) {
                 return operands.a.isTwoOfFour()
                            ? accumulateTwoOfFour(context, operands)
                            : accumulate(context, inspector, operands);
               });
}

Status Session::compute(const OpInfo &op, Id state, const Product &product) {
  GPURUNNER_LET(operands, gather(product));
  GPURUNNER_LET(kept, findSpGEMM(state));
  return issue(
      op, {{operands.a}, {operands.b}}, [&](QueueContext &context) -> Status {
        GPURUNNER_LET(result, multiplySparse(context, inspector, operands));
        matrices.at(product.c).entries = result.matrix.entries;
        *kept = std::move(result);
        return {};
      });
}

Status Session::copy(const OpInfo &op, Id state, Id c) {
  GPURUNNER_LET(kept, findSpGEMM(state));
  GPURUNNER_LET(found, find(c));
  Matrix to = *found;
  const Matrix *from = *kept ? &(*kept)->matrix : nullptr;
  if (!from || to.format != Format::Csr || to.rows != from->rows ||
      to.entries != from->entries ||
      to.values.elementBytes != getBytes(from->element))
    return Failure(ExitStatus::Failed,
                   "no product has been computed for this matrix; give the "
                   "COMPUTE step a buffer of the size that it asks for");
  return issue(op, {{to, /*writesValues=*/true, /*writesIndices=*/true}},
               [&](QueueContext &context) -> Status {
                 GPURUNNER_TRY(copyCsr(context, to, *from));
                 // The program may destroy the result at once.
                 return context.queue.drain();
               });
}
