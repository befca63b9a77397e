// Source locations as integers ("sites"). After parsing, each op's location
// becomes an index into a table of sites, encoded as a line number. It survives
// lowering like any location, and reaches LLVM IR as a debug line.

#ifndef GPURUNNER_IR_SITES_H
#define GPURUNNER_IR_SITES_H

#include "contracts/Status.h"

#include "mlir/IR/Diagnostics.h"

namespace gpurunner {

/// 0 if `location` holds no site.
SiteId getSiteId(mlir::Location location);
mlir::Location getSiteLocation(mlir::MLIRContext *context, SiteId id);

/// Gives each op in `root` a new site, from `describe`, and returns their
/// table. `root` gets id 1.
std::vector<Site>
numberSites(mlir::Operation *root,
            llvm::function_ref<Site(mlir::Operation *)> describe);

/// Starts an error that says that the device lacks something, which leads to
/// ExitStatus::Unavailable.
mlir::InFlightDiagnostic emitUnsupported(mlir::Location location);

/// A scoped handler that records a context's diagnostics as plain data.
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
