// The device's copies of data that never changes.

#ifndef GPURUNNER_CORE_CONSTANTS_H
#define GPURUNNER_CORE_CONSTANTS_H

#include "core/Allocations.h"

namespace gpurunner {

/// Unlike a mirror, such a copy is made once, and is never written back. So an
/// op that uses it waits for nothing, and can be captured in a graph.
class Constants {
public:
  explicit Constants(Allocations &allocations) : allocations(allocations) {}

  /// `range` is the host's, and lasts as long as this.
  void declare(Range range);
  /// Where `device` finds `range`, or null unless that has been declared.
  Result<char *> find(Device &device, Range range);

  /// A copy of `bytes`, which equal ones share.
  Result<char *> intern(Device &device, std::span<const char> bytes);
  /// Frees those if there are many, which waits for the device.
  void trimInterned();

private:
  struct Declared {
    Range range;
    std::map<Device *, std::unique_ptr<Memory>> copies;
  };

  Result<std::unique_ptr<Memory>> upload(Device &device,
                                         std::span<const char> bytes);

  Allocations &allocations;
  RangeMap<Declared> declared;
  std::map<std::pair<Device *, std::string>, std::unique_ptr<Memory>> interned;
};

} // namespace gpurunner

#endif // GPURUNNER_CORE_CONSTANTS_H
