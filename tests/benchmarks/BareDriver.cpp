// The least that a program can do to run a kernel through the CUDA driver.
//
//   BareDriver CUBIN              does what programs/start.mlir does
//   BareDriver CUBIN COUNT MODE   times a loop, as programs/loops.mlir does

#include <cuda.h>
#include <unistd.h>

#include <array>
#include <bit>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <numeric>
#include <source_location>
#include <string_view>

namespace {

constexpr unsigned threadCount = 32;
constexpr long warmUpLaunches = 1000;

struct Mode {
  /// If not 0, so many launches are captured once, and replayed as a graph.
  long graphLength = 0;
  /// Whether to wait after each launch or graph.
  bool waits = false;
  bool changesGrid = false;
};

const std::map<std::string_view, Mode> modes = {
    {"direct", {}},
    {"direct-wait", {.waits = true}},
    {"grids", {.changesGrid = true}},
    {"graph", {.graphLength = 1000}},
    {"graph-wait", {.graphLength = 100, .waits = true}}};

void check(CUresult status,
           std::source_location where = std::source_location::current()) {
  if (status == CUDA_SUCCESS)
    return;
  const char *name = nullptr;
  if (cuGetErrorName(status, &name) != CUDA_SUCCESS)
    name = "an unknown error";
  std::fprintf(stderr, "%s:%u: error: the driver returned %s (%d)\n",
               where.file_name(), where.line(), name, status);
  _exit(EXIT_FAILURE);
}

/// The kernel of accumulate.ptx with its buffer and stream. Nothing is
/// released, because tearing down is not part of the least.
class Accumulator {
public:
  explicit Accumulator(const char *cubinPath) {
    CUdevice device = 0;
    CUcontext context = nullptr;
    CUmodule module = nullptr;
    check(cuInit(0));
    check(cuDeviceGet(&device, 0));
    check(cuDevicePrimaryCtxRetain(&context, device));
    check(cuCtxSetCurrent(context));
    check(cuModuleLoad(&module, cubinPath));
    check(cuModuleGetFunction(&kernel, module, "accumulate"));
    check(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    check(cuMemAlloc(&data, threadCount * sizeof(unsigned)));
    check(cuMemsetD32Async(data, 0, threadCount, stream));
  }

  void captureGraph(long length) {
    CUgraph captured = nullptr;
    check(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    for (long i = 0; i < length; ++i)
      launchBlocks(1);
    check(cuStreamEndCapture(stream, &captured));
    check(cuGraphInstantiate(&graph, captured, 0));
  }

  /// Launches, waits for all, and returns the sum of the buffer.
  unsigned launch(long count, Mode mode = {}) {
    for (long i = 0; i < count; i += graph ? mode.graphLength : 1) {
      if (graph)
        check(cuGraphLaunch(graph, stream));
      else
        launchBlocks(1 + (mode.changesGrid ? std::popcount(size_t(i)) : 0));
      if (mode.waits)
        check(cuStreamSynchronize(stream));
    }
    std::array<unsigned, threadCount> host{};
    check(cuMemcpyDtoHAsync(host.data(), data, sizeof(host), stream));
    check(cuStreamSynchronize(stream));
    return std::accumulate(host.begin(), host.end(), 0U);
  }

private:
  void launchBlocks(unsigned blocks) {
    void *argument = &data;
    check(cuLaunchKernel(kernel, blocks, 1, 1, threadCount, 1, 1, 0, stream,
                         &argument, nullptr));
  }

  CUgraphExec graph = nullptr;
  CUfunction kernel = nullptr;
  CUstream stream = nullptr;
  CUdeviceptr data = 0;
};

void timeLaunches(Accumulator &accumulator, long count, Mode mode) {
  using Clock = std::chrono::steady_clock;
  if (mode.graphLength)
    accumulator.captureGraph(mode.graphLength);
  accumulator.launch(warmUpLaunches, mode);
  Clock::time_point start = Clock::now();
  unsigned sum = accumulator.launch(count, mode);
  std::chrono::duration<double> each =
      std::chrono::duration<double>(Clock::now() - start) / count;
  std::printf("%g\n%u\n", each.count(), sum);
}

} // namespace

int main(int argc, char **argv) {
  long count = argc == 4 ? std::strtol(argv[2], nullptr, 10) : 0;
  if (argc != 2 && (count <= 0 || !modes.contains(argv[3]))) {
    std::fprintf(stderr, "usage: BareDriver CUBIN [COUNT MODE]\n");
    return EXIT_FAILURE;
  }
  Accumulator accumulator(argv[1]);
  if (count > 0)
    timeLaunches(accumulator, count, modes.at(argv[3]));
  else
    std::printf("%u\n", accumulator.launch(1));
  _exit(std::fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE);
}
