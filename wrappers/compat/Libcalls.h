// The functions that LLVM's code generator calls, and older libgccs lack.

#ifndef GPURUNNER_COMPAT_LIBCALLS_H
#define GPURUNNER_COMPAT_LIBCALLS_H

#include <vector>

namespace gpurunner {

struct Libcall {
  template <typename Function>
  Libcall(const char *name, Function *function)
      : name(name), address(reinterpret_cast<void *>(function)) {}

  const char *name;
  void *address;
};

std::vector<Libcall> listLibcalls();

} // namespace gpurunner

#endif // GPURUNNER_COMPAT_LIBCALLS_H
