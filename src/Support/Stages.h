// The stages of compiling and running a program, and the log that times them
// and dumps or captures their output.

#ifndef GPURUNNER_SUPPORT_STAGES_H
#define GPURUNNER_SUPPORT_STAGES_H

#include "contracts/Status.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/raw_ostream.h"

#include <chrono>
#include <optional>

namespace gpurunner {

enum class Stage : uint8_t {
  LookUp,
  Parse,
  Prepare,
  LowerHost,
  HostLLVM,
  HostObject,
  LowerKernels,
  KernelLLVM,
  KernelCode,
  KernelBinary,
  Lowered,
  Link,
  Device,
  Load,
  Run,
};

inline constexpr size_t numStages = size_t(Stage::Run) + 1;

const char *getName(Stage stage);

class StageLog {
public:
  using Clock = std::chrono::steady_clock;

  struct Span {
    Stage stage;
    Clock::time_point begin, end;
    /// 0 for the main one.
    unsigned thread;
  };

  struct Options {
    /// Each stage's output is written there, unless it is empty.
    std::string dumpDirectory;
    /// The stage whose output is kept for takeCaptured().
    std::optional<Stage> captured;
  };

  /// What a stage made of the host, or of one GPU module.
  struct Output {
    /// Safe to use as the name of a file.
    std::string fileName;
    std::string bytes;
  };

  StageLog() = default;
  explicit StageLog(Options options) : options(std::move(options)) {}

  /// An empty log with the same options, which another thread can write to.
  StageLog fork() const { return StageLog(options); }
  void setThread(unsigned number) { thread = number; }
  /// Appends what `other` holds.
  void join(StageLog other);

  /// Charges `stage` with the time until the result is destroyed.
  [[nodiscard]] auto time(Stage stage) {
    return llvm::scope_exit([this, stage, start = Clock::now()] {
      spans.push_back({stage, start, Clock::now(), thread});
    });
  }

  /// Whether stage output is wanted, in which case the cache must be bypassed.
  bool wantsOutput() const {
    return areAllWanted || options.captured || !options.dumpDirectory.empty();
  }
  /// Whether the output of `stage` goes to a file.
  bool writes(Stage stage) const {
    return options.captured == stage || !options.dumpDirectory.empty();
  }
  void wantAllStages() { areAllWanted = true; }
  /// Calls `write` if anyone wants the output of `stage` for `unit`, which is
  /// the name of a GPU module or empty.
  Status record(Stage stage, llvm::StringRef unit, llvm::StringRef extension,
                llvm::function_ref<void(llvm::raw_ostream &)> write);
  std::vector<Output> takeCaptured() { return std::move(captured); }

  /// Adds a line to the timing report.
  void remark(std::string text) { remarks.push_back(std::move(text)); }
  void printTiming(llvm::raw_ostream &stream) const;
  const std::vector<Span> &getSpans() const { return spans; }
  Clock::time_point getStart() const { return start; }

private:
  Options options;
  Clock::time_point start = Clock::now();
  bool areAllWanted = false;
  unsigned thread = 0;
  std::vector<Span> spans;
  std::vector<std::string> remarks;
  std::vector<Output> captured;
};

} // namespace gpurunner

#endif // GPURUNNER_SUPPORT_STAGES_H
