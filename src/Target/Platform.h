// Which backend compiles a module, and for what.

#ifndef GPURUNNER_TARGET_PLATFORM_H
#define GPURUNNER_TARGET_PLATFORM_H

#include "contracts/Status.h"
#include "contracts/Target.h"

#include <span>

namespace gpurunner {

/// A kind of device, and the hardware target that it is or emulates.
struct Platform {
  enum class Origin : uint8_t {
    /// `--target`, which wins over what a file asks for.
    Option,
    /// The device that will run the code.
    Device,
    /// The local device, when code is only emitted.
    LocalDevice,
    /// There is no device, and only this kind of code is wanted.
    DefaultOfKind,
    /// There is no device, and any kind will do.
    Default,
  };

  /// The platform for a module that asks for one of the `declared` targets.
  /// Those for other kinds of GPU do not count.
  Result<Platform> specialize(std::span<const Target> declared) const;

  /// Serializes all members, for cache keys.
  std::string getKey() const;

  DeviceKind kind{};
  Target target;
  Origin origin = Origin::Option;
};

} // namespace gpurunner

#endif // GPURUNNER_TARGET_PLATFORM_H
