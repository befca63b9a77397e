// `--resident`: workers that outlive the command which started them.
//
// The handshake gives at-most-once execution. A client sends its request only
// after the supervisor's greeting, and runs the program itself only if it was
// not greeted, could not send, or was declined.

#ifndef GPURUNNER_TOOLS_WORKER_RESIDENT_H
#define GPURUNNER_TOOLS_WORKER_RESIDENT_H

#include "Tools/Worker/Channel.h"

namespace gpurunner::resident {

inline constexpr const char *subcommand = "internal-supervisor";

/// Control messages. A supervisor of any build understands the last two, and
/// answers them with a line of text.
inline constexpr std::string_view greeting = "hello",
                                  declined = "run it yourself";
inline constexpr std::string_view askStatus = "status", askStop = "stop";

/// Runs a command line with this process's standard files. Returns nothing if
/// it has not been run.
std::optional<Outcome> forwardRequest(const Request &request);

/// Sends one of the questions to each of this user's supervisors.
Result<std::vector<std::string>> askAll(std::string_view question);

/// The supervisor. It is passed its listening socket, and a lock to hold.
[[noreturn]] void supervise();

/// Whether the other end of `socket` is a process of this user's.
bool isOwnPeer(int socket);

} // namespace gpurunner::resident

#endif // GPURUNNER_TOOLS_WORKER_RESIDENT_H
