// Pairs clients with workers, and kills a worker whose client has gone.

#include "Tools/Worker/Resident.h"
#include "Tools/Worker/Worker.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

#include <chrono>
#include <fcntl.h>
#include <list>
#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>

using namespace gpurunner;
using namespace gpurunner::resident;
using Clock = std::chrono::steady_clock;

/// Each holds a context on the GPU. Further clients run directly, and never
/// wait: they may be at the other end of a pipe from those that are running.
static constexpr size_t maxWorkers = 8;

static std::chrono::seconds getIdleTime() {
  uint32_t seconds = 600;
  llvm::StringRef(std::getenv("MLIR_GPU_RUNNER_RESIDENT_IDLE"))
      .getAsInteger(10, seconds);
  return std::chrono::seconds(seconds);
}

namespace {
struct WorkerSlot {
  Worker worker;
  /// Set while the worker runs this client's request.
  std::optional<Channel> client;
  Clock::time_point lastUse = Clock::now();
};

class Supervisor {
public:
  Supervisor() {
    for (int file : {listener.get(), lock.get()})
      fcntl(file, F_SETFD, FD_CLOEXEC);
    fcntl(listener.get(), F_SETFL, O_NONBLOCK);
  }

  void run();
  /// Returns once the devices are free, and another supervisor can start.
  void shutDown();

private:
  void waitForEvent();
  void greet();
  void answer(Channel client);
  bool assign(Channel &client, const Channel::Message &message);
  void pollSlot(WorkerSlot &slot);
  std::string describe() const;

  Descriptor listener{firstPassedFile}, lock{firstPassedFile + 1};
  const std::chrono::seconds idleTime = getIdleTime();
  Clock::time_point lastUse = Clock::now();
  std::list<Channel> greeted;
  std::list<WorkerSlot> slots;
  std::optional<Channel> stopper;
  uint64_t numRuns = 0;
};
} // namespace

void Supervisor::waitForEvent() {
  std::vector<pollfd> files = {{listener.get(), POLLIN}};
  for (const Channel &client : greeted)
    files.push_back({client.get(), POLLIN});
  Clock::time_point oldest = lastUse;
  for (const WorkerSlot &slot : slots) {
    files.push_back({slot.worker.getChannel(), POLLIN});
    if (slot.client)
      files.push_back({slot.client->get(), POLLIN});
    else
      oldest = std::min(oldest, slot.lastUse);
  }
  auto left = std::chrono::ceil<std::chrono::milliseconds>(oldest + idleTime -
                                                           Clock::now());
  poll(files.data(), files.size(),
       int(std::clamp<int64_t>(left.count(), 100, INT32_MAX)));
}

void Supervisor::greet() {
  while (Descriptor socket{
      accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC)}) {
    bool isOwn = isOwnPeer(socket.get());
    if (Channel client(std::move(socket)); isOwn && client.send(greeting))
      greeted.push_back(std::move(client));
  }
}

std::string Supervisor::describe() const {
  std::string workers;
  for (const WorkerSlot &slot : slots)
    workers += concat(", worker ", slot.worker.getProcess(),
                      slot.client ? " busy" : " idle");
  return concat("supervisor ", getpid(), ": ", numRuns,
                numRuns == 1 ? " run" : " runs", workers);
}

bool Supervisor::assign(Channel &client, const Channel::Message &message) {
  std::optional<Request> request = decodeRequest(message.bytes);
  auto slot =
      llvm::find_if(slots, [](const WorkerSlot &one) { return !one.client; });
  if (!request || message.files.size() != 3 ||
      (slot == slots.end() && slots.size() == maxWorkers))
    return false;
  if (slot == slots.end())
    slot = slots.emplace(slot);
  const std::vector<Descriptor> &files = message.files;
  if (slot->worker
          .submit(*request, {files[0].get(), files[1].get(), files[2].get()})
          .failed())
    return false;
  slot->client = std::move(client);
  ++numRuns;
  return true;
}

void Supervisor::answer(Channel client) {
  std::optional<Channel::Message> message = client.receive();
  if (!message)
    return;
  if (message->bytes == askStatus || message->bytes == askStop)
    client.send(describe());
  else if (!assign(client, *message))
    client.send(declined);
  else
    return;
  if (message->bytes == askStop)
    stopper = std::move(client);
}

void Supervisor::pollSlot(WorkerSlot &slot) {
  pollfd worker{slot.worker.getChannel(), POLLIN};
  bool isReadable = poll(&worker, 1, 0) > 0;
  if (!slot.client) {
    if (isReadable || Clock::now() - slot.lastUse >= idleTime)
      slot.worker.stop();
    return;
  }
  slot.lastUse = lastUse = Clock::now();
  if (isReadable)
    slot.client->send(encode(slot.worker.collect()));
  else if (slot.client->isReady(0))
    slot.worker.stop();
  else
    return;
  slot.client.reset();
}

void Supervisor::run() {
  do {
    waitForEvent();
    for (WorkerSlot &slot : slots)
      pollSlot(slot);
    greet();
    for (auto it = greeted.begin(); it != greeted.end();) {
      if (!it->isReady(0)) {
        ++it;
        continue;
      }
      answer(std::move(*it));
      it = greeted.erase(it);
    }
    slots.remove_if(
        [](const WorkerSlot &slot) { return !slot.worker.getProcess(); });
  } while (!stopper && (!slots.empty() || !greeted.empty() ||
                        Clock::now() - lastUse < idleTime));
}

void Supervisor::shutDown() {
  sockaddr_un address{};
  socklen_t size = sizeof(address);
  if (getsockname(listener.get(), reinterpret_cast<sockaddr *>(&address),
                  &size) == 0)
    unlink(address.sun_path);
  listener = Descriptor();
  lock = Descriptor();
  for (Channel &client : greeted)
    client.send(declined);
  slots.clear();
  while (wait(nullptr) > 0) {
  }
}

void resident::supervise() {
  // Daemonize.
  if (fork() != 0 || setsid() < 0 || chdir("/") != 0)
    _exit(0);
  Supervisor supervisor;
  supervisor.run();
  supervisor.shutDown();
  _exit(0);
}
