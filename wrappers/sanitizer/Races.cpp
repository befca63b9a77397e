// Any number of threads may read a cell, and it keeps the two that are furthest
// apart. Barriers and syncs of whole subgroups nest, so what follows those two
// follows them all. In a kernel that has other order, it keeps the rest too.

#include "sanitizer/Shadow.h"

#include <algorithm>
#include <cstring>
#include <utility>

using namespace gpurunner::sanitizer;

/// One cell, as one access finds it.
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

private:
  size_t countSlots(Class group) const { return shadow.planes[group].size(); }
  Access get(Class group, size_t slot) const {
    return slot < countSlots(group) ? shadow.planes[group][slot][index]
                                    : Access();
  }
  void set(Class group, size_t slot, Access access);
  void addOfOtherWork(Class group, Access access);
  void add(Class group);
  void addWriter(Access writer);
  void addSpare(Class group, Access access);
  void supersede(bool keepsValue);
  Overflow *findOverflow(Class group) const;
  Access findUnordered(Class group, bool skipsAtomics = false) const;
  Access findUnorderedInOverflow(Class group) const;
  Access takeUnordered(Class group, bool skipsAtomics = false);
  bool isValueKnown() const;
  bool isFollowed(Access access) const {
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

/// Tokens do not nest, so each piece of work needs an access to stand for it.
void Shadow::Cell::addOfOtherWork(Class group, Access access) {
  constexpr size_t maxSlots = 16;
  for (size_t slot = 0; slot < maxSlots; ++slot) {
    Access old = get(group, slot);
    if (slot >= 2 && history.happensBefore(old, query.thread))
      return set(group, slot, access);
    if (measureDistance(old, access) != History::OfOtherWork)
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
    addOfOtherWork(group, fresh);
    addSpare(group, fresh);
  }
}

/// Blocks run one after another unless they wait for each other, so only the
/// writers in the last are likely to matter to a reader.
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

/// Atomic reads are left out, since a spin would use up the room.
void Shadow::Cell::addSpare(Class group, Access access) {
  if (!shadow.hasRoomForAll(query.thread) ||
      access.kind() == AccessKind::AtomicRead)
    return;
  std::vector<Access> &spare = shadow.overflows[group][getOffset()].accesses;
  if (spare.empty() || spare.back() != access) {
    spare.push_back(shadow.lastSpare = access);
    ++shadow.numSpare;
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
        !isFollowed(old))
      return old;
  return {};
}

Access Shadow::Cell::findUnorderedInOverflow(Class group) const {
  if (const Overflow *overflow = findOverflow(group))
    for (Access old : overflow->accesses)
      if (!isFollowed(old))
        return old;
  return {};
}

/// Searches the spare accesses too, and drops them. To hold each against more
/// than the first access that could race with it would take quadratic time.
Access Shadow::Cell::takeUnordered(Class group, bool skipsAtomics) {
  Access other = findUnordered(group, skipsAtomics);
  const Overflow *overflow = other ? nullptr : findOverflow(group);
  if (!overflow)
    return other;
  other = findUnorderedInOverflow(group);
  shadow.numSpare -= overflow->accesses.size();
  shadow.overflows[group].erase(getOffset());
  return other;
}

/// Of several threads that wrote one value, a reader need follow only one.
bool Shadow::Cell::isValueKnown() const {
  Access first = get(PlainWrites, 0), second = get(PlainWrites, 1);
  if (!second)
    return false;
  if (isFollowed(first) || isFollowed(second))
    return true;
  const Overflow *overflow = findOverflow(PlainWrites);
  return overflow &&
         (overflow->isPartial ||
          std::ranges::any_of(overflow->accesses, [&](Access writer) {
            return isFollowed(writer);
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

Access Shadow::Cell::writeAtomically() {
  if (Access other = findUnordered(PlainWrites))
    return other;
  if (Access other = takeUnordered(Reads, /*skipsAtomics=*/true))
    return other;
  add(AtomicWrites);
  return {};
}

/// For a plain write that follows all the accesses so far.
void Shadow::Cell::supersede(bool keepsValue) {
  auto isOfThisWork = [&](Access old) {
    return !history.isForgotten(old) &&
           measureDistance(old, query.access) != History::OfOtherWork;
  };
  bool repeatsWrite = keepsValue && isOfThisWork(get(PlainWrites, 0));
  Access last{};
  for (Class group : {PlainWrites, AtomicWrites, Reads}) {
    for (size_t slot = 0; slot < countSlots(group); ++slot) {
      if (Access old = get(group, slot); old.epoch > last.epoch)
        last = old;
      set(group, slot, {});
    }
  }
  if (!repeatsWrite)
    set(Superseded, 0, isOfThisWork(last) ? last : Access());
  if (findOverflow(PlainWrites))
    shadow.overflows[PlainWrites].erase(getOffset());
  set(PlainWrites, 0, query.access);
}

Access Shadow::Cell::write(bool keepsValue) {
  if (Access other = takeUnordered(AtomicWrites))
    return other;
  Access rival = findUnordered(PlainWrites);
  if (!rival)
    rival = findUnorderedInOverflow(PlainWrites);
  if (rival) {
    if (Access other = keepsValue ? findUnordered(Superseded) : rival)
      return other;
    add(PlainWrites);
    return {};
  }
  // That it happens to keep the value is no excuse here.
  if (Access other = takeUnordered(Reads))
    return other;
  supersede(keepsValue);
  return {};
}

std::optional<Shadow::Race>
Shadow::check(const Query &query, const History &history, Releases &releases) {
  if (numSpare && history.isForgotten(lastSpare)) {
    overflows[Reads].clear();
    overflows[AtomicWrites].clear();
    numSpare = 0;
  }
  splitAt(query.offset, query.bytes);
  size_t cellBytes = size_t(1) << cellShift;
  for (size_t done = 0; done < query.bytes; done += cellBytes) {
    Cell cell(*this, (query.offset + done) >> cellShift, query, history,
              releases);
    Access other{};
    switch (query.access.kind()) {
    case AccessKind::Read:
    case AccessKind::AtomicRead:
      other = cell.read();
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
    if (other)
      return Race{other, query.offset + done};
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
