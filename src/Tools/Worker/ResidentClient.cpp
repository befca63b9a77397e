// Finds the supervisor that suits this process, and starts it if need be.

#include "Cache/Cache.h"
#include "Support/Source.h"
#include "Tools/Worker/Resident.h"
#include "Tools/Worker/Worker.h"
#include "loader/Toolkits.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <thread>

using namespace gpurunner;
using namespace gpurunner::resident;

static constexpr int greetingMilliseconds = 2000;

bool resident::isOwnPeer(int socket) {
  ucred peer{};
  socklen_t size = sizeof(peer);
  return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
         peer.uid == geteuid();
}

static Result<std::string> openFolder() {
  std::vector<std::string> bases = readVariables({"XDG_RUNTIME_DIR", "TMPDIR"});
  std::string folder = concat(bases.empty() ? "/tmp" : bases.front(),
                              "/mlir-gpu-runner-", geteuid());
  struct stat status{};
  if ((mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) ||
      lstat(folder.c_str(), &status) != 0)
    return explainErrno("cannot create '" + folder + "'");
  if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
      (status.st_mode & (S_IRWXG | S_IRWXO)))
    return Failure(
        ExitStatus::Failed,
        concat("'", folder, "' is not a folder that only this user can open"));
  return folder;
}

/// Hashes the process state that a worker cannot adopt for each request.
static std::string getSupervisorName(const Request &request) {
  std::vector<std::string> fixed;
  llvm::copy_if(request.environment, std::back_inserter(fixed),
                isStartupVariable);
  llvm::sort(fixed);
  cpu_set_t cores{};
  sched_getaffinity(0, sizeof(cores), &cores);
  std::string digest =
      hashParts({getBuildId(),
                 serialize(fixed, getegid()),
                 {reinterpret_cast<char *>(&cores), sizeof(cores)}});
  return llvm::toHex(digest.substr(0, 8), /*LowerCase=*/true);
}

/// A new socket on which `bind` or `connect` has succeeded, or none.
static Descriptor openSocket(const std::string &path,
                             int (*attach)(int, const sockaddr *, socklen_t)) {
  sockaddr_un address{AF_UNIX};
  if (path.size() >= sizeof(address.sun_path)) {
    errno = ENAMETOOLONG;
    return Descriptor();
  }
  path.copy(address.sun_path, path.size());
  // A supervisor whose backlog is full is one that cannot be reached.
  Descriptor made(
      socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (attach(made.get(), reinterpret_cast<sockaddr *>(&address),
             sizeof(address)) != 0)
    return Descriptor();
  fcntl(made.get(), F_SETFL, 0);
  return made;
}

static std::optional<Channel> awaitGreeting(Descriptor socket) {
  if (!socket || !isOwnPeer(socket.get()))
    return std::nullopt;
  Channel channel(std::move(socket));
  if (!channel.isReady(greetingMilliseconds) || !channel.receive())
    return std::nullopt;
  return channel;
}

/// Does nothing if another process holds the lock: it is a supervisor that is
/// ending, or a client that is starting one.
static Status startSupervisor(const std::string &path, const Request &request) {
  Descriptor lock(open((path + ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC,
                       S_IRUSR | S_IWUSR));
  if (!lock)
    return explainErrno("cannot create '" + path + ".lock'");
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0)
    return {};
  unlink(path.c_str());
  Descriptor listener = openSocket(path, bind);
  if (!listener || listen(listener.get(), SOMAXCONN) != 0)
    return explainErrno("cannot listen on '" + path + "'");
  GPURUNNER_LET(parent,
                spawnSelf(subcommand, std::array{listener.get(), lock.get()},
                          request.environment));
  waitpid(parent, nullptr, 0);
  return {};
}

static Result<Channel> reachSupervisor(const Request &request) {
  GPURUNNER_LET(folder, openFolder());
  std::string path = folder + "/" + getSupervisorName(request);
  Descriptor socket;
  for (int tries = 0; !(socket = openSocket(path, connect)) && tries < 100;
       ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(std::min(tries, 5)));
    GPURUNNER_TRY(startSupervisor(path, request));
  }
  if (std::optional<Channel> channel = awaitGreeting(std::move(socket)))
    return std::move(*channel);
  return Failure(ExitStatus::Failed, "the resident worker does not answer");
}

std::optional<Outcome> resident::forwardRequest(const Request &request) {
  Result<Channel> channel = reachSupervisor(request);
  if (channel.failed()) {
    tell(Severity::Warning,
         channel.failure().error.text + "; running directly");
    return std::nullopt;
  }
  if (!channel->send(encode(request), StandardFiles{0, 1, 2}))
    return std::nullopt;
  std::optional<Channel::Message> reply = channel->receive();
  if (reply && reply->bytes == declined)
    return std::nullopt;
  if (std::optional<Outcome> outcome =
          reply ? decodeOutcome(reply->bytes) : std::nullopt)
    return outcome;
  tell(Severity::Error, "the resident worker was stopped during the run");
  return Outcome{int(ExitStatus::Failed)};
}

Result<std::vector<std::string>> resident::askAll(std::string_view question) {
  GPURUNNER_LET(folder, openFolder());
  std::vector<std::string> answers;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator it(folder, error), end;
       it != end && !error; it.increment(error)) {
    std::optional<Channel> channel =
        awaitGreeting(openSocket(it->path(), connect));
    if (!channel || !channel->send(question))
      continue;
    if (std::optional<Channel::Message> answer = channel->receive())
      answers.push_back(answer->bytes);
    // Wait for EOF, by which a stopping supervisor has released its devices.
    channel->receive();
  }
  return answers;
}
