// Python runs signal handlers only on its main thread, and only between calls
// of its own. So it is the call that moves to another thread.

#include "Waiting.h"

#include <condition_variable>
#include <csignal>
#include <thread>

using namespace gpurunner;
using namespace gpurunner::python;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

void PythonOutput::add(bool isError, std::string_view text) {
  std::scoped_lock lock(mutex);
  if (pieces.empty() || pieces.back().first != isError)
    pieces.emplace_back(isError, "");
  pieces.back().second += text;
  hasText = true;
}

bool PythonOutput::write() {
  std::unique_lock lock(mutex);
  auto taken = std::exchange(pieces, {});
  hasText = false;
  lock.unlock();
  return llvm::all_of(taken, [](const auto &piece) {
    Ref file(Py_XNewRef(PySys_GetObject(piece.first ? "stderr" : "stdout")));
    return !file || file.get() == Py_None ||
           Ref(PyObject_CallMethod(file.get(), "write", "N",
                                   toPython(piece.second)));
  });
}

namespace {
/// A thread that runs one task at a time, and never ends.
class Helper {
public:
  /// These two need the GIL.
  static Helper &borrow();
  void giveBack() { getIdle().push_back(this); }

  void start(llvm::function_ref<void()> next) {
    std::scoped_lock lock(mutex);
    task = next;
    changed.notify_one();
  }
  bool finishWithin(Clock::duration time) {
    std::unique_lock lock(mutex);
    return changed.wait_for(lock, time, [&] { return !task; });
  }

private:
  static std::vector<Helper *> &getIdle();
  [[noreturn]] void serve();

  std::mutex mutex;
  std::condition_variable changed;
  llvm::function_ref<void()> task;
};
} // namespace

std::vector<Helper *> &Helper::getIdle() {
  static auto &idle = *new std::vector<Helper *>;
  // The child of a fork has none of their threads.
  static unsigned generation = 0;
  if (std::exchange(generation, Library::getGeneration()) !=
      Library::getGeneration())
    idle.clear();
  return idle;
}

Helper &Helper::borrow() {
  std::vector<Helper *> &idle = getIdle();
  if (idle.empty())
    std::thread(&Helper::serve, idle.emplace_back(new Helper)).detach();
  Helper *last = idle.back();
  idle.pop_back();
  return *last;
}

void Helper::serve() {
  for (std::unique_lock lock(mutex);;) {
    changed.wait(lock, [&] { return bool(task); });
    lock.unlock();
    task();
    lock.lock();
    task = {};
    changed.notify_one();
  }
}

std::optional<Status>
python::callPatiently(llvm::function_ref<Status(Interruption &)> body,
                      PythonOutput &output, double timeout) {
  Interruption interruption;
  Status status;
  auto task = [&] { status = body(interruption); };
  Helper &helper = Helper::borrow();
  Clock::time_point start = Clock::now();
  helper.start(task);

  bool hasRaised = false;
  while (!withoutGil([&] { return helper.finishWithin(20ms); })) {
    hasRaised = !output.flush() || PyErr_CheckSignals();
    std::chrono::duration<double> elapsed = Clock::now() - start;
    if (!hasRaised && (timeout <= 0 || elapsed.count() < timeout))
      continue;
    Failure reason(ExitStatus::Failed,
                   hasRaised
                       ? "the call was interrupted"
                       : concat("the call timed out after ", timeout, " s"));
    WithoutGil released;
    do
      interruption.request(reason);
    while (!helper.finishWithin(200us));
    break;
  }
  helper.giveBack();
  if (hasRaised)
    return std::nullopt;
  return status;
}
