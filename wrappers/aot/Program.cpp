// A compiled program has one run, from its first call on, so that what one call
// leaves on the device is there for the next. Calls take turns.

#include "aot/Choice.h"
#include "aot/FailureText.h"
#include "core/Run.h"
#include "core/Symbols.h"
#include "cpu/BlockRun.h"

#include <csignal>
#include <cstdio>
#include <unistd.h>

using namespace gpurunner;

/// How long a call that has failed waits for the work that it has started.
static constexpr std::chrono::seconds patience(5);

namespace {
struct Call {
  WordsFunction function;
  uint64_t *words;
  bool ownsProcess;
  /// Set if the function calls `exit`.
  std::optional<int> exitStatus;
};

/// It is never destroyed, for a driver may be gone by the end of the process.
struct Program {
  Status load();
  Status chooseDevice(bool ownsProcess);
  Status start(bool ownsProcess);
  Status call(Call &call);
  bool isOnCuda() const {
    return session && session->choice.variant &&
           session->choice.variant->kind == DeviceKind::Cuda;
  }

  Embedded &embedded;
  Package package;

  /// After a failure, kernels may still be using all this, so it is left as it
  /// is and the next call starts anew.
  struct Session {
    CompiledProgram compiled;
    Choice choice;
    std::unique_ptr<Device> device;
    std::optional<Run> run;
    pid_t process = getpid();
  } *session = nullptr;
};

/// Stands for an image whose code is a part of the program.
class LinkedImage : public LoadedObject {
public:
  explicit LinkedImage(const Program &program) : program(program) {}
  Result<void *> find(const std::string &symbol) override;
  SiteId findSite(const char *) override { return 0; }

private:
  const Program &program;
};
} // namespace

static std::recursive_mutex turn;
/// The one whose call has the turn.
static Program *calling = nullptr;
/// The first line of the error with which a kernel has ruined CUDA, if one has.
/// No reset helps: the driver repeats a fault until the process ends, and
/// nothing stops a kernel that hangs.
static std::string cudaFault;

Result<void *> LinkedImage::find(const std::string &symbol) {
  const std::vector<std::string> &names = program.package.symbols;
  auto found = std::ranges::find(names, symbol);
  if (found == names.end())
    return Failure(ExitStatus::Failed,
                   concat("the program lacks '", symbol, "'"));
  const Embedded &embedded = program.embedded;
  void *handle = embedded.symbols[found - names.begin()], *address = nullptr;
  if (program.session->choice.variant->kind == DeviceKind::Cpu)
    return handle;

  auto *resolve = symbol.starts_with("__gpurunner_") ? embedded.findVariable
                                                     : embedded.findKernel;
  if (!resolve)
    return Failure(ExitStatus::Unavailable,
                   "kernels that clang has linked need HIP 6.2 or newer");
  if (int error = resolve(&address, handle))
    return Failure(ExitStatus::Unavailable,
                   concat("the GPU's runtime cannot load '", symbol,
                          "' (error ", error,
                          "); was clang given this GPU's --offload-arch?"));
  return address;
}

Status Program::load() {
  std::optional<Package> read;
  if (embedded.format == Package::format)
    read = deserialize<Package>({embedded.bytes, size_t(embedded.size)});
  if (!read)
    return Failure(ExitStatus::Unavailable,
                   "this program needs a newer libgpurunner, or is damaged");
  SymbolTable table;
  addBuiltInSymbols(table);
  cpu::BlockRun::addSymbols(table);
  for (size_t i = 0; i < read->imports.size(); ++i)
    if (!(embedded.imports[i] = table.find(read->imports[i])))
      return Failure(
          ExitStatus::Unavailable,
          concat("this libgpurunner lacks '", read->imports[i], "'"));
  package = std::move(*read);
  return {};
}

Status Program::chooseDevice(bool ownsProcess) {
  if (package.inputName.empty())
    GPURUNNER_TRY(load());
  session = new Session{{.sites = package.sites}};
  if (package.use == DeviceUse::None)
    return {};
  auto loadLinked =
      [](std::string_view,
         const SymbolResolver &) -> Result<std::unique_ptr<LoadedObject>> {
    return std::make_unique<LinkedImage>(*calling);
  };
  GPURUNNER_LET(choice,
                chooseVariant(package.variants,
                              ownsProcess ? package.use : DeviceUse::None,
                              {.loadObject = loadLinked}));
  session->choice = std::move(choice);
  return {};
}

Status Program::start(bool ownsProcess) {
  std::unique_ptr<Gpu> gpu;
  if (const auto &[driver, ordinal, description, variant] = session->choice;
      driver) {
    session->compiled.images = variant->images;
    session->compiled.limits = variant->limits;
    GPURUNNER_LET(device, driver->open(ordinal));
    session->device = std::move(device);
    gpu = std::make_unique<Gpu>(session->compiled, *driver, ordinal,
                                *session->device,
                                Gpu::Options{package.inputName});
    GPURUNNER_TRY(gpu->loadKernels());
  }
  Run &run = session->run.emplace(session->compiled, std::move(gpu),
                                  [](const char *) { return SiteId(0); });
  return run.execute(embedded.start, ownsProcess);
}

Status Program::call(Call &call) {
  // A child of `fork` has none of the threads of its parent's session.
  if (!session || session->process != getpid())
    GPURUNNER_TRY(chooseDevice(call.ownsProcess));
  if (isOnCuda() && !cudaFault.empty())
    return Failure(ExitStatus::Failed,
                   "CUDA cannot be used again in this process, since an "
                   "earlier kernel failed")
        .note("that was " + cudaFault);
  Driver *shared = call.ownsProcess ? nullptr : session->choice.driver.get();
  Result<std::unique_ptr<SavedDevice>> callersDevice =
      shared ? shared->saveCurrentDevice() : nullptr;
  GPURUNNER_TRY(callersDevice);
  if (!session->run)
    GPURUNNER_TRY(start(call.ownsProcess));

  Run &run = *session->run;
  Run::exchangeCurrent(&run);
  bool hasReturned = false;
  Status status = run.execute(
      [&] {
        call.function(call.words);
        if (call.ownsProcess)
          embedded.finish();
        else if (run.hasGpu())
          gpurunnerWaitAll();
        hasReturned = true;
      },
      call.ownsProcess);
  if (!status.failed() && !hasReturned) {
    call.exitStatus = run.getExitStatus();
    if (!call.ownsProcess)
      status = Failure(ExitStatus::Failed, concat("the function called exit(",
                                                  *call.exitStatus, ")"));
  }
  if (call.ownsProcess)
    return status;
  // The caller may free its buffers, and get other pages at their addresses.
  if (!status.failed())
    run.unregisterHostMemory();
  else if (!run.awaitStragglers(patience))
    status.failure().note("a task or a kernel of this call is still running, "
                          "and may use the buffers that it was given");
  return status;
}

/// Ends the session of `program`, and returns the error for its caller.
static const GpuRunnerError *report(Program &program, const Call &call,
                                    Failure &failure) {
  static thread_local std::string message;
  static thread_local GpuRunnerError error;

  bool ruinsCuda = failure.isKernelFault && program.isOnCuda();
  if (ruinsCuda && !call.ownsProcess)
    failure.note("CUDA cannot be used again in this process, so "
                 "later calls fail too");
  const std::string &name = program.package.inputName;
  message = formatFailure(failure, name.empty() ? "libgpurunner" : name);
  if (ruinsCuda)
    cudaFault = message.substr(0, message.find('\n'));
  program.session = nullptr;
  error = {int(failure.status), message.c_str()};
  return &error;
}

static const GpuRunnerError *enter(Embedded &embedded, Call &call) {
  std::scoped_lock lock(turn);
  if (!embedded.state)
    embedded.state = new Program{embedded};
  Program &program = *static_cast<Program *>(embedded.state);
  Program *outer = std::exchange(calling, &program);
  Run *outerRun = Run::exchangeCurrent(nullptr);
  Status status = program.call(call);
  calling = outer;
  // The threads of a run that has failed may yet ask for it.
  if (outerRun || (!status.failed() && !call.exitStatus))
    Run::exchangeCurrent(outerRun);
  return status.failed() ? report(program, call, status.failure()) : nullptr;
}

const GpuRunnerError *gpurunner::gpurunnerCall(Embedded *program,
                                               WordsFunction function,
                                               uint64_t *words) {
  Call call{function, words, /*ownsProcess=*/false};
  return enter(*program, call);
}

int gpurunner::gpurunnerMain(Embedded *program, WordsFunction function,
                             uint64_t *words) {
  // A closed pipe is to end the run, even under a parent that ignores it.
  std::signal(SIGPIPE, SIG_DFL);
  Call call{function, words, /*ownsProcess=*/true};
  const GpuRunnerError *error = enter(*program, call);
  static constexpr GpuRunnerError unwritten = {
      int(ExitStatus::Failed), "error: cannot write to standard output"};
  if ((std::fflush(stdout) != 0 || std::ferror(stdout)) && !error)
    error = &unwritten;
  if (error)
    std::fprintf(stderr, "%s\n", error->message);
  return error ? error->status : call.exitStatus.value_or(0);
}
