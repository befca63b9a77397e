// The accesses and copies of private memory that a kernel cannot check inline.

#include "sanitizer/PrivateMemory.h"

#include <algorithm>
#include <cstring>

using namespace gpurunner;
using namespace gpurunner::sanitizer;

static bool isUnwritten(ByteState state) { return state != ByteState::Written; }

PrivateBuffer::PrivateBuffer(const Buffer &buffer, Site site)
    : Region(buffer, Storage::Private, std::move(site)), descriptor(&buffer),
      states(reinterpret_cast<ByteState *>(buffer.header->allocated)) {}

std::span<ByteState> PrivateBuffer::getStates(Range bytes) const {
  return {states + (bytes.begin - range.begin),
          size_t(std::min(bytes.end, range.end) - bytes.begin)};
}

Status PrivateBuffer::access(Checker &checker,
                             const Checker::Accessor &accessor, Range bytes,
                             AccessKind kind, SiteId site) {
  using enum AccessKind;
  auto report = [&](size_t offset) {
    return checker
        .report(*this, bytes.begin + offset,
                accessor.thread.makeAccess(kind, site))
        .unwritten();
  };
  if (!states)
    return report(0);
  std::span<ByteState> part = getStates(bytes);
  if (auto first = std::ranges::find_if(part, isUnwritten);
      first != part.end() && kind != Write && kind != AtomicWrite) {
    if (*first == ByteState::Unwritten)
      return report(first - part.begin());
    // The copy may have raced with a write that is still to come.
    if (!*accessor.deferredFinding)
      *accessor.deferredFinding = report(first - part.begin());
  }
  if (kind != Read && kind != AtomicRead)
    std::ranges::fill(part, ByteState::Written);
  return {};
}

Status PrivateBuffer::copyOut(Checker &checker,
                              const Checker::Accessor &accessor, Range bytes,
                              SiteId site) {
  return std::ranges::all_of(getStates(bytes), isUnwritten) &&
                 std::ranges::all_of(getStates(range), isUnwritten)
             ? access(checker, accessor, bytes, AccessKind::Read, site)
             : Status();
}

void PrivateMemory::declare(const Buffer &buffer, Site site) {
  PrivateBuffer fresh(buffer, std::move(site));
  while (PrivateBuffer *old = buffers.findOverlap(fresh.range))
    buffers.erase(old->range.begin);
  buffers.add(std::move(fresh));
}

void PrivateMemory::release(const Buffer *descriptor) {
  std::erase_if(buffers, [&](const auto &entry) {
    return entry.second.descriptor == descriptor;
  });
}

static void copyFromRegion(std::span<ByteState> to, const Region &source,
                           const char *from) {
  size_t start = from - source.range.begin, done = 0;
  while (std::optional<size_t> offset =
             source.shadow.findUnwritten(start + done, to.size() - done)) {
    done = *offset - start;
    to[done] = ByteState::CopiedUnwritten;
    if (++done == to.size())
      return;
  }
}

static void copyToRegion(Region &target, const char *to,
                         std::span<ByteState> from) {
  for (auto end = from.begin(); end != from.end();) {
    auto begin = std::find_if(end, from.end(), isUnwritten);
    end = std::find_if_not(begin, from.end(), isUnwritten);
    if (begin != end)
      target.shadow.markWritten(to - target.range.begin +
                                    (begin - from.begin()),
                                end - begin, /*isWritten=*/false);
  }
}

void PrivateMemory::copyStates(Range to, char *from, Region *other) {
  PrivateBuffer *source = find(from), *target = find(to.begin);
  Range read{from, from + to.size()};
  if (source && target) {
    std::span<ByteState> old = source->getStates(read);
    std::span<ByteState> fresh = target->getStates(to);
    std::memmove(fresh.data(), old.data(), std::min(old.size(), fresh.size()));
  } else if (target) {
    std::ranges::fill(target->getStates(to), ByteState::Written);
    if (other)
      copyFromRegion(target->getStates(to), *other, from);
  } else if (source && other) {
    copyToRegion(*other, to.begin, source->getStates(read));
  }
}
