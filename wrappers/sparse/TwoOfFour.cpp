// Calls cuSPARSELt, which prunes a dense matrix, compresses it, and multiplies
// it on the sparse tensor cores.

#include "sparse/Products.h"

using namespace gpurunner;
using namespace gpurunner::sparse;

/// The declared alignment of operands, the least that cuSPARSELt allows.
static constexpr uint32_t operandAlignment = 16;
static constexpr size_t workspaceAlignment = 256;

static size_t pad(size_t bytes) {
  return (bytes / workspaceAlignment + 1) * workspaceAlignment;
}

static Result<LtObject> describe(const CusparseLt &api, Opaque *handle,
                                 const Matrix &m) {
  Result<LtObject> described = makeLt(&api.destroyMatrix, [&](Opaque *made) {
    if (reinterpret_cast<uintptr_t>(m.values.data) % operandAlignment)
      return Status({ExitStatus::Failed, "an operand is not aligned"});
    if (m.isTwoOfFour())
      return api.initStructured(handle, made, m.rows, m.columns, m.pitch,
                                operandAlignment, int(m.element), rowMajor,
                                halfZeros);
    return api.initDense(handle, made, m.rows, m.columns, m.pitch,
                         operandAlignment, int(m.element), rowMajor);
  });
  if (described.failed())
    described.failure().note(
        concat("this operand is ", m.rows, "x", m.columns,
               "; with 2:4 sparsity, each row of each operand must start at a "
               "multiple of 16 bytes, and the sizes must be multiples of 16, "
               "or of 32 for i8"));
  return described;
}

Status sparse::accumulateTwoOfFour(QueueContext &context,
                                   const Operands &operands) {
  if (!operands.a.countValues() || !operands.c.countValues())
    return {};
  GPURUNNER_LET(handle, context.startCusparseLt());
  const CusparseLt &api = *context.libraries.structured;
  GPURUNNER_LET(a, describe(api, handle, operands.a));
  GPURUNNER_LET(b, describe(api, handle, operands.b));
  GPURUNNER_LET(c, describe(api, handle, operands.c));

  // Only Hopper can add in f16.
  int computeType = operands.a.element == Element::I8 ? computeI32 : computeF32;
  GPURUNNER_LET(product, makeLt(nullptr, [&](Opaque *made) {
                  return api.initProduct(handle, made, int(operands.modeA),
                                         int(operands.modeB), a.get(), b.get(),
                                         c.get(), c.get(), computeType);
                }));
  GPURUNNER_LET(algorithm, makeLt(&api.destroyAlgorithm, [&](Opaque *made) {
                  return api.initAlgorithm(handle, made, product.get(),
                                           defaultAlgorithm);
                }));
  GPURUNNER_LET(plan, makeLt(&api.destroyPlan, [&](Opaque *made) {
                  return api.initPlan(handle, made, product.get(),
                                      algorithm.get());
                }));

  size_t compressedBytes = 0, scratchBytes = 0, workspaceBytes = 0;
  GPURUNNER_TRY(api.getCompressedSize(handle, plan.get(), &compressedBytes,
                                      &scratchBytes));
  GPURUNNER_TRY(api.getWorkspaceSize(handle, plan.get(), &workspaceBytes));
  GPURUNNER_LET(compressed,
                context.getWorkspace(pad(compressedBytes) + pad(scratchBytes) +
                                     pad(workspaceBytes)));
  char *scratch = compressed + pad(compressedBytes);
  char *workspace = scratch + pad(scratchBytes);

  char *dense = operands.a.values.data, *sum = operands.c.values.data;
  if (operands.a.format == Format::Unpruned)
    GPURUNNER_TRY(api.prune(handle, product.get(), dense, dense, pruneStrips,
                            context.stream));
  GPURUNNER_TRY(api.compress(handle, plan.get(), dense, compressed, scratch,
                             context.stream));
  const float one = 1;
  return api.multiply(handle, plan.get(), &one, compressed,
                      operands.b.values.data, &one, sum, sum, workspace,
                      &context.stream, 1);
}
