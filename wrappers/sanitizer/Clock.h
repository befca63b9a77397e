// Vector clocks over the agents of one cluster, for the synchronization that
// does not nest: mbarriers, named and cluster barriers, and async work.

#ifndef GPURUNNER_SANITIZER_CLOCK_H
#define GPURUNNER_SANITIZER_CLOCK_H

#include <cstdint>
#include <memory>
#include <vector>

namespace gpurunner::sanitizer {

/// An interval in which the threads of one group do not synchronize. Epochs are
/// numbered globally in the order in which they begin, from 1.
using Epoch = uint32_t;

/// For each slot, a bound on the epochs that are known. Copies share their
/// storage until one changes, so threads that know the same cost one clock.
class Clock {
public:
  Epoch operator[](size_t slot) const {
    return bounds && slot < bounds->size() ? (*bounds)[slot] : 0;
  }
  void raise(size_t slot, Epoch bound);
  void join(const Clock &other) {
    if (other.bounds && !sharesWith(other))
      joinDistinct(other);
  }
  bool sharesWith(const Clock &other) const { return bounds == other.bounds; }

private:
  void joinDistinct(const Clock &other);
  /// Unshares the storage, and grows it to at least `size`.
  std::vector<Epoch> &edit(size_t size);

  std::shared_ptr<std::vector<Epoch>> bounds;
};

/// Remembers one join, so that threads that make the same one share its result.
class JoinCache {
public:
  void join(Clock &into, const Clock &other);

private:
  Clock left, right, result;
};

} // namespace gpurunner::sanitizer

#endif // GPURUNNER_SANITIZER_CLOCK_H
