// The runtime calls for sparse ops, which forward to the current run's Session.

#include "contracts/RuntimeCalls.h"
#include "contracts/SparseAbi.h"
#include "core/Run.h"
#include "sparse/Session.h"

using namespace gpurunner;
using namespace gpurunner::sparse;

using Caller = const Gpu::Caller &;

Id gpurunner::gpurunnerSparseCreate(const Layout *layout,
                                    const Arrays *arrays) {
  return Run::current().askGpu<Id>([&](Gpu &gpu, Caller) -> Result<Id> {
    Matrix matrix{*layout};
    GPURUNNER_TRY(matrix.setArrays(*arrays));
    return gpu.getLibrary<Session>().add(matrix);
  });
}

Id gpurunner::gpurunnerSpGEMMCreate() {
  return Run::current().askGpu<Id>(
      [](Gpu &gpu, Caller) { return gpu.getLibrary<Session>().addSpGEMM(); });
}

void gpurunner::gpurunnerSparseDestroy(Id id) {
  Run::current().onGpu(
      [&](Gpu &gpu, Caller) { return gpu.getLibrary<Session>().destroy(id); });
}

void gpurunner::gpurunnerSparseSetArrays(Id matrix, const Arrays *arrays) {
  Run::current().onGpu([&](Gpu &gpu, Caller) -> Status {
    GPURUNNER_LET(found, gpu.getLibrary<Session>().find(matrix));
    if (found->format != Format::Csr)
      return Failure(ExitStatus::Failed, "this op needs a matrix in CSR");
    return found->setArrays(*arrays);
  });
}

void gpurunner::gpurunnerSparseGetSize(Id matrix, int64_t *sizes) {
  Run::current().onGpu([&](Gpu &gpu, Caller) -> Status {
    GPURUNNER_LET(found, gpu.getLibrary<Session>().find(matrix));
    std::ranges::copy(
        std::array{found->height(), found->width(), found->countValues()},
        sizes);
    return {};
  });
}

void gpurunner::gpurunnerSparseMultiply(Token token, const Product *product) {
  Run::current().onGpu([&](Gpu &gpu, Caller caller) {
    return gpu.getLibrary<Session>().multiply({gpu, caller, token}, *product);
  });
}

void gpurunner::gpurunnerSpGEMMCompute(Token token, Id state,
                                       const Product *product,
                                       int64_t workspaceBytes) {
  if (workspaceBytes)
    Run::current().onGpu([&](Gpu &gpu, Caller caller) {
      return gpu.getLibrary<Session>().compute({gpu, caller, token}, state,
                                               *product);
    });
}

void gpurunner::gpurunnerSpGEMMCopy(Token token, Id state, Id c) {
  Run::current().onGpu([&](Gpu &gpu, Caller caller) {
    return gpu.getLibrary<Session>().copy({gpu, caller, token}, state, c);
  });
}
