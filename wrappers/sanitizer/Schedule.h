// The order in which the sanitizer lets blocks and subgroups make their atomic
// accesses. Nothing else can show the order in a program that has no race.

#ifndef GPURUNNER_SANITIZER_SCHEDULE_H
#define GPURUNNER_SANITIZER_SCHEDULE_H

#include <algorithm>
#include <cstdint>
#include <random>
#include <vector>

namespace gpurunner::sanitizer {

class Schedule {
public:
  explicit Schedule(uint64_t seed) : seed(seed), random(seed) {}

  /// Turns those that wait for their turn, in the order in which they started,
  /// into those that go next, in their order.
  ///
  /// Seed 0 runs all, the last first, so that each finds its predecessors half
  /// done. Any other shuffles them, and holds some back.
  template <typename T>
  void pick(std::vector<T> &waiting) {
    std::ranges::reverse(waiting);
    if (!seed || waiting.empty())
      return;
    // std::shuffle's result would depend on the standard library.
    for (size_t i = 1; i < waiting.size(); ++i)
      std::swap(waiting[i], waiting[random() % (i + 1)]);
    waiting.resize(1 + random() % waiting.size());
  }

  /// The turns in a row of the cluster at `place` among `count` that were
  /// picked. Those at the ends run ahead, and find that others have not begun,
  /// if that leaves at least three to go in lockstep.
  static unsigned countTurns(size_t place, size_t count) {
    return count >= 5 && (place == 0 || place + 1 == count) ? 8 : 1;
  }

  /// How often a cluster may be preempted. Each time costs a pass over all its
  /// threads, and under a lock they would contend as on a GPU.
  int64_t getBudget() const { return seed ? 4096 : 256; }

private:
  uint64_t seed;
  std::mt19937_64 random;
};

} // namespace gpurunner::sanitizer

#endif // GPURUNNER_SANITIZER_SCHEDULE_H
