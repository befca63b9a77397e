// A posix_spawn wrapper. llvm::sys::ExecuteNoWait can neither pass descriptors
// nor set a process group.

#include "Support/Spawn.h"
#include "Support/Descriptor.h"

#include <csignal>
#include <fcntl.h>
#include <spawn.h>

using namespace gpurunner;

static std::vector<char *> pointTo(std::span<const std::string> strings) {
  std::vector<char *> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string &string : strings)
    pointers.push_back(const_cast<char *>(string.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

llvm::ErrorOr<pid_t> gpurunner::spawn(const std::string &path,
                                      std::span<const std::string> arguments,
                                      const SpawnOptions &options) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  // Duplicate the sources above the target range, so that no dup2 clobbers one.
  std::vector<Descriptor> copies;
  int next = 0;
  for (int file : options.files) {
    if (file == noFile) {
      posix_spawn_file_actions_addopen(&actions, next++, "/dev/null", O_RDWR,
                                       0);
      continue;
    }
    copies.emplace_back(fcntl(file, F_DUPFD_CLOEXEC, options.files.size()));
    posix_spawn_file_actions_adddup2(&actions, copies.back().get(), next++);
  }
  posix_spawn_file_actions_addclosefrom_np(&actions, next);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t all, none;
  sigfillset(&all);
  sigemptyset(&none);
  posix_spawnattr_setsigdefault(&attributes, &all);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setpgroup(&attributes, options.group.value_or(newGroup));
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK |
                               (options.group ? POSIX_SPAWN_SETPGROUP : 0));

  pid_t process = 0;
  int error = posix_spawn(
      &process, path.c_str(), &actions, &attributes, pointTo(arguments).data(),
      options.environment ? pointTo(*options.environment).data() : environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error)
    return std::error_code(error, std::generic_category());
  return process;
}
