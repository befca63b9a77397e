// A best-fit allocator with coalescing.

#include "vulkan/Heap.h"

using namespace gpurunner;
using namespace gpurunner::vulkan;

/// A new buffer adds a quarter to its pool, within these bounds, unless one
/// allocation needs more.
static constexpr size_t minBufferBytes = size_t(4) << 20;
static constexpr size_t maxBufferBytes = size_t(256) << 20;
/// How many bytes of empty buffers a pool keeps for reuse.
static constexpr size_t maxCachedBytes = size_t(128) << 20;

class Heap::Allocation : public Memory {
public:
  Allocation(Heap &heap, Pool &pool, char *address)
      : Memory(address), heap(heap), pool(pool) {}
  ~Allocation() override { heap.release(pool, address); }

private:
  Heap &heap;
  Pool &pool;
};

void Heap::Pool::addGap(Piece gap) {
  if (gap.range.empty())
    return;
  for (char *beside : {gap.range.begin - 1, gap.range.end})
    if (gap.buffer->getRange().contains(beside))
      if (Piece *neighbour = gaps.findOverlap({beside, beside + 1}))
        gap.range = gap.range.hull(takeGap(*neighbour).range);
  gapsBySize.emplace(gap.range.size(), gap.range.begin);
  gaps.add(gap);
}

Heap::Piece Heap::Pool::takeGap(const Piece &gap) {
  gapsBySize.erase({gap.range.size(), gap.range.begin});
  return gaps.take(gap);
}

Status Heap::grow(Pool &pool, size_t bytes) {
  size_t step = std::clamp(alignUp(pool.bytes / 4, minBufferBytes),
                           minBufferBytes, maxBufferBytes);
  auto create = [&] {
    return DeviceBuffer::create(device, std::max(bytes, step), pool.placement);
  };
  auto buffer = create();
  if (buffer.failed()) {
    trim(devicePool, 0);
    trim(hostPool, 0);
    // Shrink gradually: exact-size buffers could exceed the driver's limit on
    // the number of allocations.
    do {
      step = alignUp(step / 2, alignment);
      buffer = create();
    } while (buffer.failed() && step > bytes);
  }
  GPURUNNER_TRY(buffer);
  DeviceBuffer *added = pool.buffers.emplace_back(std::move(*buffer)).get();
  pool.bytes += added->getRange().size();
  pool.addGap({added->getRange(), added});
  if (addresses)
    addresses->add(*added);
  return {};
}

Result<std::unique_ptr<Memory>> Heap::allocate(size_t bytes, MemoryKind kind) {
  Pool &pool = kind == MemoryKind::DeviceOnly ? devicePool : hostPool;
  // A size that would wrap around is past every device's limit as it is.
  bytes = std::max({bytes, alignUp(bytes, alignment), alignment});
  auto findFit = [&] { return pool.gapsBySize.lower_bound({bytes, nullptr}); };
  if (findFit() == pool.gapsBySize.end())
    GPURUNNER_TRY(grow(pool, bytes));

  auto [gap, buffer] = pool.takeGap(pool.gaps.at(findFit()->second));
  pool.addGap({{gap.begin + bytes, gap.end}, buffer});
  allocations.add({{gap.begin, gap.begin + bytes}, buffer});
  return std::make_unique<Allocation>(*this, pool, gap.begin);
}

void Heap::release(Pool &pool, char *address) {
  Piece piece = allocations.take(allocations.at(address));
  pool.addGap(piece);
  if (pool.gaps.findOverlap(piece.range)->isWhole())
    trim(pool, maxCachedBytes);
}

/// Gives empty buffers back to the driver, but for `keptBytes` of them.
void Heap::trim(Pool &pool, size_t keptBytes) {
  std::erase_if(pool.buffers, [&](const std::unique_ptr<DeviceBuffer> &buffer) {
    Piece *gap = pool.gaps.findOverlap(buffer->getRange());
    if (!gap || !gap->isWhole())
      return false;
    if (gap->range.size() <= keptBytes) {
      keptBytes -= gap->range.size();
      return false;
    }
    timeline.settle();
    if (addresses)
      addresses->remove(*buffer);
    pool.bytes -= pool.takeGap(*gap).range.size();
    return true;
  });
}

std::optional<Place> Heap::find(const char *address) {
  char *begin = const_cast<char *>(address);
  Piece *piece = allocations.findOverlap({begin, begin + 1});
  if (!piece)
    return std::nullopt;
  return Place{piece->buffer, size_t(begin - piece->buffer->getRange().begin),
               size_t(piece->range.end - begin)};
}

Result<VkDeviceAddress> Heap::publishAddresses() {
  if (!addresses) {
    GPURUNNER_LET(map, AddressMap::create(device));
    addresses = std::move(map);
    for (const Pool *pool : {&devicePool, &hostPool})
      for (const auto &buffer : pool->buffers)
        addresses->add(*buffer);
  }
  return addresses->getDeviceAddress();
}
