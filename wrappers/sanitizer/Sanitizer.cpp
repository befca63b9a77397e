// Feeds the host's GPU ops to the checker. The accesses of copies, fills and
// deallocs are checked in stream order.

#include "sanitizer/Sanitizer.h"

#include <thread>

using namespace gpurunner;
using namespace gpurunner::sanitizer;

void Sanitizer::lock() {
  if (mutex.try_lock())
    return;
  ++numWaiting;
  mutex.lock();
  --numWaiting;
}

void Sanitizer::yieldLock() {
  if (!numWaiting)
    return;
  unlock();
  std::this_thread::sleep_for(std::chrono::microseconds(20));
  lock();
}

Checker::Accessor Sanitizer::getHost() {
  if (!host.epoch) {
    Command command{.issuedAt = checker.history.now()};
    order.issue(command, noToken);
    Thread fresh =
        checker.start({std::make_shared<Command>(std::move(command))});
    host.threadGroup = fresh.threadGroup;
    host.epoch = fresh.epoch;
  }
  return {host, /*isHost=*/true, /*hasConcurrency=*/!order.isIdle()};
}

void Sanitizer::declare(const Buffer &buffer, MemoryKind kind,
                        const Site &site) {
  std::scoped_lock guard(*this);
  Storage storage = !seesKernels                     ? Storage::Foreign
                    : kind == MemoryKind::DeviceOnly ? Storage::DeviceOnly
                                                     : Storage::HostShared;
  checker.regions.add({buffer, storage, site});
}

Site Sanitizer::findAllocation(char *address) {
  std::scoped_lock guard(*this);
  const Region *region = checker.regions.find(address);
  return region ? region->site : Site();
}

void Sanitizer::join(Token token, Token other) {
  std::scoped_lock guard(*this);
  order.join(token, other);
}

Status Sanitizer::await(Token token, const std::function<Status()> &wait) {
  std::unique_lock guard(*this);
  VectorClock covered = order.getClock(token);
  guard.unlock();
  GPURUNNER_TRY(wait());
  guard.lock();
  order.finishWait(covered);
  host.epoch = 0;
  if (order.isIdle()) {
    checker.history.forget();
    checker.releases.forget();
    host = {};
  }
  return {};
}

Status Sanitizer::issue(
    Command command, Token token,
    const std::function<Status(std::shared_ptr<const Command>)> &submit) {
  {
    std::scoped_lock guard(*this);
    command.issuedAt = checker.history.now();
    order.issue(command, token);
    host.epoch = 0;
  }
  auto shared = std::make_shared<const Command>(std::move(command));
  // The CPU has done a token-free op, and all before it, when it returns.
  return token == noToken ? await(noToken, [&] { return submit(shared); })
                          : submit(shared);
}

Status Sanitizer::launch(const Op &op, const LoadedKernel &kernel,
                         Launch launch) {
  {
    std::scoped_lock guard(*this);
    // A buffer from a library or from LLVM-dialect code has no region yet.
    for (const Buffer &buffer : launch.buffers)
      checker.regions.adopt(buffer);
  }
  return issue({Command::Kind::Launch, op.site, kernel.info.name, kernel.image,
                launch.shape},
               op.token, [&](std::shared_ptr<const Command> command) {
                 launch.monitorData = std::move(command);
                 return op.queue.launch(*kernel.kernel, launch);
               });
}

Status Sanitizer::enqueue(const Op &op, Command::Kind kind, Check check) {
  return issue({kind, op.site}, op.token,
               [&](const std::shared_ptr<const Command> &command) {
                 return op.queue.call([this, command, check = std::move(check),
                                       isAlone = op.token == noToken] {
                   std::scoped_lock guard(*this);
                   Thread thread = checker.start({command});
                   return check({thread, /*isHost=*/false, !isAlone});
                 });
               });
}

Status Sanitizer::copy(const Op &op, const Buffer &to, const Buffer &from) {
  return enqueue(op, Command::Kind::Copy,
                 [this, to = Layout(to), from = Layout(from)](auto &accessor) {
                   return checker.copy(accessor, to, from);
                 });
}

Status Sanitizer::fill(const Op &op, const Buffer &to) {
  return enqueue(op, Command::Kind::Fill,
                 [this, to = Layout(to)](auto &accessor) {
                   return checker.use(accessor, to, Use::Write, 0);
                 });
}

Status Sanitizer::announceDealloc(const Buffer &buffer, const Site &site) {
  std::scoped_lock guard(*this);
  Region *region = checker.regions.find(buffer.header->allocated);
  if (region && region->deallocSite)
    return reportDoubleDealloc(*region, site);
  if (region && region->storage >= Storage::DeviceOnly)
    region->deallocSite = site;
  return {};
}

Status Sanitizer::dealloc(const Op &op, const Buffer &buffer,
                          std::shared_ptr<Memory> memory) {
  return enqueue(op, Command::Kind::Dealloc,
                 [this, address = buffer.header->allocated,
                  memory = std::move(memory)](auto &accessor) {
                   Region *region = checker.regions.find(address);
                   return region ? checker.dealloc(accessor, *region, memory, 0)
                                 : Status();
                 });
}
