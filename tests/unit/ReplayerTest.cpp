// The replayer on a scripted driver: what gets there, in what order and how.

#include "cuda/Replayer.h"

#include <gmock/gmock.h>

#include <bit>
#include <list>
#include <random>

using namespace gpurunner;
using namespace gpurunner::cuda;
using namespace std::chrono_literals;

namespace {
/// A launch with one argument, or another op if it has no stream.
struct Op {
  intptr_t stream;
  int64_t argument;

  bool operator==(const Op &) const = default;
};

struct ScriptedDriver {
  static inline ScriptedDriver *self = nullptr;

  ScriptedDriver();
  int receive(Op op) {
    std::scoped_lock lock(mutex);
    received.push_back(op);
    hasReceived.notify_all();
    return 0;
  }

  Api api;
  std::mutex mutex;
  std::condition_variable hasReceived;
  std::vector<Op> received;
  std::list<std::vector<int64_t>> graphs;
  size_t numBuilt = 0, numLive = 0, numReplayed = 0;
  /// A stream whose kernel does not end, or 0.
  intptr_t busyStream = 0;
  int launchResult = 0, instantiateResult = 0, eventResult = 0;
};

template <int Result, typename... Parameters>
int answer(Parameters...) {
  return Result;
}

int64_t readArgument(void **extra) { return *static_cast<int64_t *>(extra[1]); }

std::vector<int64_t> &getNodes(Handle graph) {
  return *reinterpret_cast<std::vector<int64_t> *>(graph);
}

ScriptedDriver::ScriptedDriver() {
  self = this;
  api.getErrorName.function = api.getErrorString.function = answer<1>;
  api.ctxSetCurrent.function = api.graphDestroy.function = answer<0>;
  api.graphUpload.function = api.eventRecord.function = answer<0>;
  api.eventCreate.function = answer<0>;
  api.eventQuery.function = [](Handle) { return self->eventResult; };
  api.streamQuery.function = [](Handle stream) {
    return stream == std::bit_cast<Handle>(self->busyStream) ? errorNotReady
                                                             : 0;
  };
  api.streamSynchronize.function = [](Handle) { return self->receive({}); };
  api.launchKernel.function = [](Handle, unsigned, unsigned, unsigned, unsigned,
                                 unsigned, unsigned, unsigned, Handle stream,
                                 void **, void **extra) {
    return self->launchResult ? self->launchResult
                              : self->receive({std::bit_cast<intptr_t>(stream),
                                               readArgument(extra)});
  };
  api.graphCreate.function = [](Handle *graph, unsigned) {
    *graph = reinterpret_cast<Handle>(&self->graphs.emplace_back());
    return 0;
  };
  api.graphAddKernelNode.function = [](Handle *, Handle graph, const Handle *,
                                       size_t, const KernelNode *node) {
    getNodes(graph).push_back(readArgument(node->extra));
    return 0;
  };
  api.graphInstantiate.function = [](Handle *executable, Handle graph,
                                     unsigned long long) {
    ++self->numBuilt;
    if (!self->instantiateResult) {
      ++self->numLive;
      *executable = graph;
    }
    return self->instantiateResult;
  };
  api.graphExecDestroy.function = [](Handle) {
    --self->numLive;
    return 0;
  };
  api.graphLaunch.function = [](Handle graph, Handle stream) {
    self->numReplayed += getNodes(graph).size();
    for (int64_t argument : getNodes(graph))
      self->receive({std::bit_cast<intptr_t>(stream), argument});
    return 0;
  };
}

class ReplayerTest : public testing::Test {
protected:
  /// With the default, nothing depends on time.
  void start(Replayer::Clock::duration patience = 1h) {
    context.replayer = &replayer.emplace(context, patience);
    for (intptr_t stream : {1, 2})
      replayer->addStream(std::bit_cast<Handle>(stream));
  }

  Status tryLaunch(int64_t argument, intptr_t stream = 1) {
    issued.push_back({stream, argument});
    return replayer->launch({nullptr, std::bit_cast<Handle>(stream), &site,
                             LaunchShape(),
                             std::as_bytes(std::span(&argument, 1))});
  }
  void launch(int64_t argument, intptr_t stream = 1) {
    EXPECT_FALSE(tryLaunch(argument, stream).failed());
  }
  void launchCycle(int count, int period, int first = 0) {
    for (int i = 0; i < count; ++i)
      launch(first + i % period);
  }
  void wait() {
    issued.push_back({});
    EXPECT_FALSE(context.call(&Api::streamSynchronize, nullptr).failed());
  }
  size_t countHeld() {
    std::scoped_lock lock(driver.mutex);
    return issued.size() - driver.received.size();
  }
  void launchUntilHeld() {
    while (!countHeld() && issued.size() < 1'000'000)
      launch(0);
  }
  void expectAllInOrder() {
    wait();
    EXPECT_TRUE(driver.received == issued);
  }

  ScriptedDriver driver;
  Context context{driver.api};
  Site site{.line = 7};
  std::optional<Replayer> replayer;
  std::vector<Op> issued;
};
} // namespace

TEST_F(ReplayerTest, ReplaysLoopsOfAnyPeriodOneAfterAnother) {
  start();
  for (int period : {1, 2, 3, 31, 33, 100, 1024}) {
    driver.numReplayed = 0;
    launchCycle(4000 + 20 * period, period, /*first=*/10'000 * period);
    EXPECT_GE(driver.numReplayed, 2000U) << period;
    EXPECT_LE(driver.numLive, period / 32 + 1U);
  }
  expectAllInOrder();
  replayer.reset();
  EXPECT_EQ(driver.numLive, 0U);
}

TEST_F(ReplayerTest, FindsATripWhoseLaunchesRepeatWithinIt) {
  start();
  for (int i = 0; i < 15'000; ++i)
    launch(i % 300 < 200);
  EXPECT_GE(driver.numReplayed, 8000U);
  expectAllInOrder();
}

TEST_F(ReplayerTest, BuildsNothingForShortOrChangingLoops) {
  start();
  launchCycle(1000, 1);
  launchCycle(20'000, 20'000);
  EXPECT_EQ(driver.numBuilt, 0U);
  expectAllInOrder();
}

TEST_F(ReplayerTest, LetsABurstGoAtItsLastLaunch) {
  start();
  for (int burst : {1, 5, 70}) {
    driver.numReplayed = 0;
    size_t held = 0;
    for (int i = 0; i < 6000; i += burst) {
      launchCycle(burst, 1, /*first=*/burst);
      held += countHeld();
      wait();
    }
    EXPECT_GE(driver.numReplayed, 3000U) << burst;
    EXPECT_EQ(held, 0U) << burst;
  }
  expectAllInOrder();
}

TEST_F(ReplayerTest, HoldsFewLaunchesRightAfterAWait) {
  start();
  for (int trip = 0; trip < 100; ++trip) {
    launchCycle(4, 1);
    EXPECT_EQ(countHeld(), 0U);
    launchCycle(96, 1);
    wait();
  }
  EXPECT_GE(driver.numReplayed, 5000U);
}

TEST_F(ReplayerTest, KeepsTheOrderAmongStreams) {
  start();
  for (int i = 0; i < 5000; ++i)
    launch(0, /*stream=*/1 + i % 5 / 3);
  EXPECT_GE(driver.numReplayed, 3000U);
  expectAllInOrder();
}

TEST_F(ReplayerTest, KeepsTheOrderOfRandomlyDisturbedLoops) {
  // So short a patience has the watchdog step in too.
  for (auto patience : {3600'000'000us, 20us}) {
    start(patience);
    std::mt19937 random(patience.count());
    for (int phase = 0; phase < 20; ++phase) {
      std::vector<Op> trip(1 + random() % 40);
      for (Op &op : trip)
        op = {random() % 8 ? 1 : intptr_t(random() % 3), int64_t(random() % 3)};
      for (size_t i = 0, count = random() % 8000; i < count; ++i) {
        Op op = trip[i % trip.size()];
        if (i > 2500 && random() % 200 == 0)
          op = {intptr_t(random() % 3), int64_t(random() % 3)};
        op.stream ? launch(op.argument, op.stream) : wait();
      }
    }
    expectAllInOrder();
  }
  EXPECT_GT(driver.numReplayed, 0U);
}

TEST_F(ReplayerTest, FeedsAHostThatPollsAndSoonStopsHolding) {
  start(5ms);
  int numHeld = 0;
  for (int i = 0; i < 10'000; ++i) {
    launch(0);
    std::unique_lock lock(driver.mutex);
    auto hasAll = [&] { return driver.received.size() == issued.size(); };
    numHeld += !hasAll();
    ASSERT_TRUE(driver.hasReceived.wait_for(lock, 1min, hasAll));
  }
  EXPECT_GT(driver.numBuilt, 0U);
  EXPECT_LE(numHeld, 8);
}

TEST_F(ReplayerTest, WakesAWatchdogThatHasParked) {
  start(2ms);
  launchUntilHeld();
  while (countHeld())
    launch(0);
  std::this_thread::sleep_for(200ms);
  launch(0);
  std::unique_lock lock(driver.mutex);
  EXPECT_TRUE(driver.hasReceived.wait_for(
      lock, 1min, [&] { return driver.received == issued; }));
}

TEST_F(ReplayerTest, BuildsNothingWhileAKernelRuns) {
  start(1ms);
  for (intptr_t stream : {1, 2}) {
    driver.busyStream = stream;
    launchCycle(5000, 1);
  }
  EXPECT_EQ(driver.numBuilt, 0U);
  driver.busyStream = 0;
  launchCycle(20'000, 1);
  EXPECT_GT(driver.numBuilt, 0U);
}

TEST_F(ReplayerTest, GetsNoFurtherAheadOfSlowKernelsThanTheDriverWould) {
  start(1ms);
  launchUntilHeld();
  driver.busyStream = 1;
  driver.eventResult = errorNotReady;
  driver.numReplayed = 0;
  launchCycle(20'000, 1);
  EXPECT_LE(driver.numReplayed, 1024U);
  expectAllInOrder();
}

TEST_F(ReplayerTest, DoesWithoutGraphsThatTheDriverRefuses) {
  start();
  driver.instantiateResult = errorNotSupported;
  launchCycle(20'000, 1);
  EXPECT_THAT(driver.numBuilt,
              testing::AllOf(testing::Gt(0U), testing::Lt(6U)));
  expectAllInOrder();
}

TEST_F(ReplayerTest, KeepsTheRefusalOfAHeldLaunchWithItsSite) {
  start();
  launchUntilHeld();
  driver.launchResult = errorInvalidValue;
  wait();
  driver.launchResult = 0;
  for (const Status &status : {replayer->getStatus(), tryLaunch(0)}) {
    ASSERT_TRUE(status.failed());
    EXPECT_EQ(status.failure().error.site, site);
  }
}

TEST_F(ReplayerTest, HoldsNothingOnceDisabled) {
  start();
  launchUntilHeld();
  replayer->disable();
  EXPECT_EQ(countHeld(), 0U);
  launchCycle(5000, 1);
  EXPECT_EQ(driver.numReplayed, 0U);
  expectAllInOrder();
}
