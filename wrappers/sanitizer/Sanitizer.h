// The sanitizer of one run, as the rest of the runtime sees it.

#ifndef GPURUNNER_SANITIZER_SANITIZER_H
#define GPURUNNER_SANITIZER_SANITIZER_H

#include "core/Extensions.h"
#include "sanitizer/Checker.h"
#include "sanitizer/Schedule.h"
#include "sanitizer/StreamOrder.h"

#include <atomic>
#include <mutex>

namespace gpurunner {

/// Compiled code checks bounds itself, on any device. The other checks must
/// observe every access, which is possible only on the CPU.
class Sanitizer : public Monitor {
public:
  Sanitizer(const CompiledProgram &program, bool seesKernels,
            uint64_t scheduleSeed)
      : Monitor(seesKernels), schedule(scheduleSeed), checker(program) {}

  /// The sanitizer of the calling thread's run, or null.
  static Sanitizer *current();

  // These take the lock.

  void declare(const Buffer &buffer, MemoryKind kind,
               const Site &site) override;
  Site findAllocation(char *address) override;
  void join(Token token, Token other) override;
  Status await(Token token, const std::function<Status()> &wait) override;
  Status launch(const Op &op, const LoadedKernel &kernel,
                Launch launch) override;
  Status copy(const Op &op, const Buffer &to, const Buffer &from) override;
  Status fill(const Op &op, const Buffer &to) override;
  Status announceDealloc(const Buffer &buffer, const Site &site) override;
  Status dealloc(const Op &op, const Buffer &buffer,
                 std::shared_ptr<Memory> memory) override;

  // These need the lock, which a kernel holds for as long as it runs.

  void lock();
  void unlock() { mutex.unlock(); }
  /// Lets any thread that is waiting for the lock have it for a while.
  void yieldLock();
  sanitizer::Checker &getChecker() { return checker; }
  sanitizer::Checker::Accessor getHost();

  sanitizer::Schedule schedule;

private:
  using Command = sanitizer::Command;
  using Check = std::function<Status(const sanitizer::Checker::Accessor &)>;

  Status
  issue(Command command, Token token,
        const std::function<Status(std::shared_ptr<const Command>)> &submit);
  Status enqueue(const Op &op, Command::Kind kind, Check check);

  std::mutex mutex;
  std::atomic<int> numWaiting = 0;
  sanitizer::Checker checker;
  sanitizer::StreamOrder order;
  /// Its epoch is 0 after each op or wait, until its next access.
  sanitizer::Thread host;
};

} // namespace gpurunner

#endif // GPURUNNER_SANITIZER_SANITIZER_H
