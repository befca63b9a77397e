// Segregated free lists. The size classes grow geometrically, which bounds what
// a series of ever larger requests leaves behind.

#include "core/MemoryPool.h"

#include <bit>

using namespace gpurunner;

static constexpr size_t maxShared = 256;
static constexpr size_t maxSharedBytes = size_t(256) << 20;

/// Four classes to each power of two.
static size_t roundUp(size_t bytes) {
  constexpr size_t granule = 512;
  size_t step = std::max(std::bit_floor(bytes) / 4, granule);
  return std::max((bytes + step - 1) / step * step, granule);
}

MemoryPool::Block::Block(MemoryPool &pool, std::unique_ptr<Memory> memory,
                         Lane lane, size_t bytes)
    : Memory(memory->address), lane(lane), pool(pool),
      memory(std::move(memory)), bytes(bytes) {}

MemoryPool::Block::~Block() {
  std::scoped_lock lock(pool.mutex);
  if (isShared && !lane.capture) {
    pool.shared.push_back(std::move(memory));
    pool.sharedBytes += bytes;
  } else {
    pool.free[{lane, bytes}].push_back(std::move(memory));
  }
}

void MemoryPool::freeShared() {
  shared.clear();
  sharedBytes = 0;
}

void MemoryPool::trim() {
  std::scoped_lock lock(mutex);
  freeShared();
  std::erase_if(free, [](auto &list) { return !list.first.first.capture; });
}

Result<std::unique_ptr<MemoryPool::Block>> MemoryPool::allocate(size_t bytes,
                                                                Lane lane) {
  bytes = roundUp(bytes);
  auto obtain = [&]() -> Result<std::unique_ptr<Memory>> {
    std::scoped_lock lock(mutex);
    if (auto &list = free[{lane, bytes}]; !list.empty()) {
      std::unique_ptr<Memory> memory = std::move(list.back());
      list.pop_back();
      return memory;
    }
    if (!lane.capture &&
        (shared.size() > maxShared || sharedBytes > maxSharedBytes))
      freeShared();
    return device.allocate(bytes, MemoryKind::DeviceOnly);
  };
  Result<std::unique_ptr<Memory>> memory = obtain();
  if (memory.failed() && !lane.capture) {
    trim();
    memory = obtain();
  }
  GPURUNNER_TRY(memory);
  return std::make_unique<Block>(*this, std::move(*memory), lane, bytes);
}
