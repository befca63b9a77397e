// Programs that share their process: with each other, and with a caller.

#include "Jit/JitProgram.h"
#include "Support/Files.h"
#include "Support/Tools.h"
#include "core/SharedLibrary.h"
#include "cuda/Api.h"

#include "llvm/ADT/StringExtras.h"

#include <gmock/gmock.h>

#include <filesystem>

using namespace gpurunner;
using namespace testing;

namespace {

struct Capture : Output {
  void print(std::string_view piece) override {
    std::scoped_lock lock(mutex);
    text += piece;
  }
  void printError(std::string_view piece) override { print(piece); }

  std::mutex mutex;
  std::string text;
};

std::string explain(const Status &status) {
  return status.failed() ? status.failure().error.text : "";
}

struct Embedding {
  Embedding(const char *text, const std::string &device)
      : source(Source::fromText(text, "test.mlir")) {
    program.emplace(source,
                    JitOptions{.device = *DeviceChoice::parse(device, "", ""),
                               .output = &output,
                               .diagnose =
                                   [this](const Diagnostic &diagnostic) {
                                     diagnostics.push_back(diagnostic.text);
                                   }},
                    cache, log);
    EXPECT_EQ(explain(program->compile()), "");
    EXPECT_EQ(explain(program->link()), "");
    EXPECT_EQ(explain(program->load()), "");
  }

  std::string call(std::vector<uint64_t> words, CallOptions how = {}) {
    return explain(program->call(words.data(), how));
  }

  Source source;
  Cache cache{""};
  StageLog log;
  Capture output;
  std::vector<std::string> diagnostics;
  std::optional<JitProgram> program;
};

/// Adds to a global, and prints the sum from the host and from a kernel.
constexpr const char *accumulator = R"(
memref.global "private" @total : memref<i32> = dense<0>
func.func @main(%step: i32) {
  %one = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %total = memref.get_global @total : memref<i32>
  %old = memref.load %total[] : memref<i32>
  %sum = arith.addi %old, %step : i32
  memref.store %sum, %total[] : memref<i32>
  vector.print %sum : i32
  gpu.launch blocks(%x, %y, %z) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%i, %j, %k) in (%bx = %one, %by = %one, %bz = %one) {
    %isPositive = arith.cmpi sgt, %step, %zero : i32
    cf.assert %isPositive, "no step"
    gpu.printf "kernel %d\n", %sum, %sum : i32, i32
    gpu.terminator
  }
  return
})";

/// Sets its own flag, and spins until another program has set the other.
constexpr const char *rendezvous = R"(
func.func @main(%own: i64, %other: i64) {
  %one = arith.constant 1 : index
  gpu.launch blocks(%x, %y, %z) in (%gx = %one, %gy = %one, %gz = %one)
             threads(%i, %j, %k) in (%bx = %one, %by = %one, %bz = %one) {
    gpu.printf "%ld\n", %own : i64
    gpu.terminator
  }
  %set = arith.constant 1 : i32
  %mine = llvm.inttoptr %own : i64 to !llvm.ptr
  %theirs = llvm.inttoptr %other : i64 to !llvm.ptr
  llvm.store %set, %mine atomic seq_cst {alignment = 4} : i32, !llvm.ptr
  scf.while : () -> () {
    %flag = llvm.load %theirs atomic seq_cst {alignment = 4} : !llvm.ptr -> i32
    %waits = arith.cmpi ne, %flag, %set : i32
    scf.condition(%waits)
  } do {
    scf.yield
  }
  vector.print str "met\n"
  return
})";

/// Fails while a task and a stream, each with a thread, are at work.
constexpr const char *failing = R"(
func.func private @usleep(i32) -> i32
func.func @main() {
  %one = arith.constant 1 : index
  %delay = arith.constant 50000 : i32
  %false = arith.constant false
  %task = async.execute {
    %0 = func.call @usleep(%delay) : (i32) -> i32
    async.yield
  }
  %start = gpu.wait async
  %end = gpu.launch async [%start]
      blocks(%x, %y, %z) in (%gx = %one, %gy = %one, %gz = %one)
      threads(%i, %j, %k) in (%bx = %one, %by = %one, %bz = %one) {
    gpu.printf "never waited for\n"
    gpu.terminator
  }
  cf.assert %false, "stop"
  return
})";

constexpr const char *launcher = R"(
func.func @main(%a: memref<4xf32>, %launches: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.for %trip = %zero to %launches step %one {
    gpu.launch blocks(%x, %y, %z) in (%gx = %one, %gy = %one, %gz = %one)
               threads(%i, %j, %k) in (%bx = %one, %by = %one, %bz = %one) {
      %value = arith.constant 1.0 : f32
      memref.store %value, %a[%i] : memref<4xf32>
      gpu.terminator
    }
  }
  return
})";

TEST(JitProgram, KeepsItsStateFromCallToCall) {
  Embedding one(accumulator, "cpu"), other(accumulator, "cpu");
  EXPECT_EQ(one.call({2}), "");
  EXPECT_EQ(other.call({10}), "");
  EXPECT_EQ(one.call({3}), "");
  EXPECT_EQ(one.output.text, "2\nkernel 2\n5\nkernel 5\n");
  EXPECT_EQ(other.output.text, "10\nkernel 10\n");
  EXPECT_THAT(one.diagnostics, ElementsAre(HasSubstr("uses only 1 of the 2")));
}

TEST(JitProgram, FailsAlone) {
  Embedding one(accumulator, "cpu"), other(accumulator, "cpu");
  EXPECT_THAT(one.call({0}), HasSubstr("no step"));
  EXPECT_THAT(one.output.text, HasSubstr("Assertion `no step` failed"));
  EXPECT_THAT(one.call({1}), HasSubstr("no step"));
  EXPECT_EQ(other.call({1}), "");
  EXPECT_EQ(other.output.text, "1\nkernel 1\n");
}

TEST(JitProgram, RunsBesideAnother) {
  std::array<int32_t, 2> flags{};
  auto run = [&](int side) {
    Embedding embedding(rendezvous, "cpu");
    auto own = std::bit_cast<uint64_t>(&flags[side]);
    EXPECT_EQ(embedding.call({own, std::bit_cast<uint64_t>(&flags[!side])}),
              "");
    EXPECT_EQ(embedding.output.text, concat(own, "\nmet\n"));
  };
  std::jthread first(run, 0), second(run, 1);
}

TEST(JitProgram, JoinsItsThreadsAfterAFailure) {
  auto countThreads = [] {
    return std::ranges::distance(
        std::filesystem::directory_iterator("/proc/self/task"));
  };
  auto before = countThreads();
  {
    Embedding embedding(failing, "cpu");
    EXPECT_THAT(embedding.call({0}), HasSubstr("stop"));
    EXPECT_TRUE(embedding.program->getLoaded()->canBeDestroyed());
  }
  // A thread that is joined leaves the list a moment later.
  for (int tries = 0; tries < 1000 && countThreads() != before; ++tries)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  EXPECT_EQ(countThreads(), before);
}

/// A caller that uses the stand-in for CUDA itself.
struct StreamOfTheCaller : Test {
  void SetUp() override {
    setenv("FAKE_GPU_LOG", folder->getPath("calls").c_str(), /*overwrite=*/1);
    ASSERT_FALSE(SharedLibrary::open(GPURUNNER_FAKE_CUDA).failed());
    embedding.emplace(launcher, "cuda");
    api = std::move(*cuda::Api::load());
    cuda::Handle context = nullptr;
    for (const Status &status :
         {api->call(&cuda::Api::primaryCtxRetain, &context, 0),
          api->call(&cuda::Api::ctxSetCurrent, context),
          api->call(&cuda::Api::streamCreate, &stream, 0),
          api->call(&cuda::Api::memAlloc, &onDevice, 16)})
      ASSERT_EQ(explain(status), "");
    takeCalls();
  }

  /// What the driver was asked to do to streams since the last time.
  std::vector<std::string> takeCalls() {
    std::string all = *readFile(folder->getPath("calls"));
    std::vector<std::string> calls;
    for (llvm::StringRef line :
         llvm::split(llvm::StringRef(all).substr(seen), '\n'))
      if (line.starts_with("cuStream") || line.starts_with("cuLaunch"))
        calls.emplace_back(line);
    seen = all.size();
    return calls;
  }

  std::string callWith(void *data, uint64_t launches = 1) {
    auto address = std::bit_cast<uint64_t>(data);
    CallersStream callers{stream};
    return embedding->call({address, address, 0, 4, 1, launches},
                           {.stream = &callers, .readsBuffers = false});
  }

  std::unique_ptr<TemporaryDirectory> folder =
      std::move(*TemporaryDirectory::create());
  size_t seen = 0;
  std::optional<Embedding> embedding;
  std::unique_ptr<cuda::Api> api;
  cuda::Handle stream = nullptr;
  char *onDevice = nullptr;
};

TEST_F(StreamOfTheCaller, TakesLaunchesAndIsNotWaitedFor) {
  EXPECT_EQ(callWith(onDevice), "");
  EXPECT_EQ(callWith(onDevice), "");
  auto launch = AllOf(StartsWith("cuLaunchKernel"), HasSubstr("on stream 1 "));
  EXPECT_THAT(takeCalls(), ElementsAre(launch, launch));
}

TEST_F(StreamOfTheCaller, HasEveryLaunchWhenTheCallReturns) {
  EXPECT_EQ(callWith(onDevice, 5001), "");
  EXPECT_THAT(takeCalls(),
              AllOf(SizeIs(5001), Each(StartsWith("cuLaunchKernel"))));
}

TEST_F(StreamOfTheCaller, IsWaitedForIfTheHostsMemoryIsInUse) {
  std::array<float, 4> onHost{};
  EXPECT_EQ(callWith(onHost.data()), "");
  EXPECT_THAT(takeCalls(), Contains("cuStreamSynchronize 1"));
}

} // namespace
