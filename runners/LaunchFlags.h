// The options that launch a bare kernel.

#ifndef GPURUNNER_RUNNERS_LAUNCHFLAGS_H
#define GPURUNNER_RUNNERS_LAUNCHFLAGS_H

#include "Options/Options.h"
#include "contracts/Status.h"

#include "llvm/ADT/StringRef.h"

#include <CLI/CLI.hpp>

namespace gpurunner {

struct LaunchFlags {
  void addTo(CLI::App &command);
  Result<BareLaunch> get() const;

  std::string kernel, grid, block, cluster, dynamicBytes;
};

/// Parses the `LINE[:block=X,Y,Z][:thread=X,Y,Z]` of `--print-line`.
Result<ValueProbe> parseProbe(llvm::StringRef text);

} // namespace gpurunner

#endif // GPURUNNER_RUNNERS_LAUNCHFLAGS_H
