// What all the launches of a kernel guarantee about its arguments.

#ifndef GPURUNNER_IR_LAUNCHFACTS_H
#define GPURUNNER_IR_LAUNCHFACTS_H

#include "contracts/Target.h"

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

  enum class Versions : int8_t { Both, Fast, General };

  std::vector<Role> roles;
  /// The parameters that are the same constant at every launch.
  std::map<unsigned, int64_t> constants;
  /// The same of the grid, or else zeros.
  Dim3 grid{};
  /// Whether the code around every launch shows that it would pass the guard of
  /// core/FastGuard.h. The kernel itself is then the fast version.
  bool isProved = false;
  /// Otherwise, those that the launches of the whole program can pick.
  Versions versions = Versions::Both;
};

} // namespace gpurunner

#endif // GPURUNNER_IR_LAUNCHFACTS_H
