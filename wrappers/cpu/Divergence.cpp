// Diagnostics for deadlocked blocks and for divergent barriers and collectives.

#include "cpu/BlockRun.h"

#include <algorithm>
#include <map>

using namespace gpurunner;
using namespace gpurunner::cpu;

static std::string toString(const int64_t *id) {
  return concat("[", id[0], ",", id[1], ",", id[2], "]");
}

std::string BlockRun::describePosition() const {
  return concat(running ? "thread " + toString(running->ids.data()) + " of "
                        : "",
                "block ", toString(&block.ids[BlockIdX]));
}

std::string BlockRun::describeThread(uint32_t thread) const {
  return concat("thread ", toString(threads[thread].ids.data()), " of block ",
                toString(&block.ids[BlockIdX]), " in kernel '", launch->name,
                "'");
}

void BlockRun::describeWaits(Failure &failure, bool namesBlock) const {
  std::map<std::pair<SiteId, Wait>, std::vector<const Thread *>> places;
  for (const Thread &thread : threads)
    if (thread.wait != Wait::Ended)
      places[{thread.site, thread.wait}].push_back(&thread);
  for (const auto &[place, waiting] : places) {
    auto [site, wait] = place;
    const Thread &thread = *waiting.front();
    const char *what = stalls[thread.ids[LinearThreadId]].reason;
    if (!what)
      what = wait == Wait::Barrier ? "for the rest of the block"
             : wait == Wait::Yield ? "in a loop, for memory to change"
                                   : "for other lanes of the subgroup";
    std::string first = toString(thread.ids.data());
    if (namesBlock)
      first += " of block " + toString(&block.ids[BlockIdX]);
    failure.note(waiting.size() == 1
                     ? concat("thread ", first, " waits here ", what)
                     : concat(waiting.size(), " threads, the first of them ",
                              first, ", wait here ", what),
                 launch->image.site(site));
  }
}

std::optional<Failure> BlockRun::findDivergence() const {
  // Find the op that was skipped. Threads that skip it block at a later op, or
  // at one that all threads passed in an earlier loop iteration.
  auto rank = [&](const Thread &thread) {
    bool isStrict =
        thread.wait == Wait::Barrier || thread.wait == Wait::Collective;
    return std::tuple(!isStrict, passed.contains(thread.order), thread.order);
  };
  const Thread &first = *std::ranges::min_element(threads, {}, rank);
  if (!tracker || std::get<0>(rank(first)) ||
      std::ranges::count(threads, Wait::Yield, &Thread::wait))
    return std::nullopt;

  size_t id = first.ids[LinearThreadId], size = launch->entry.subgroupSize;
  size_t present = 0, wanted = 0;
  const Thread *absent = nullptr;
  for (size_t i = 0; i < threads.size(); ++i) {
    if (first.wait == Wait::Collective &&
        (i / size != id / size || !(first.lanes >> i % size & 1)))
      continue;
    ++wanted;
    if (areTogether(threads[i], first))
      ++present;
    else if (!absent)
      absent = &threads[i];
  }
  if (!absent)
    return std::nullopt;

  Failure failure = tracker->reportDivergence(id, first.site, present, wanted);
  std::string other = "thread " + toString(absent->ids.data());
  if (absent->wait == Wait::Ended)
    return failure.note(other + " ends without reaching it");
  if (absent->order == first.order)
    return failure.note(other + " reaches it in another trip of a loop");
  return failure.note(other + " waits here instead",
                      launch->image.site(absent->site));
}
