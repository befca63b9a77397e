// What all the launches of a kernel guarantee about its arguments.

#ifndef GPURUNNER_IR_LAUNCHFACTS_H
#define GPURUNNER_IR_LAUNCHFACTS_H

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace gpurunner {

/// Indexed by the kernel's parameters in LLVM IR, where memrefs are unpacked.
struct LaunchFacts {
  enum class Role : int8_t {
    Other,
    ReadPointer,
    WrittenPointer,
    /// An offset, a size or a stride.
    Extent,
  };

  std::vector<Role> roles;
  /// The parameters that are the same constant at every launch.
  std::map<unsigned, int64_t> constants;
  /// Whether every launch would pass the guard of core/FastGuard.h.
  bool isProved = false;
};

} // namespace gpurunner

#endif // GPURUNNER_IR_LAUNCHFACTS_H
