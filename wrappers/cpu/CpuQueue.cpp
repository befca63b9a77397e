// The CPU's queues. A launch's messages are delivered at the wait that covers
// it, so their order does not depend on which stream ran faster.

#include "cpu/CpuQueue.h"

#include <cstring>
#include <deque>

using namespace gpurunner;
using namespace gpurunner::cpu;

/// A host that is this far ahead of a stream waits, as it would for a driver.
static constexpr uint64_t maxBacklog = 1024;

void Machine::post(const std::set<uint64_t> &launches) {
  for (uint64_t launch : launches)
    if (auto grid = unposted.extract(launch))
      grid.mapped()->postMessages();
}

void Machine::postAll() {
  std::scoped_lock lock(mutex);
  for (const auto &[launch, grid] : std::exchange(unposted, {}))
    grid->postMessages();
}

void Machine::cancel() {
  std::unique_lock lock(mutex);
  if (!failure)
    failure.emplace(ExitStatus::Failed, "the device's work was cancelled");
  activity.hasFailed = true;
  advanced.notify_all();
  advanced.wait(lock, [&] { return !numRunningTasks; });
}

namespace {
using Clock = std::chrono::steady_clock;

struct CpuTimestamp : Timestamp {
  Result<double> secondsSince(const Timestamp &earlier) const override {
    auto start = *static_cast<const CpuTimestamp &>(earlier).time;
    return std::chrono::duration<double>(*time - start).count();
  }
  /// Shared with the queued task, which may outlive this timestamp.
  std::shared_ptr<Clock::time_point> time =
      std::make_shared<Clock::time_point>();
};

class CpuQueue : public GridQueue {
public:
  CpuQueue(Machine &machine, QueueKind kind) : machine(machine) {
    if (kind == QueueKind::Concurrent)
      thread = std::jthread(std::bind_front(&CpuQueue::serve, this));
  }

  Status copy(char *to, const char *from, const Rows &rows) override {
    return transfer([=] {
      for (int64_t row = 0; row < rows.count; ++row)
        std::memmove(to + row * rows.toPitch, from + row * rows.fromPitch,
                     rows.bytes);
    });
  }

  Status fill(char *to, std::span<const std::byte> pattern,
              const Rows &rows) override {
    std::array<std::byte, 256> repeated;
    for (size_t i = 0; i < repeated.size(); ++i)
      repeated[i] = pattern[i % pattern.size()];
    return transfer([=] {
      for (int64_t row = 0; row < rows.count; ++row)
        for (int64_t at = 0; at < rows.bytes; at += repeated.size())
          std::memcpy(to + row * rows.toPitch + at, repeated.data(),
                      std::min<size_t>(rows.bytes - at, repeated.size()));
    });
  }

  Status launch(Kernel &kernel, const Launch &launch) override {
    return launchGrid(static_cast<CpuKernel &>(kernel), launch, {});
  }
  Status launchGrid(const CpuKernel &kernel, const Launch &launch,
                    Trace trace) override;
  Status follow(Queue &other) override;
  Status drain() override;
  Status call(const std::function<Status()> &task) override {
    GPURUNNER_TRY(submit(task));
    waitUnlessSpinning();
    return {};
  }

  Result<std::unique_ptr<Timestamp>> stamp() override {
    auto stamp = std::make_unique<CpuTimestamp>();
    GPURUNNER_TRY(submit([time = stamp->time] {
      *time = Clock::now();
      return Status();
    }));
    return stamp;
  }

  Status batch(const std::function<Status()> &issue) override {
    setHeld(true);
    Status status = issue();
    setHeld(false);
    return status;
  }

private:
  using Task = std::function<Status()>;

  Status transfer(std::function<void()> body);
  Status submit(Task task);
  void setHeld(bool holds) {
    std::scoped_lock lock(machine.mutex);
    isHeld = holds;
    hasTask.notify_one();
  }
  void waitUnlessSpinning();
  void perform(const Task &task, std::unique_lock<std::mutex> &lock);
  void serve(const std::stop_token &stop);
  /// Blocks until `count` tasks have finished, or the device has failed.
  void await(uint64_t count, std::unique_lock<std::mutex> &lock) {
    machine.advanced.wait(lock,
                          [&] { return finished >= count || machine.failure; });
  }
  Status getStatus() const {
    return machine.failure ? Status(*machine.failure) : Status();
  }

  Machine &machine;
  std::deque<Task> tasks;
  bool isHeld = false;
  uint64_t submitted = 0;
  uint64_t finished = 0;
  /// The launches that may post, which the next drain() covers.
  std::set<uint64_t> covered;
  std::condition_variable_any hasTask;
  std::jthread thread;
};
} // namespace

void CpuQueue::perform(const Task &task, std::unique_lock<std::mutex> &lock) {
  if (!machine.failure) {
    ++machine.numRunningTasks;
    lock.unlock();
    Status status = [&] {
      ScopedIncrement working(machine.activity.working);
      return task();
    }();
    lock.lock();
    --machine.numRunningTasks;
    if (status.failed() && !machine.failure) {
      machine.failure = std::move(status.failure());
      machine.activity.hasFailed = true;
    }
  }
  ++finished;
  machine.advanced.notify_all();
}

void CpuQueue::serve(const std::stop_token &stop) {
  std::unique_lock lock(machine.mutex);
  while (hasTask.wait(lock, stop, [&] { return !isHeld && !tasks.empty(); })) {
    Task task = std::move(tasks.front());
    tasks.pop_front();
    perform(task, lock);
  }
}

Status CpuQueue::submit(Task task) {
  std::unique_lock lock(machine.mutex);
  ScopedIncrement waiting(machine.activity.hostWaits);
  ++submitted;
  if (!thread.joinable()) {
    perform(task, lock);
    // All earlier work has finished, so this order is the same in every run.
    if (!machine.failure)
      machine.post(std::exchange(covered, {}));
    return getStatus();
  }
  tasks.push_back(std::move(task));
  hasTask.notify_one();
  if (submitted - finished > maxBacklog)
    await(submitted - maxBacklog / 2, lock);
  // Asynchronous failures are reported by the next wait.
  return {};
}

/// Runs sanitized work synchronously, so that race reports are deterministic.
/// Stops waiting if a kernel spins, since it may be waiting for the host.
void CpuQueue::waitUnlessSpinning() {
  std::unique_lock lock(machine.mutex);
  while (!machine.advanced.wait_for(lock, std::chrono::milliseconds(20), [&] {
    return finished == submitted || machine.failure;
  }) && !machine.activity.spinning)
    continue;
}

Status CpuQueue::transfer(std::function<void()> body) {
  return submit([body = std::move(body)]() -> Status {
    if (std::optional<Crash> crash = callGuarded(body))
      return Failure(ExitStatus::Failed,
                     "a copy or a fill failed with " + crash->describe());
    return {};
  });
}

Status CpuQueue::launchGrid(const CpuKernel &kernel, const Launch &launch,
                            Trace trace) {
  auto grid = std::make_shared<Grid>(kernel, launch, std::move(trace),
                                     machine.activity);
  uint64_t number = 0;
  if (!kernel.image->messages.empty()) {
    std::scoped_lock lock(machine.mutex);
    number = ++machine.numLaunches;
    covered.insert(number);
  }
  Status status = submit([this, grid, number] {
    machine.cores.run(*grid);
    if (grid->endTrace())
      machine.cores.run(*grid);
    if (grid->hasMessages()) {
      std::scoped_lock lock(machine.mutex);
      machine.unposted[number] = grid;
    }
    return grid->takeStatus();
  });
  if (launch.monitorData)
    waitUnlessSpinning();
  return status;
}

Status CpuQueue::follow(Queue &other) {
  auto &source = static_cast<CpuQueue &>(other);
  std::unique_lock lock(machine.mutex);
  covered.insert(source.covered.begin(), source.covered.end());
  uint64_t count = source.submitted;
  lock.unlock();
  return submit([this, &source, count] {
    std::unique_lock waiting(machine.mutex);
    --machine.activity.working;
    source.await(count, waiting);
    ++machine.activity.working;
    return Status();
  });
}

Status CpuQueue::drain() {
  std::unique_lock lock(machine.mutex);
  ScopedIncrement waiting(machine.activity.hostWaits);
  std::set<uint64_t> launches = covered;
  await(submitted, lock);
  if (!machine.failure)
    machine.post(launches);
  std::erase_if(covered, [&](uint64_t one) { return launches.contains(one); });
  return getStatus();
}

std::unique_ptr<Queue> cpu::createQueue(Machine &machine, QueueKind kind) {
  return std::make_unique<CpuQueue>(machine, kind);
}
