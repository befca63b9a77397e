// Uploads host buffers, and merges the device's changes back into them.

#include "core/Mirrors.h"

#include <cstring>

using namespace gpurunner;

/// A mirror's address is congruent to its host address modulo this.
static constexpr uintptr_t keptAlignment = 256;
static constexpr size_t maxFreeBlocks = 16;
static constexpr size_t maxFreeBlockBytes = size_t(16) << 20;
/// Past this many separate changes, waiting and uploading afresh is faster.
static constexpr size_t maxPatches = 64;

Result<Mirrors::Block> Mirrors::obtain(Device &device, size_t bytes) {
  auto fit = std::ranges::find_if(freeBlocks, [&](const Block &block) {
    return block.device == &device && block.capacity >= bytes &&
           block.capacity <= 2 * bytes + keptAlignment;
  });
  if (fit != freeBlocks.end()) {
    Block block = std::move(*fit);
    freeBlocks.erase(fit);
    return block;
  }
  GPURUNNER_LET(memory,
                allocations.obtain(device, bytes, MemoryKind::DeviceOnly));
  return Block{&device, std::move(memory), bytes};
}

Status Mirrors::retire(Mirror &mirror) {
  Block block = mirrors.take(mirror).block;
  if (block.capacity <= maxFreeBlockBytes) {
    freeBlocks.push_back(std::move(block));
    if (freeBlocks.size() <= maxFreeBlocks)
      return {};
    block = std::move(freeBlocks.front());
    freeBlocks.erase(freeBlocks.begin());
  }
  return allocations.discard(std::move(block.memory), block.capacity);
}

/// Uploads the host's changes within `range`, unless there are too many.
Result<bool> Mirrors::refresh(Mirror &mirror, Range range) {
  if (mirror.snapshot.empty())
    return true;
  char *known = &mirror.snapshot[range.begin - mirror.range.begin];
  if (std::memcmp(range.begin, known, range.size()) == 0)
    return true;

  std::vector<Range> patches;
  for (char *byte = range.begin; byte != range.end; ++byte, ++known) {
    if (*byte == *known)
      continue;
    // The bytes between two changes are safe to send if no kernel writes any.
    if (!patches.empty() &&
        (patches.back().end == byte || mirror.writers.empty()))
      patches.back().end = byte + 1;
    else if (patches.size() == maxPatches)
      return false;
    else
      patches.push_back({byte, byte + 1});
  }
  for (Range patch : patches) {
    size_t offset = patch.begin - mirror.range.begin;
    std::memcpy(&mirror.snapshot[offset], patch.begin, patch.size());
    GPURUNNER_TRY(mirror.block.device->copyNow(
        mirror.data + offset, &mirror.snapshot[offset], patch.size()));
  }
  return true;
}

Status Mirrors::prepare(Device &device, Range range, bool hostRunsMeanwhile) {
  Mirror *mirror = mirrors.findOverlap(range);
  if (mirror && mirror->range.contains(range) &&
      mirror->block.device == &device) {
    GPURUNNER_LET(isFresh, refresh(*mirror, range));
    if (isFresh) {
      if (hostRunsMeanwhile && mirror->snapshot.empty())
        mirror->snapshot.assign(mirror->range.begin, mirror->range.end);
      return {};
    }
  }

  // The new mirror absorbs overlapping ones, which this op may have prepared.
  while ((mirror = mirrors.findOverlap(range))) {
    range = range.hull(mirror->range);
    GPURUNNER_TRY(evict(mirror->range));
  }
  size_t skew = reinterpret_cast<uintptr_t>(range.begin) % keptAlignment;
  GPURUNNER_LET(block, obtain(device, skew + range.size()));
  Mirror fresh{range, {}, block.memory->address + skew};
  fresh.block = std::move(block);
  if (hostRunsMeanwhile)
    fresh.snapshot.assign(range.begin, range.end);
  GPURUNNER_TRY(device.copyNow(
      fresh.data, hostRunsMeanwhile ? fresh.snapshot.data() : range.begin,
      range.size()));
  mirrors.add(std::move(fresh));
  return {};
}

char *Mirrors::use(Range range, Mark user, bool isWritten) {
  Mirror &mirror = *mirrors.findOverlap(range);
  extend(mirror.users, user);
  if (isWritten)
    extend(mirror.writers, user);
  return mirror.data + (range.begin - mirror.range.begin);
}

Status Mirrors::writeBack(Mirror &mirror) {
  Device &device = *mirror.block.device;
  size_t size = mirror.range.size();
  if (mirror.snapshot.empty())
    return device.copyNow(mirror.range.begin, mirror.data, size);

  std::vector<char> current(size);
  GPURUNNER_TRY(device.copyNow(current.data(), mirror.data, size));
  for (size_t i = 0; i < size; ++i)
    if (current[i] != mirror.snapshot[i])
      mirror.range.begin[i] = current[i];
  mirror.snapshot = std::move(current);
  return {};
}

Status Mirrors::collect(std::span<Stream *const> advanced) {
  for (auto next = mirrors.begin(); next != mirrors.end();) {
    Mirror &mirror = (next++)->second;
    // A wait may have covered some of a stream's writes, if not its latest.
    // Without a snapshot the host cannot look before it has waited for all.
    if (std::ranges::any_of(mirror.writers, [&](Mark writer) {
          return writer.isDone() ||
                 (!mirror.snapshot.empty() &&
                  std::ranges::count(advanced, writer.stream));
        }))
      GPURUNNER_TRY(writeBack(mirror));
    std::erase_if(mirror.writers, std::mem_fn(&Mark::isDone));
    std::erase_if(mirror.users, std::mem_fn(&Mark::isDone));
    if (mirror.users.empty())
      GPURUNNER_TRY(retire(mirror));
  }
  return {};
}

Status Mirrors::evict(Range range) {
  while (Mirror *mirror = mirrors.findOverlap(range)) {
    for (Mark user : mirror->users)
      if (!user.isDone())
        GPURUNNER_TRY(streams.drain(*user.stream));
    if (!mirror->writers.empty())
      GPURUNNER_TRY(writeBack(*mirror));
    GPURUNNER_TRY(retire(*mirror));
  }
  return {};
}
