// Tells the checker of the host's GPU ops. The accesses of a copy, a fill and a
// dealloc are checked in their turn on the stream.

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

void Sanitizer::giveWay() {
  if (!numWaiting)
    return;
  unlock();
  std::this_thread::sleep_for(std::chrono::microseconds(20));
  lock();
}

Checker::Agent Sanitizer::getHost() {
  if (!host.epoch) {
    Work work{.issuedAt = checker.history.now()};
    order.issue(work, noToken);
    Thread fresh = checker.start({std::make_shared<Work>(std::move(work))});
    host.actor = fresh.actor;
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
    Work work, Token token,
    const std::function<Status(std::shared_ptr<const Work>)> &submit) {
  {
    std::scoped_lock guard(*this);
    work.issuedAt = checker.history.now();
    order.issue(work, token);
    host.epoch = 0;
  }
  auto shared = std::make_shared<const Work>(std::move(work));
  // The CPU has done a token-free op, and all before it, when it returns.
  return token == noToken ? await(noToken, [&] { return submit(shared); })
                          : submit(shared);
}

Status Sanitizer::launch(const Op &op, const LoadedKernel &kernel,
                         Launch launch) {
  {
    std::scoped_lock guard(*this);
    // It may be from a library, or from code in the LLVM dialect.
    for (const Buffer &buffer : launch.buffers)
      checker.regions.adopt(buffer);
  }
  return issue({Work::Kind::Launch, op.site, kernel.info.name, kernel.image,
                launch.shape},
               op.token, [&](std::shared_ptr<const Work> work) {
                 launch.monitorData = std::move(work);
                 return op.queue.launch(*kernel.kernel, launch);
               });
}

Status Sanitizer::enqueue(const Op &op, Work::Kind kind, Check check) {
  return issue({kind, op.site}, op.token,
               [&](const std::shared_ptr<const Work> &work) {
                 return op.queue.call([this, work, check = std::move(check),
                                       isAlone = op.token == noToken] {
                   std::scoped_lock guard(*this);
                   Thread thread = checker.start({work});
                   return check({thread, /*isHost=*/false, !isAlone});
                 });
               });
}

Status Sanitizer::copy(const Op &op, const Buffer &to, const Buffer &from) {
  return enqueue(op, Work::Kind::Copy,
                 [this, to = Layout(to), from = Layout(from)](auto &agent) {
                   return checker.copy(agent, to, from);
                 });
}

Status Sanitizer::fill(const Op &op, const Buffer &to) {
  return enqueue(op, Work::Kind::Fill, [this, to = Layout(to)](auto &agent) {
    return checker.use(agent, to, Use::Write, 0);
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
  return enqueue(op, Work::Kind::Dealloc,
                 [this, address = buffer.header->allocated,
                  memory = std::move(memory)](auto &agent) {
                   Region *region = checker.regions.find(address);
                   return region ? checker.dealloc(agent, *region, memory, 0)
                                 : Status();
                 });
}
