// Analyses of the host code that run before the device code is split off.

#ifndef GPURUNNER_COMPILER_LAUNCHANALYSIS_H
#define GPURUNNER_COMPILER_LAUNCHANALYSIS_H

#include "Options/Options.h"
#include "contracts/Abi.h"

#include "mlir/IR/BuiltinOps.h"

namespace gpurunner {

/// A launch, as far as its sizes are constants.
struct KnownLaunch {
  std::string module;
  std::string kernel;
  SiteId site;
  /// Sizes that are not constants have values that pass every check.
  LaunchShape shape;
  bool isBlockKnown;
};

std::vector<KnownLaunch> findLaunches(mlir::ModuleOp module);

DeviceUse findDeviceUse(mlir::ModuleOp module, llvm::StringRef entry);

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_LAUNCHANALYSIS_H
