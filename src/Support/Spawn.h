// Starts a process with the files that it is given, and no others.

#ifndef GPURUNNER_SUPPORT_SPAWN_H
#define GPURUNNER_SUPPORT_SPAWN_H

#include "llvm/Support/ErrorOr.h"

#include <optional>
#include <span>
#include <string>
#include <unistd.h>
#include <vector>

namespace gpurunner {

/// In SpawnOptions::files, opens /dev/null.
inline constexpr int noFile = -1;
/// Makes a new process the leader of a group of its own.
inline constexpr pid_t newGroup = 0;

struct SpawnOptions {
  /// Its descriptors, from 0 on.
  std::vector<int> files;
  /// By default, that of this process.
  const std::vector<std::string> *environment = nullptr;
  /// By default, that of this process.
  std::optional<pid_t> group;
};

/// The new process ignores and blocks no signal, whatever this one does.
llvm::ErrorOr<pid_t> spawn(const std::string &path,
                           std::span<const std::string> arguments,
                           const SpawnOptions &options);

} // namespace gpurunner

#endif // GPURUNNER_SUPPORT_SPAWN_H
