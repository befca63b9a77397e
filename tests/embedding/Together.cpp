// Runs two compiled programs at once, each of which fails now and then. It is
// for scripts/sanitize, which finds the races and the leaks.

#include "gpurunner/gpurunner.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <thread>

using Count = GPURUNNER_MEMREF_0D(int32_t);
using Data = GPURUNNER_MEMREF(int32_t, 1);

extern "C" {
const GpuRunnerError *left(Data *, int32_t), *right(Data *, int32_t);
const GpuRunnerError *leftMeets(Count *), *rightMeets(Count *);
}

int main(int, char **arguments) {
  // The stand-in for CUDA runs no kernels.
  bool computes = std::strcmp(arguments[1], "cpu") == 0;
  int32_t numArrived = 0;
  std::atomic<int> numWrong = 0;
  auto use = [&](const char *name, auto add, auto meet) {
    auto expect = [&](bool holds, const char *what) {
      if (!holds)
        numWrong += std::fprintf(stderr, "%s: %s\n", name, what) != 0;
    };
    Count count{nullptr, &numArrived, 0};
    expect(!meet(&count), "the two did not meet");

    std::array<int32_t, 256> elements{};
    Data data{nullptr, elements.data(), 0, {256}, {1}};
    for (int32_t step = 0; step < 40; ++step) {
      int32_t wanted = elements[0] + step % 4;
      const GpuRunnerError *error = add(&data, step % 4);
      expect(step % 4 ? !error : error && std::strstr(error->message, name),
             error ? error->message : "a call did not fail");
      expect(!computes || std::ranges::count(elements, wanted) == 256,
             "a sum is wrong");
    }
  };
  {
    std::jthread one(use, "left", left, leftMeets);
    std::jthread other(use, "right", right, rightMeets);
  }
  return numWrong != 0;
}
