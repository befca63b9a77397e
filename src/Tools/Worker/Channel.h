// Messages between clients, supervisors and workers, with open files attached.

#ifndef GPURUNNER_TOOLS_WORKER_CHANNEL_H
#define GPURUNNER_TOOLS_WORKER_CHANNEL_H

#include "Support/Descriptor.h"
#include "contracts/Status.h"

#include <array>
#include <optional>
#include <span>

namespace gpurunner {

/// A command line, and what a process would inherit along with it.
struct Request {
  /// Captures this process's environment, working directory and umask.
  static Request inherit(std::vector<std::string> arguments);

  std::vector<std::string> arguments;
  std::vector<std::string> environment;
  std::string directory;
  uint32_t fileMask = 0;
  /// Run in a fresh worker, which exits afterwards.
  bool isLast = false;
};

/// How a request ended.
struct Outcome {
  static Outcome fromWaitStatus(int status);

  int32_t status = 0;
  /// If not 0, this signal killed the worker.
  int32_t signal = 0;
  /// The worker is about to exit.
  bool isLast = false;
  /// The machine or its device cannot run the program. The status cannot convey
  /// this, since a program may exit with any.
  bool isUnsupported = false;
};

/// Standard input, output and error.
using StandardFiles = std::array<int, 3>;

/// One end of a SOCK_SEQPACKET socket. Requests and outcomes need both ends to
/// be the same build.
class Channel {
public:
  struct Message {
    std::string bytes;
    std::vector<Descriptor> files;
  };

  explicit Channel(Descriptor socket = Descriptor())
      : socket(std::move(socket)) {}

  /// Returns false only if nothing was delivered.
  bool send(std::string_view bytes, std::span<const int> files = {});
  /// Nothing once the other end has closed.
  std::optional<Message> receive();
  /// Whether receive() would return at once, within so many milliseconds.
  bool isReady(int timeout) const;

  int get() const { return socket.get(); }

private:
  Descriptor socket;
};

std::string encode(const Request &request);
std::string encode(const Outcome &outcome);
std::optional<Request> decodeRequest(std::string_view bytes);
std::optional<Outcome> decodeOutcome(std::string_view bytes);

/// Whether a driver or the loader reads this `NAME=VALUE` only as it starts, so
/// that a worker cannot take on another value.
bool isStartupVariable(std::string_view variable);

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_WORKER_CHANNEL_H
