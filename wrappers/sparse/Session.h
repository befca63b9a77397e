// The handles and library state of one run's sparse ops.

#ifndef GPURUNNER_SPARSE_SESSION_H
#define GPURUNNER_SPARSE_SESSION_H

#include "core/Gpu.h"
#include "sparse/Conversion.h"
#include "sparse/Indices.h"

namespace gpurunner::sparse {

/// Calls come under the run's lock.
class Session : public KernelLibrary {
public:
  /// The run, caller and token of the op being issued.
  struct OpInfo {
    Gpu &gpu;
    const Gpu::Caller &caller;
    Token token;
  };

  explicit Session(ListRoots listRoots) : libraries{std::move(listRoots)} {}

  Id add(const Matrix &matrix);
  Id addSpGEMM();
  Result<Matrix *> find(Id id);
  Status destroy(Id id);

  Status multiply(const OpInfo &op, const Product &product);
  Status compute(const OpInfo &op, Id state, const Product &product);
  Status copy(const OpInfo &op, Id state, Id c);

  void invalidate(std::optional<Range> range) override {
    range ? inspector.forget(*range) : inspector.forgetAll();
  }

private:
  struct Use {
    Matrix &matrix;
    bool writesValues = false;
    bool writesIndices = false;
  };

  Result<Operands> gather(const Product &product);
  Result<std::optional<OwnedCsr> *> findSpGEMM(Id id);
  Status issue(const OpInfo &op, std::initializer_list<Use> uses,
               const std::function<Status(QueueContext &)> &work);

  Libraries libraries;
  IndexInspector inspector;
  std::map<Queue *, QueueContext> contexts;
  std::map<Id, Matrix> matrices;
  /// With its result, once that has been computed.
  std::map<Id, std::optional<OwnedCsr>> spGEMMs;
  Id lastId = 0;
};

} // namespace gpurunner::sparse

#endif // GPURUNNER_SPARSE_SESSION_H
