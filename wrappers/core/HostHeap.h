// Tracks a program's `malloc` blocks, so that a long-lived process can free
// those that the program leaks.

#ifndef GPURUNNER_CORE_HOSTHEAP_H
#define GPURUNNER_CORE_HOSTHEAP_H

#include <cstdlib>
#include <mutex>
#include <unordered_set>

namespace gpurunner {

/// Thread-safe.
class HostHeap {
public:
  HostHeap() = default;
  HostHeap(const HostHeap &) = delete;
  ~HostHeap() {
    for (void *block : blocks)
      std::free(block);
  }

  void *add(void *block) {
    std::scoped_lock lock(mutex);
    blocks.insert(block);
    return block;
  }

  /// Returns whether it had the block.
  bool remove(void *block) {
    std::scoped_lock lock(mutex);
    return blocks.erase(block);
  }

private:
  std::mutex mutex;
  std::unordered_set<void *> blocks;
};

} // namespace gpurunner

#endif // GPURUNNER_CORE_HOSTHEAP_H
