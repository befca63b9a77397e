// Writes and reads timestamp queries.

#include "vulkan/Clock.h"

using namespace gpurunner;
using namespace gpurunner::vulkan;

static constexpr uint32_t queriesInPool = 256;

class Clock::Stamp : public Timestamp {
public:
  Stamp(Clock &clock, Query query) : clock(clock), query(query) {}
  ~Stamp() override { clock.freeQueries.push_back(query); }

  Result<double> secondsSince(const Timestamp &earlier) const override {
    GPURUNNER_LET(start, static_cast<const Stamp &>(earlier).read());
    GPURUNNER_LET(end, read());
    // A counter of fewer than 64 bits may have wrapped around.
    const Adapter &adapter = clock.device.adapter;
    uint64_t ticks =
        (end - start) & (UINT64_MAX >> (64 - adapter.timestampBits));
    return double(ticks) * adapter.limits().timestampPeriod / 1e9;
  }

private:
  Result<uint64_t> read() const {
    // After a failure, the driver would wait without end for work that has not
    // run. Lavapipe waits for all of it, whichever query it is asked for.
    if (!clock.timeline.hasRun(clock.device.adapter.isCpu()
                                   ? clock.timeline.getLast()
                                   : query.lastUse))
      return Failure(ExitStatus::Failed,
                     "the device has not finished its work");
    uint64_t ticks = 0;
    GPURUNNER_TRY(check(vkGetQueryPoolResults(
                            clock.device.get(), query.pool, query.index, 1,
                            sizeof(ticks), &ticks, sizeof(ticks),
                            VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
                        "read a timestamp"));
    return ticks;
  }

  Clock &clock;
  Query query;
};

Status Clock::addPool() {
  VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                             .queryType = VK_QUERY_TYPE_TIMESTAMP,
                             .queryCount = queriesInPool};
  auto &pool = pools.emplace_back();
  GPURUNNER_TRY(check(pool.create(vkCreateQueryPool, device.get(), &info),
                      "make timestamps"));
  for (uint32_t index = 0; index < queriesInPool; ++index)
    freeQueries.push_back({pool.get(), index});
  return {};
}

Result<std::unique_ptr<Timestamp>> Clock::stamp() {
  if (!device.adapter.timestampBits)
    return Failure(ExitStatus::Unavailable, "this device has no timestamps");
  if (freeQueries.empty())
    GPURUNNER_TRY(addPool());
  Query query = freeQueries.front();
  freeQueries.pop_front();
  // A command that reset the query would count towards what is being timed.
  GPURUNNER_TRY(timeline.wait(query.lastUse));
  vkResetQueryPool(device.get(), query.pool, query.index, 1);
  GPURUNNER_TRY(timeline.record({}, [&](Batch &batch) {
    vkCmdWriteTimestamp(batch.getCommands(),
                        VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, query.pool,
                        query.index);
    return Status();
  }));
  query.lastUse = timeline.getLast();
  return std::make_unique<Stamp>(*this, query);
}
