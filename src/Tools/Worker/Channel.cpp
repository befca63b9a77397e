// Sends and receives on Unix sockets of the type SOCK_SEQPACKET.

#include "Tools/Worker/Channel.h"
#include "core/Serialization.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

using namespace gpurunner;
using llvm::sys::RetryAfterSignal;

static constexpr size_t maxFiles = std::tuple_size_v<StandardFiles>;

Request Request::inherit(std::vector<std::string> arguments) {
  Request request{std::move(arguments)};
  for (char **variable = environ; variable && *variable; ++variable)
    request.environment.emplace_back(*variable);
  llvm::SmallString<128> directory;
  (void)llvm::sys::fs::current_path(directory);
  request.directory = directory.str();
  request.fileMask = llvm::sys::fs::getUmask();
  return request;
}

Outcome Outcome::fromWaitStatus(int status) {
  return WIFSIGNALED(status) ? Outcome{128 + WTERMSIG(status), WTERMSIG(status)}
                             : Outcome{WEXITSTATUS(status)};
}

bool Channel::send(std::string_view bytes, std::span<const int> files) {
  iovec data{const_cast<char *>(bytes.data()), bytes.size()};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(maxFiles * sizeof(int))>
      control{};
  msghdr message{.msg_iov = &data, .msg_iovlen = 1};
  if (!files.empty()) {
    message.msg_control = control.data();
    message.msg_controllen = CMSG_SPACE(files.size_bytes());
    cmsghdr *header = CMSG_FIRSTHDR(&message);
    *header = {CMSG_LEN(files.size_bytes()), SOL_SOCKET, SCM_RIGHTS};
    std::memcpy(CMSG_DATA(header), files.data(), files.size_bytes());
  }
  return RetryAfterSignal(-1, sendmsg, get(), &message, MSG_NOSIGNAL) >= 0;
}

std::optional<Channel::Message> Channel::receive() {
  ssize_t size =
      RetryAfterSignal(-1, recv, get(), nullptr, 0, MSG_PEEK | MSG_TRUNC);
  if (size <= 0)
    return std::nullopt;
  Message received{std::string(size, '\0')};
  iovec data{received.bytes.data(), received.bytes.size()};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(maxFiles * sizeof(int))>
      control{};
  msghdr message{.msg_iov = &data,
                 .msg_iovlen = 1,
                 .msg_control = control.data(),
                 .msg_controllen = control.size()};
  if (RetryAfterSignal(-1, recvmsg, get(), &message, MSG_CMSG_CLOEXEC) != size)
    return std::nullopt;
  if (cmsghdr *header = CMSG_FIRSTHDR(&message);
      header && header->cmsg_type == SCM_RIGHTS)
    for (int file : std::span(reinterpret_cast<int *>(CMSG_DATA(header)),
                              (header->cmsg_len - CMSG_LEN(0)) / sizeof(int)))
      received.files.emplace_back(file);
  return received;
}

bool Channel::isReady(int timeout) const {
  pollfd wanted{get(), POLLIN};
  return RetryAfterSignal(-1, poll, &wanted, 1, timeout) > 0;
}

namespace gpurunner {
GPURUNNER_MEMBERS(Request, arguments, environment, directory, fileMask, isLast)
GPURUNNER_MEMBERS(Outcome, status, signal, isLast, isUnsupported)
} // namespace gpurunner

std::string gpurunner::encode(const Request &request) {
  return serialize(request);
}

std::string gpurunner::encode(const Outcome &outcome) {
  return serialize(outcome);
}

std::optional<Request> gpurunner::decodeRequest(std::string_view bytes) {
  return deserialize<Request>(bytes);
}

std::optional<Outcome> gpurunner::decodeOutcome(std::string_view bytes) {
  return deserialize<Outcome>(bytes);
}

bool gpurunner::isStartupVariable(std::string_view variable) {
  return std::ranges::any_of(
      std::array{"CUDA_", "NVIDIA_", "HIP_", "HSA_", "ROCR_", "ROCM_", "AMD_",
                 "GPU_", "VK_", "LD_", "GLIBC_", "MALLOC_"},
      [&](const char *prefix) { return variable.starts_with(prefix); });
}
