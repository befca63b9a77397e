// A device's primary context, and ownership of what is made in it.

#ifndef GPURUNNER_CUDA_CONTEXT_H
#define GPURUNNER_CUDA_CONTEXT_H

#include "cuda/Api.h"

namespace gpurunner::cuda {

class Replayer;

struct Context {
  const Api &api;
  Handle handle;
  /// A CUdevice.
  int device;
  Replayer *replayer = nullptr;

  bool isCurrent() const {
    Handle current = nullptr;
    return !api.ctxGetCurrent.function(&current) && current == handle;
  }
  /// Enough for a query, which no launch can affect.
  Status makeCurrent() const { return api.call(&Api::ctxSetCurrent, handle); }
  /// Submits the launches that are held back, and makes it the current context
  /// of this thread.
  Status enter(bool asksFirst = false) const;

  /// Like Api::call, from any thread.
  template <typename Entry, typename... Arguments>
  Status call(Entry entry, Arguments... arguments) const {
    GPURUNNER_TRY(enter());
    return api.call(entry, arguments...);
  }
};

/// An RAII handle that is destroyed with the entry point `Release`.
template <auto Release, typename T = Handle>
class Owned {
public:
  explicit Owned(const Context &context, T value = nullptr)
      : context(&context), value(value) {}
  Owned(Owned &&other) noexcept
      : context(other.context), value(std::exchange(other.value, nullptr)) {}
  ~Owned() {
    // This fails only in a context that has failed, which later calls report.
    if (value)
      (void)context->call(Release, value);
  }

  T get() const { return value; }
  /// For the entry point that makes the value.
  T *out() { return &value; }

private:
  const Context *context;
  T value;
};

} // namespace gpurunner::cuda

#endif // GPURUNNER_CUDA_CONTEXT_H
