// Happens-before race detection on shadow memory.
//
// Barriers and whole-subgroup syncs nest, so two readers for each cell are
// enough: keep the pair that is furthest apart in the thread hierarchy, and any
// access ordered after both is ordered after all readers. Fences and partial
// syncs do not nest, so kernels that use them keep the rest in overflow lists.
//
// Async ops move whole tiles, whose cells tend to have one history. For them,
// one cell of each run of equal ones is checked, and then copied.

#include "sanitizer/Shadow.h"

#include <algorithm>
#include <cstring>
#include <utility>

using namespace gpurunner::sanitizer;

/// A view of one shadow cell, for checking one access.
class Shadow::Cell {
public:
  Cell(Shadow &shadow, size_t index, const Query &query, const History &history,
       Releases &releases)
      : shadow(shadow), index(index), query(query), history(history),
        releases(releases) {}

  // Each returns the access that it races with, if any.
  Access read();
  Access writeAtomically();
  Access write(bool keepsValue);
  Access readAsynchronously();
  /// A thread's write that an async access would need a proxy fence after.
  Access findUnfenced() const;

private:
  size_t countSlots(Class group) const { return shadow.planes[group].size(); }
  Access get(Class group, size_t slot) const {
    return slot < countSlots(group) ? shadow.planes[group][slot][index]
                                    : Access();
  }
  void set(Class group, size_t slot, Access access);
  void addFromOtherCommand(Class group, Access access);
  void add(Class group);
  void addWriter(Access writer);
  void addToOverflow(Class group, Access access);
  void supersede(bool keepsValue);
  Overflow *findOverflow(Class group) const;
  Access findUnordered(Class group, bool skipsAtomics = false) const;
  Access findUnorderedInOverflow(Class group) const;
  Access takeUnordered(Class group, bool skipsAtomics = false);
  bool isValueKnown() const;
  bool isOrderedBefore(Access access) const {
    return releases.happensBefore(access, query.thread);
  }
  size_t getOffset() const { return index << shadow.cellShift; }
  History::Distance measureDistance(Access a, Access b) const {
    return history.measureDistance(a, b, query.subgroupSize);
  }

  Shadow &shadow;
  size_t index;
  const Query &query;
  const History &history;
  Releases &releases;
};

void Shadow::Cell::set(Class group, size_t slot, Access access) {
  if (!query.shouldRecord || (!access && !get(group, slot)))
    return;
  while (countSlots(group) <= slot)
    shadow.planes[group].push_back(shadow.createPlane());
  shadow.planes[group][slot][index] = access;
}

/// Token order does not nest, so keep one access for each concurrent command.
void Shadow::Cell::addFromOtherCommand(Class group, Access access) {
  constexpr size_t maxSlots = 16;
  for (size_t slot = 0; slot < maxSlots; ++slot) {
    Access old = get(group, slot);
    if (slot >= 2 && history.happensBefore(old, query.thread))
      return set(group, slot, access);
    if (measureDistance(old, access) != History::AcrossCommands)
      return;
  }
}

void Shadow::Cell::add(Class group) {
  Access fresh = query.access, first = get(group, 0), second = get(group, 1);
  // Whatever races with an access that is replaced races with the new one.
  auto isReplaced = [&](Access old) {
    return history.isForgotten(old) ||
           (history.happensBefore(old, query.thread) &&
            (old.kind() != AccessKind::Read || fresh.kind() == old.kind()));
  };
  bool keepsSecond = !isReplaced(second);
  if (isReplaced(first)) {
    set(group, 0, fresh);
    if (!keepsSecond)
      set(group, 1, {});
  } else if (!keepsSecond) {
    set(group, 1, fresh);
  } else {
    if (measureDistance(first, fresh) > measureDistance(first, second))
      set(group, 1, std::exchange(fresh, second));
    if (group == PlainWrites)
      return addWriter(fresh);
    addFromOtherCommand(group, fresh);
    addToOverflow(group, fresh);
  }
}

/// Keeps same-value writers from the latest block only. Blocks run sequentially
/// unless they spin, so earlier writers rarely matter to a reader.
void Shadow::Cell::addWriter(Access writer) {
  Overflow &overflow = shadow.overflows[PlainWrites][getOffset()];
  std::vector<Access> &writers = overflow.accesses;
  if (!writers.empty() &&
      (history.isForgotten(writers.back()) ||
       history.getOwner(writers.back()) != history.getOwner(writer))) {
    writers.clear();
    overflow.isPartial = true;
  }
  writers.push_back(writer);
}

/// Atomic reads are skipped, since a spin loop would exhaust the budget.
void Shadow::Cell::addToOverflow(Class group, Access access) {
  if (!shadow.keepsAllAccesses(query.thread) ||
      access.kind() == AccessKind::AtomicRead)
    return;
  std::vector<Access> &overflow = shadow.overflows[group][getOffset()].accesses;
  if (overflow.empty() || overflow.back() != access) {
    overflow.push_back(shadow.lastOverflowed = access);
    ++shadow.numOverflowed;
  }
}

Shadow::Overflow *Shadow::Cell::findOverflow(Class group) const {
  auto &overflows = shadow.overflows[group];
  if (overflows.empty())
    return nullptr;
  auto found = overflows.find(getOffset());
  return found == overflows.end() ? nullptr : &found->second;
}

Access Shadow::Cell::findUnordered(Class group, bool skipsAtomics) const {
  for (size_t slot = 0; slot < countSlots(group); ++slot)
    if (Access old = get(group, slot);
        old && !(skipsAtomics && old.kind() == AccessKind::AtomicRead) &&
        !isOrderedBefore(old))
      return old;
  return {};
}

Access Shadow::Cell::findUnorderedInOverflow(Class group) const {
  if (const Overflow *overflow = findOverflow(group))
    for (Access old : overflow->accesses)
      if (!isOrderedBefore(old))
        return old;
  return {};
}

/// Like findUnordered(), but also searches the overflow list and then drops it.
/// Checking that list against every later access would take quadratic time.
Access Shadow::Cell::takeUnordered(Class group, bool skipsAtomics) {
  Access other = findUnordered(group, skipsAtomics);
  const Overflow *overflow = other ? nullptr : findOverflow(group);
  if (!overflow)
    return other;
  other = findUnorderedInOverflow(group);
  shadow.numOverflowed -= overflow->accesses.size();
  shadow.overflows[group].erase(getOffset());
  return other;
}

/// A read need be ordered after only one of several same-value writes.
bool Shadow::Cell::isValueKnown() const {
  Access first = get(PlainWrites, 0), second = get(PlainWrites, 1);
  if (!second)
    return false;
  if (isOrderedBefore(first) || isOrderedBefore(second))
    return true;
  const Overflow *overflow = findOverflow(PlainWrites);
  return overflow &&
         (overflow->isPartial ||
          std::ranges::any_of(overflow->accesses, [&](Access writer) {
            return isOrderedBefore(writer);
          }));
}

Access Shadow::Cell::read() {
  if (Access other = findUnordered(PlainWrites); other && !isValueKnown())
    return other;
  if (query.access.kind() == AccessKind::Read)
    if (Access other = takeUnordered(AtomicWrites))
      return other;
  add(Reads);
  return {};
}

Access Shadow::Cell::readAsynchronously() {
  if (Access other = findUnordered(PlainWrites); other && !isValueKnown())
    return other;
  if (Access other = takeUnordered(AtomicWrites))
    return other;
  // A tile has a few consumers, but any number of blocks may copy an array.
  size_t lastSlot = query.isInWorkgroup ? 7 : 1, slot = 0;
  for (; slot < lastSlot; ++slot)
    if (Access old = get(AsyncReads, slot);
        history.happensBefore(old, query.thread) ||
        history.getOwner(old) == history.getOwner(query.access))
      break;
  set(AsyncReads, slot, query.access);
  return {};
}

Access Shadow::Cell::findUnfenced() const {
  const Knowledge &known = query.thread.known;
  const Clock &fenced =
      query.isInWorkgroup ? known.fencedWorkgroup : known.fencedGlobal;
  Access unfenced{};
  for (Class group : {PlainWrites, AtomicWrites})
    for (size_t slot = 0; slot < countSlots(group); ++slot)
      if (Access old = get(group, slot);
          history.lacksProxyFence(old, query.thread, fenced))
        unfenced = old;
  return unfenced;
}

Access Shadow::Cell::writeAtomically() {
  for (Class group : {PlainWrites, AsyncReads})
    if (Access other = findUnordered(group))
      return other;
  if (Access other = takeUnordered(Reads, /*skipsAtomics=*/true))
    return other;
  add(AtomicWrites);
  return {};
}

/// Records a plain write that is ordered after all the accesses so far.
void Shadow::Cell::supersede(bool keepsValue) {
  auto isFromThisCommand = [&](Access old) {
    return !history.isForgotten(old) &&
           measureDistance(old, query.access) != History::AcrossCommands;
  };
  bool repeatsWrite = keepsValue && isFromThisCommand(get(PlainWrites, 0));
  Access last{};
  for (Class group : {PlainWrites, AtomicWrites, Reads, AsyncReads}) {
    for (size_t slot = 0; slot < countSlots(group); ++slot) {
      if (Access old = get(group, slot); old.epoch > last.epoch)
        last = old;
      set(group, slot, {});
    }
  }
  if (!repeatsWrite)
    set(Superseded, 0, isFromThisCommand(last) ? last : Access());
  if (findOverflow(PlainWrites))
    shadow.overflows[PlainWrites].erase(getOffset());
  set(PlainWrites, 0, query.access);
}

Access Shadow::Cell::write(bool keepsValue) {
  if (Access other = findUnordered(AsyncReads))
    return other;
  if (Access other = takeUnordered(AtomicWrites))
    return other;
  Access unordered = findUnordered(PlainWrites);
  if (!unordered)
    unordered = findUnorderedInOverflow(PlainWrites);
  if (unordered) {
    // What an async op writes may not be in memory yet.
    bool isSameValue = keepsValue && !history.isAsync(unordered);
    if (Access other = isSameValue ? findUnordered(Superseded) : unordered)
      return other;
    add(PlainWrites);
    return {};
  }
  // An unordered read races even with a write that keeps the value.
  if (Access other = takeUnordered(Reads))
    return other;
  supersede(keepsValue);
  return {};
}

std::optional<Shadow::Race>
Shadow::check(const Query &query, const History &history, Releases &releases) {
  if (numOverflowed && history.isForgotten(lastOverflowed)) {
    overflows[Reads].clear();
    overflows[AtomicWrites].clear();
    numOverflowed = 0;
  }
  splitAt(query.offset, query.bytes);
  size_t cellBytes = size_t(1) << cellShift;
  bool isAsync = history.isAsync(query.access);
  for (size_t done = 0, count = 1; done < query.bytes;
       done += count * cellBytes) {
    size_t index = (query.offset + done) >> cellShift;
    if (isAsync)
      count = countAlike(index, (query.bytes - done) >> cellShift);
    Cell cell(*this, index, query, history, releases);
    Access unfenced = isAsync ? cell.findUnfenced() : Access();
    Access other{};
    switch (query.access.kind()) {
    case AccessKind::Read:
    case AccessKind::AtomicRead:
      other = isAsync ? cell.readAsynchronously() : cell.read();
      break;
    case AccessKind::AtomicWrite:
    case AccessKind::AtomicUpdate:
      other = cell.writeAtomically();
      break;
    default:
      other = cell.write(query.newValue &&
                         std::memcmp(query.oldValue + done,
                                     query.newValue + done, cellBytes) == 0);
    }
    if (other || unfenced)
      return Race{other ? other : unfenced, query.offset + done, !other};
    if (count > 1)
      repeat(index, count);
  }
  return std::nullopt;
}

void Shadow::replaceWrite(size_t offset, size_t bytes, Access from, Access to) {
  size_t end = std::min(offset + bytes, size);
  for (size_t i = offset >> cellShift; i << cellShift < end; ++i) {
    for (Plane &plane : planes[PlainWrites])
      if (plane[i] == from)
        plane[i] = to;
    if (auto overflow = overflows[PlainWrites].find(i << cellShift);
        overflow != overflows[PlainWrites].end())
      std::ranges::replace(overflow->second.accesses, from, to);
  }
}
