// Scoped redirection of standard output to another descriptor.

#ifndef GPURUNNER_SUPPORT_REDIRECTION_H
#define GPURUNNER_SUPPORT_REDIRECTION_H

#include "Support/Descriptor.h"

#include <cstdio>
#include <fcntl.h>

namespace gpurunner {

class Redirection {
public:
  explicit Redirection(int file)
      : saved(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)) {
    sendTo(file);
  }
  ~Redirection() { sendTo(saved.get()); }

private:
  static void sendTo(int file) {
    std::fflush(stdout);
    dup2(file, STDOUT_FILENO);
  }

  Descriptor saved;
};

} // namespace gpurunner

#endif // GPURUNNER_SUPPORT_REDIRECTION_H
