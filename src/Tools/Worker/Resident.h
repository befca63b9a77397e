// `--resident`: workers that outlive the command which started them.
//
// A supervisor greets each client, and only then does the client send its
// request. So a client that was not greeted, or could not send, or was
// declined, knows that its program has not run, and in no other case does it
// run it itself.

#ifndef GPURUNNER_TOOLS_WORKER_RESIDENT_H
#define GPURUNNER_TOOLS_WORKER_RESIDENT_H

#include "Tools/Worker/Channel.h"

namespace gpurunner::resident {

inline constexpr const char *subcommand = "internal-supervisor";

/// The messages beside requests and outcomes. A supervisor of any build knows
/// the last two, and answers them with a line of text.
inline constexpr std::string_view greeting = "hello",
                                  declined = "run it yourself";
inline constexpr std::string_view askStatus = "status", askStop = "stop";

/// Runs a command line with this process's standard files. Returns nothing if
/// it has not been run.
std::optional<Outcome> handOver(const Request &request);

/// Sends one of the questions to each of this user's supervisors.
Result<std::vector<std::string>> askAll(std::string_view question);

/// The supervisor. It is passed its listening socket, and a lock to hold.
[[noreturn]] void supervise();

/// Whether the other end of `socket` is a process of this user's.
bool isOwnPeer(int socket);

} // namespace gpurunner::resident

#endif // GPURUNNER_TOOLS_WORKER_RESIDENT_H
