// A queue that does its copies and fills at once, and counts what it is asked.

#ifndef GPURUNNER_TESTS_UNIT_RECORDINGQUEUE_H
#define GPURUNNER_TESTS_UNIT_RECORDINGQUEUE_H

#include "contracts/Device.h"

#include <gtest/gtest.h>

#include <cstring>

namespace gpurunner {

/// It fails the test if a caller breaks the contract of Queue.
struct RecordingQueue : Queue {
  Status copy(char *to, const char *from, const Rows &rows) override {
    EXPECT_TRUE(rows.count == 1 ||
                std::min(rows.toPitch, rows.fromPitch) >= rows.bytes);
    for (int64_t row = 0; row < rows.count; ++row)
      std::memcpy(to + row * rows.toPitch, from + row * rows.fromPitch,
                  rows.bytes);
    ++numOps;
    return {};
  }

  Status fill(char *to, std::span<const std::byte> pattern,
              const Rows &rows) override {
    size_t size = pattern.size();
    EXPECT_TRUE(size == 1 || size == 2 || size == 4);
    EXPECT_EQ((uintptr_t(to) | rows.bytes | rows.toPitch) % size, 0U);
    for (int64_t row = 0; row < rows.count; ++row)
      for (int64_t offset = 0; offset < rows.bytes; offset += size)
        std::memcpy(to + row * rows.toPitch + offset, pattern.data(), size);
    ++numOps;
    return {};
  }

  Status launch(Kernel &, const Launch &) override { return {}; }
  Status follow(Queue &other) override {
    followed.push_back(&other);
    return {};
  }
  Result<std::unique_ptr<Timestamp>> stamp() override { return nullptr; }
  Status drain() override { return {}; }

  int numOps = 0;
  std::vector<Queue *> followed;
};

} // namespace gpurunner

#endif // GPURUNNER_TESTS_UNIT_RECORDINGQUEUE_H
