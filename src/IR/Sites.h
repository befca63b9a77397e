// Sites are numbers. After parsing, each op's location is only the number of
// its entry in a table, in the place of a line. It survives lowering as any
// location does, and arrives in LLVM IR as a line of the debug information.

#ifndef GPURUNNER_IR_SITES_H
#define GPURUNNER_IR_SITES_H

#include "contracts/Status.h"

#include "mlir/IR/Diagnostics.h"

namespace gpurunner {

/// 0 if `location` holds no site.
SiteId getSiteId(mlir::Location location);
mlir::Location getSiteLocation(mlir::MLIRContext *context, SiteId id);

/// Gives each op in `root` a site of its own, as `describe` has it, in a new
/// table. `root` gets number 1.
std::vector<Site>
numberSites(mlir::Operation *root,
            llvm::function_ref<Site(mlir::Operation *)> describe);

/// Starts an error that says that the device lacks something, which leads to
/// ExitStatus::Unavailable.
mlir::InFlightDiagnostic emitUnsupported(mlir::Location location);

/// While it lives, turns a context's diagnostics into plain data.
class DiagnosticCollector {
public:
  /// `sites` is the table that locations refer to.
  DiagnosticCollector(mlir::MLIRContext *context,
                      const std::vector<Site> &sites,
                      std::vector<Diagnostic> &warnings);

  /// The first error, if there was one or `result` says so.
  Status check(mlir::LogicalResult result);

private:
  void handle(mlir::Diagnostic &diagnostic);
  Site resolve(mlir::Location location) const;

  const std::vector<Site> &sites;
  std::vector<Diagnostic> &warnings;
  std::optional<Failure> firstError;
  mlir::ScopedDiagnosticHandler handler;
};

} // namespace gpurunner

#endif // GPURUNNER_IR_SITES_H
