// Looks for a periodic suffix in the history of launches, now and then.

#include "cuda/LoopFinder.h"

#include <algorithm>
#include <ranges>

using namespace gpurunner;
using namespace gpurunner::cuda;

/// A repetition that is shorter than this is taken for a part of a longer trip.
static constexpr size_t minRepetition = 500;
/// After other work, such as a wait, the device may be idle until a segment is
/// whole. So segments start at this size there, and double.
static constexpr size_t firstSegment = 4;
static constexpr size_t searchInterval = 128;
static constexpr size_t window = 2 * LoopFinder::maxPeriod;

/// The period of the shortest suffix that has two trips and `minRepetition`
/// elements, or 0 if that is over `limit`. This is the failure function of
/// Knuth, Morris and Pratt, run backwards: a string's least period is its
/// length less its longest border.
static size_t findPeriod(std::span<const uint64_t> history, size_t limit) {
  auto latest = std::views::reverse(history);
  std::array<uint16_t, window + 1> borders{};
  size_t border = 0;
  for (size_t length = 2; length <= std::min(history.size(), window);
       ++length) {
    uint64_t next = latest.begin()[length - 1];
    while (border && latest.begin()[border] != next)
      border = borders[border];
    border += latest.begin()[border] == next;
    borders[length] = border;
    size_t period = length - border;
    if (period > limit)
      break;
    if (length >= std::max(minRepetition, 2 * period))
      return period;
  }
  return 0;
}

void LoopFinder::search() {
  // A search takes at least as many steps as its limit, so long ones are rare.
  size_t period = findPeriod(
      history, history.size() % maxPeriod ? searchInterval : maxPeriod);
  if (!period) {
    if (history.size() == 2 * window)
      history.erase(history.begin(), history.end() - window);
    return;
  }
  // Start where a segment must start anyway. With no such place, unroll.
  std::span trip = std::span(history).last(period);
  auto start = std::ranges::find_if(trip, [](uint64_t one) { return one & 1; });
  numToRecord = period;
  room = maxSegment;
  if (start != trip.end())
    numToSkip = start - trip.begin();
  else if (period < maxSegment)
    numToRecord *= maxSegment / period;
  history.clear();
}

Loop LoopFinder::add(const KernelCall &call, bool isApart) {
  if (numToSkip) {
    --numToSkip;
  } else if (numToRecord) {
    if (recorded.empty() || isApart || recorded.back().size() == room) {
      room = isApart ? firstSegment : std::min(2 * room, maxSegment);
      recorded.emplace_back();
    }
    recorded.back().emplace_back(call);
    if (--numToRecord == 0)
      return std::exchange(recorded, {});
  } else {
    history.push_back((call.hash() & ~uint64_t(1)) | isApart);
    if (history.size() % searchInterval == 0)
      search();
  }
  return {};
}
