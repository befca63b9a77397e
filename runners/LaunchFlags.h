// The options that launch a bare kernel.

#ifndef GPURUNNER_RUNNERS_LAUNCHFLAGS_H
#define GPURUNNER_RUNNERS_LAUNCHFLAGS_H

#include "Options/Options.h"
#include "contracts/Status.h"

#include <CLI/CLI.hpp>

namespace gpurunner {

struct LaunchFlags {
  void addTo(CLI::App &command);
  Result<BareLaunch> get() const;

  std::string kernel, grid, block, cluster, dynamicBytes;
};

} // namespace gpurunner

#endif // GPURUNNER_RUNNERS_LAUNCHFLAGS_H
