// Calls host code under a guard, and keeps the first thing that goes wrong.

#include "core/Run.h"

#include <future>

using namespace gpurunner;

Run *Run::instance = nullptr;

static thread_local SiteId currentSite = 0;
/// Set on the threads of a TaskPool.
static thread_local Run *runOfTask = nullptr;

Run::Run(const CompiledProgram &program, std::unique_ptr<Gpu> gpu,
         Symbolizer symbolizer, Sanitizer *sanitizer)
    : program(program), symbolizer(std::move(symbolizer)), sanitizer(sanitizer),
      gpu(std::move(gpu)) {
  instance = this;
}

Run::~Run() {
  gpu.reset();
  instance = nullptr;
}

Run &Run::current() {
  if (runOfTask)
    return *runOfTask;
  return instance ? *instance : getDefault();
}

void Run::setSite(SiteId site) { currentSite = site; }

const Site &Run::getSite() const {
  static const Site unknown;
  return currentSite < program.sites.size() ? program.sites[currentSite]
                                            : unknown;
}

void Run::fail(Failure failure) {
  if (onFailure)
    onFailure(failure);
  {
    std::scoped_lock lock(failureMutex);
    if (!firstFailure)
      firstFailure = std::move(failure.locate(getSite()));
    failed = true;
  }
  tasks.cancel();
}

void Run::callHostCode(const std::function<void()> &body) {
  std::optional<Crash> crash = callGuarded(body);
  if (!crash || !crash->signal)
    return;
  // The lock is not taken, since the crash may have happened under it.
  std::optional<Failure> failure;
  if (gpu && crash->isFromOtherThread)
    failure = gpu->explainDriverCrash(crash->signal);
  else if (gpu)
    failure = gpu->explainHostFault(crash->address, crash->isWrite);
  if (!failure)
    failure.emplace(ExitStatus::Failed,
                    "the host code crashed with " + crash->describe());
  if (refusedBytes)
    failure->note(
        concat("before that, there was not enough memory to allocate ",
               refusedBytes.load(), " bytes"));
  currentSite = 0;
  for (const char *address : crash->trace)
    if ((currentSite = symbolizer(address)))
      break;
  fail(std::move(*failure));
}

bool Run::awaitStragglers(std::chrono::seconds patience) {
  std::packaged_task<void()> wait([this] {
    tasks.waitForRunningTasks();
    // A crash may have left the lock held.
    if (std::unique_lock lock(gpuMutex, std::try_to_lock); lock && gpu)
      gpu->releaseHostMemory();
  });
  std::future<void> end = wait.get_future();
  std::thread(std::move(wait)).detach();
  return end.wait_for(patience) == std::future_status::ready;
}

void Run::unregisterHostMemory() {
  std::scoped_lock lock(gpuMutex);
  if (gpu)
    gpu->unregisterAll();
}

void Run::exit(int status) {
  exitStatus = status;
  // Other threads of the program stop as they do after a failure.
  if (tasks.isBusy()) {
    // This is then the last chance to learn that a kernel has failed.
    if (gpu)
      onGpu(std::mem_fn(&Gpu::waitAll));
    failed = true;
    tasks.cancel();
  }
  abandonGuardedCall();
  std::exit(status);
}

void Run::spawn(std::function<void()> task) {
  isConcurrent = true;
  tasks.submit([this, task = std::move(task)] {
    runOfTask = this;
    callHostCode(task);
  });
}

Status Run::execute(const std::function<void()> &entry, bool ownsProcess) {
  std::optional<AbortCatcher> catcher;
  if (ownsProcess)
    catcher.emplace();
  callHostCode(entry);
  callHostCode([&] {
    tasks.waitForTasks();
    currentSite = 0;
    if (Status status = gpu && !hasFailed() ? gpu->finish() : Status();
        status.failed())
      fail(std::move(status.failure()));
  });
  std::scoped_lock lock(failureMutex);
  return firstFailure ? Status(*firstFailure) : Status();
}
