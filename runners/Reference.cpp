// The reference run of `--compare-with`. Differential testing cannot find a bug
// that both runs share, so the reference omits the user's schedule, GPU
// mapping, fast-math and optimisation. It runs in a child process, to share no
// state such as a library's globals or the seed of `rand`. The job and its
// answer are passed in memfds.

#include "Reference.h"
#include "Cache/Serialization.h"
#include "Commands.h"
#include "Compiler/Schedule.h"
#include "Report.h"
#include "Support/Spawn.h"
#include "Tools/Run/Recorder.h"
#include "Tools/Worker/Worker.h"

#include <csignal>
#include <sys/prctl.h>
#include <sys/wait.h>

using namespace gpurunner;
using llvm::StringRef;

static constexpr int jobFile = firstPassedFile, answerFile = jobFile + 1;

namespace {
struct Job {
  pid_t parent = 0;
  std::string name, text;
  std::string device, target;
  CompileOptions compile;
  std::vector<std::string> sharedLibraries, inputs;
  std::string cacheDirectory;
  uint64_t cacheBytes = 0;
};

struct Slot {
  std::string name, element;
  std::vector<int64_t> shape;
};

/// The header of the answer file. The raw data of each slot follows it.
struct Answer {
  ExitStatus status = ExitStatus::Success;
  /// After a failure, the error and its notes.
  std::vector<Diagnostic> diagnostics;
  Printout printout;
  std::vector<Slot> slots;
};

GPURUNNER_MEMBERS(Job, parent, name, text, device, target, compile, libraries,
                  inputs, cacheDirectory, cacheBytes)
GPURUNNER_MEMBERS(Slot, name, element, shape)
GPURUNNER_MEMBERS(Answer, status, diagnostics, printout, slots)
} // namespace

namespace gpurunner {
GPURUNNER_MEMBERS(Printout::Piece, offset, size)
GPURUNNER_MEMBERS(Printout, text, unordered)
} // namespace gpurunner

static Status writeAll(int file, llvm::ArrayRef<StringRef> parts) {
  llvm::raw_fd_ostream stream(file, /*shouldClose=*/false, /*unbuffered=*/true);
  for (StringRef part : parts)
    stream << part;
  std::error_code error = stream.error();
  stream.clear_error();
  if (error)
    return Failure(ExitStatus::Failed,
                   "cannot pass data between the two runs: " + error.message());
  return {};
}

/// Empty if it cannot be read.
static std::unique_ptr<llvm::MemoryBuffer> readAll(int file) {
  auto buffer = llvm::MemoryBuffer::getOpenFile(
      file, "", /*FileSize=*/-1, /*RequiresNullTerminator=*/false);
  return buffer ? std::move(*buffer) : llvm::MemoryBuffer::getMemBuffer("");
}

//===----------------------------------------------------------------------===//
// The child process
//===----------------------------------------------------------------------===//

/// Writes the answer and exits, skipping teardown.
[[noreturn]] static void answer(Result<Observation> seen) {
  Answer answer;
  std::vector<StringRef> parts(1);
  if (seen.failed()) {
    const Failure &failure = seen.failure();
    answer = {failure.status, {failure.error}};
    llvm::append_range(answer.diagnostics, failure.notes);
  } else {
    answer.printout = std::move(seen->printout);
    for (const auto &[name, value] : seen->values) {
      answer.slots.push_back({name, value.element().spelling(), value.shape()});
      parts.emplace_back(value.data(), value.bytes());
    }
  }
  std::string header = serialize(answer);
  parts.front() = header;
  exitQuickly(report(writeAll(answerFile, parts)));
}

static Result<Observation> observe(Execution &execution, Recorder &recorder) {
  recorder.start();
  Result<NamedValues> values = execution.run();
  Result<Printout> printout = recorder.stop();
  GPURUNNER_TRY(values);
  GPURUNNER_TRY(printout);
  if (!execution.hasReturned())
    return Failure(ExitStatus::Failed,
                   "--compare-with needs a program that returns, and this one "
                   "calls exit",
                   execution.getEntrySite());
  return Observation{std::move(*values), std::move(*printout)};
}

[[noreturn]] static void serve(const Job &job) {
  Result<DeviceChoice> choice = DeviceChoice::parse(
      job.device, job.target, job.compile.kernels.amdgpu.rocmPath);
  if (choice.failed())
    answer(choice.failure());
  Recorder recorder;
  RunOptions options{{std::move(*choice), job.compile, job.sharedLibraries},
                     job.inputs};
  options.interceptors = {&recorder};
  Source source = Source::fromText(job.text, job.name);
  Cache cache(job.cacheDirectory, job.cacheBytes);
  StageLog log;

  // Try without the schedule first, and keep it only if that fails to compile.
  if (auto asWritten = dropSchedule(source, options.compile.input)) {
    RunOptions plain = options;
    plain.compile.input = std::move(*asWritten);
    Execution execution(source, std::move(plain), cache, log);
    if (!execution.prepare().failed())
      answer(observe(execution, recorder));
  }
  Execution execution(source, std::move(options), cache, log);
  Status status = execution.prepare();
  answer(status.failed() ? status.failure() : observe(execution, recorder));
}

Action gpurunner::addReferenceCommand(CLI::App &) {
  return [](Invocation &) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    std::optional<Job> job = deserialize<Job>(readAll(jobFile)->getBuffer());
    if (!job || job->parent != getppid())
      return ExitStatus::Failed;
    serve(*job);
  };
}

//===----------------------------------------------------------------------===//
// The parent process
//===----------------------------------------------------------------------===//

/// "host" still needs a device for the program's explicit kernels.
static std::string getDeviceName(const RunFlags &flags) {
  return flags.referenceDevice == "host" ? "cpu" : flags.referenceDevice;
}

Result<DeviceChoice> gpurunner::parseReferenceDevice(const RunFlags &flags) {
  return DeviceChoice::parse(getDeviceName(flags), "", "");
}

/// An allowlist, so that a new option does not reach the reference by accident.
static CompileOptions getPlainOptions(const CompileOptions &run) {
  return {.entry = run.entry,
          .entryIsDefault = run.entryIsDefault,
          .entryResult = run.entryResult,
          .optLevel = 0,
          .kernels = {.optLevel = 0,
                      .bitcodeFiles = run.kernels.bitcodeFiles,
                      .sanitize = run.kernels.sanitize,
                      .nvptx = run.kernels.nvptx,
                      .amdgpu = run.kernels.amdgpu,
                      .cpu = {.alwaysUseCoroutines = true}},
          .launch = run.launch,
          .input = {.transformFile = run.input.transformFile,
                    .transformScript = run.input.transformScript,
                    .passPipeline = run.input.passPipeline,
                    .allowsUnregistered = run.input.allowsUnregistered}};
}

/// Both runs read a seekable stdin. A pipe is left to the main run.
static Result<Outcome> runProcess(int job, int answer, int messages,
                                  const std::vector<std::string> &environment) {
  off_t position = lseek(STDIN_FILENO, 0, SEEK_CUR);
  llvm::ErrorOr<pid_t> process = spawn(
      "/proc/self/exe",
      std::array<std::string, 2>{"mlir-gpu-runner", referenceSubcommand},
      {{position < 0 ? noFile : STDIN_FILENO, messages, messages, job, answer},
       &environment});
  if (!process)
    return Failure(ExitStatus::Failed,
                   "cannot start a process: " + process.getError().message());
  int status = 0;
  if (llvm::sys::RetryAfterSignal(-1, waitpid, *process, &status, 0) < 0)
    return explainErrno("cannot wait for a process");
  if (position >= 0)
    lseek(STDIN_FILENO, position, SEEK_SET);
  return Outcome::fromWaitStatus(status);
}

static Result<Observation> decode(std::string_view bytes,
                                  const Outcome &outcome) {
  Answer answer;
  if (outcome.status || !serialization::read(bytes, answer))
    return Failure(ExitStatus::Failed,
                   concat("the run ended with ", describe(outcome),
                          " before it had any result"));
  if (answer.status != ExitStatus::Success) {
    Failure failure(answer.status, "");
    failure.error = answer.diagnostics.front();
    failure.notes = llvm::ArrayRef(answer.diagnostics).drop_front();
    return failure;
  }
  Observation seen{{}, std::move(answer.printout)};
  for (const Slot &slot : answer.slots) {
    GPURUNNER_LET(value,
                  Array::create(*ElementType::parse(slot.element), slot.shape));
    bytes.remove_prefix(bytes.copy(value.data(), value.bytes()));
    seen.values.emplace_back(slot.name, std::move(value));
  }
  return seen;
}

Result<Observation>
gpurunner::runReference(const Source &source, const RunFlags &flags,
                        const RunOptions &options,
                        const std::vector<std::string> &environment) {
  GPURUNNER_LET(choice, parseReferenceDevice(flags));
  // Only the CPU device can emulate another device's target.
  bool isCpu = choice.driver && isHost(choice.driver->kind);
  Cache cache = flags.cache.open();
  Job job{getpid(),
          source.getName().str(),
          source.getContents().str(),
          getDeviceName(flags),
          isCpu ? flags.program.target : "",
          getPlainOptions(options.compile),
          options.sharedLibraries,
          options.inputs,
          cache.getDirectory(),
          cache.getMaxBytes()};

  Descriptor question(memfd_create("job", MFD_CLOEXEC));
  Descriptor answer(memfd_create("answer", MFD_CLOEXEC));
  if (!question || !answer)
    return explainErrno("cannot start the run of --compare-with");
  GPURUNNER_TRY(writeAll(question.get(), {serialize(job)}));
  Capture messages;
  GPURUNNER_LET(outcome, runProcess(question.get(), answer.get(),
                                    messages.get(), environment));
  Result<Observation> seen =
      decode(readAll(answer.get())->getBuffer(), outcome);
  if (!seen.failed())
    return seen;
  llvm::errs() << messages.read();
  return seen.failure().note("that was on the device of --compare-with");
}
