// Tests the Vulkan driver's memory, transfers and timestamps on a real device,
// against the same ops on the host.

#include "vulkan/VulkanDriver.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <fstream>
#include <random>
#include <thread>

using namespace gpurunner;

namespace {
using Bytes = std::vector<char>;

void must(const Status &status) {
  if (status.failed())
    throw std::runtime_error(status.failure().error.text);
}

template <typename T>
T must(Result<T> result) {
  if (result.failed())
    throw std::runtime_error(result.failure().error.text);
  return std::move(*result);
}

class VulkanDevice : public testing::Test {
protected:
  int64_t pick(int64_t low, int64_t high) {
    return std::uniform_int_distribution(low, high)(random);
  }

  Bytes makeNoise(size_t size) {
    Bytes bytes(size);
    for (char &byte : bytes)
      byte = char(random());
    return bytes;
  }

  /// Rows that reach over less than a mebibyte: few and long, or many and
  /// short.
  Rows pickRows(int64_t unit) {
    bool isLong = pick(0, 1);
    Rows rows{unit * pick(1, isLong ? 9000 : 9), pick(1, isLong ? 5 : 600)};
    rows.toPitch = rows.bytes + pick(0, 9);
    rows.fromPitch = rows.bytes + pick(0, 9);
    return rows;
  }

  std::unique_ptr<Memory> upload(const Bytes &bytes) {
    auto memory = must(device->allocate(bytes.size(), MemoryKind::DeviceOnly));
    must(device->copyNow(memory->address, bytes.data(), bytes.size()));
    return memory;
  }

  bool holds(const Memory &memory, const Bytes &expected) {
    Bytes bytes(expected.size());
    must(queue->copy(bytes.data(), memory.address, {int64_t(bytes.size())}));
    must(queue->drain());
    return bytes == expected;
  }

  static constexpr size_t mebibyte = size_t(1) << 20;

  std::mt19937 random{1}; // NOLINT(bugprone-random-generator-seed): repeatable
  std::unique_ptr<Driver> driver = must(vulkan::getDriverEntry().start({}));
  std::unique_ptr<Device> device = must(driver->open(0));
  std::unique_ptr<Queue> queue = must(device->createQueue(QueueKind::Blocking));
};

void copyOnHost(char *to, const char *from, const Rows &rows) {
  for (int64_t row = 0; row < rows.count; ++row)
    std::memcpy(to + row * rows.toPitch, from + row * rows.fromPitch,
                rows.bytes);
}
} // namespace

TEST_F(VulkanDevice, CopiesMoreThanItCanStage) {
  Bytes bytes = makeNoise(45 * mebibyte + 3);
  EXPECT_TRUE(holds(*upload(bytes), bytes));
}

TEST_F(VulkanDevice, CopiesRowsInEachDirection) {
  const Bytes source = makeNoise(mebibyte);
  Bytes expected = makeNoise(mebibyte), downloaded = expected;
  auto from = upload(source), uploaded = upload(expected),
       copied = upload(expected);
  for (int round = 0; round < 30; ++round) {
    Rows rows = pickRows(1);
    int64_t to = pick(0, 99), at = pick(0, 99);
    copyOnHost(&expected[to], &source[at], rows);
    must(queue->copy(uploaded->address + to, &source[at], rows));
    must(queue->copy(copied->address + to, from->address + at, rows));
    must(queue->copy(&downloaded[to], from->address + at, rows));
  }
  EXPECT_TRUE(holds(*uploaded, expected));
  EXPECT_TRUE(holds(*copied, expected));
  EXPECT_TRUE(downloaded == expected);
}

TEST_F(VulkanDevice, FillsAtAnyAlignment) {
  Bytes expected = makeNoise(mebibyte);
  auto memory = upload(expected);
  for (int round = 0; round < 60; ++round) {
    Bytes pattern = makeNoise(1 << pick(0, 2));
    Rows rows = pickRows(pattern.size());
    int64_t to = pick(0, 99);
    for (int64_t row = 0; row < rows.count; ++row)
      for (int64_t i = 0; i < rows.bytes; ++i)
        expected[to + row * rows.toPitch + i] = pattern[i % pattern.size()];
    must(queue->fill(memory->address + to, std::as_bytes(std::span(pattern)),
                     rows));
    ASSERT_TRUE(holds(*memory, expected)) << "in round " << round;
  }
}

TEST_F(VulkanDevice, RefusesACopyPastAnAllocation) {
  Bytes bytes(4096);
  auto memory = upload(bytes);
  EXPECT_TRUE(queue->copy(memory->address + 1, bytes.data(), {4096}).failed());
}

TEST_F(VulkanDevice, KeepsAllocationsApart) {
  std::vector<std::pair<Bytes, std::unique_ptr<Memory>>> live(40);
  for (int round = 0; round < 400; ++round) {
    auto &[bytes, memory] = live[pick(0, live.size() - 1)];
    ASSERT_TRUE(!memory || holds(*memory, bytes)) << "in round " << round;
    memory.reset();
    bytes.assign(pick(1, int64_t(1) << pick(0, 22)), char(round));
    memory = upload(bytes);
  }
}

TEST_F(VulkanDevice, JoinsFreedNeighbours) {
  std::vector<std::unique_ptr<Memory>> small(1000);
  for (auto &memory : small)
    memory = must(device->allocate(1024, MemoryKind::DeviceOnly));
  char *first = small.front()->address;
  std::ranges::shuffle(small, random);
  small.clear();
  EXPECT_EQ(must(device->allocate(mebibyte, MemoryKind::DeviceOnly))->address,
            static_cast<void *>(first));
}

TEST_F(VulkanDevice, StartsWorkThatNoOneWaitsFor) {
  auto flag = must(device->allocate(1, MemoryKind::HostShared));
  std::atomic_ref seen(*flag->address);
  seen = 0;
  must(queue->copy(flag->address, "!", {1}));
  for (int tries = 0; !seen && tries < 30000; ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  EXPECT_EQ(seen, '!');
}

TEST_F(VulkanDevice, DrainsFromOtherThreads) {
  Bytes bytes = makeNoise(5000);
  auto memory = upload(Bytes(bytes.size()));
  auto drain = [&](const std::stop_token &stop) {
    while (!stop.stop_requested())
      must(queue->drain());
  };
  std::jthread first(drain), second(drain);
  for (size_t i = 0; i < bytes.size(); ++i)
    must(queue->copy(memory->address + i, &bytes[i], {1}));
  EXPECT_TRUE(holds(*memory, bytes));
}

// The stand-in loader fails the first wait for this test.
TEST_F(VulkanDevice, OutlastsItsWorkAfterAFailure) {
  const char *log = std::getenv("FAKE_GPU_LOG");
  if (!log)
    GTEST_SKIP() << "the loader is the real one";
  auto memory = upload({'!'});
  must(queue->copy(memory->address, "?", {1}));
  EXPECT_TRUE(queue->drain().failed());
  memory.reset();
  queue.reset();
  device.reset();

  std::string calls = concat(std::ifstream(log).rdbuf());
  ASSERT_NE(calls.find("vkFreeMemory"), calls.npos);
  EXPECT_LT(calls.find("vkDeviceWaitIdle"), calls.find("vkFreeMemory"));
}

TEST_F(VulkanDevice, TimesWorkBetweenStamps) {
  constexpr int64_t bytes = 4 * mebibyte;
  auto memory = must(device->allocate(bytes, MemoryKind::DeviceOnly));
  // There are enough rounds for the queries to be used again.
  for (int round = 0; round < 200; ++round) {
    std::unique_ptr<Timestamp> start, end;
    auto before = std::chrono::steady_clock::now();
    must(queue->batch([&] {
      start = must(queue->stamp());
      must(queue->fill(memory->address, std::array<std::byte, 1>{}, {bytes}));
      end = must(queue->stamp());
      return Status();
    }));
    must(queue->drain());
    std::chrono::duration<double> wall =
        std::chrono::steady_clock::now() - before;
    double seconds = must(end->secondsSince(*start));
    ASSERT_GT(seconds, 0);
    ASSERT_LT(seconds, wall.count());
  }
}
