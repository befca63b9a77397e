// What a program's launches guarantee a kernel, as an attribute on it.

#ifndef GPURUNNER_IR_LAUNCHFACTS_H
#define GPURUNNER_IR_LAUNCHFACTS_H

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace gpurunner {

/// It has an entry for each parameter that the kernel has in LLVM IR.
struct LaunchFacts {
  enum class Role : int8_t {
    Other,
    ReadPointer,
    WrittenPointer,
    /// An offset, a size or a stride.
    Extent,
  };

  std::vector<Role> roles;
  /// Those that have one value at every launch, by their position.
  std::map<unsigned, int64_t> constants;
  /// Whether every launch would pass the guard of core/FastGuard.h.
  bool isProved = false;
};

} // namespace gpurunner

#endif // GPURUNNER_IR_LAUNCHFACTS_H
