// Converts between locations and sites.

#include "IR/Sites.h"
#include "IR/LLVMSites.h"

#include "mlir/IR/BuiltinAttributes.h"
#include "mlir/IR/Operation.h"

using namespace mlir;
using namespace gpurunner;

SiteId gpurunner::getSiteId(Location location) {
  auto position = location->findInstanceOf<FileLineColLoc>();
  return position && position.getFilename() == siteFile ? position.getLine()
                                                        : 0;
}

Location gpurunner::getSiteLocation(MLIRContext *context, SiteId id) {
  return FileLineColLoc::get(context, siteFile, id, 0);
}

std::vector<Site>
gpurunner::numberSites(Operation *root,
                       function_ref<Site(Operation *)> describe) {
  std::vector<Site> sites(1);
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    Site site = describe(op);
    if (!site.isKnown() && op != root)
      site = sites[getSiteId(op->getParentOp()->getLoc())];
    op->setLoc(getSiteLocation(op->getContext(), sites.size()));
    sites.push_back(std::move(site));
    for (Region &region : op->getRegions())
      for (Block &block : region)
        for (BlockArgument argument : block.getArguments())
          argument.setLoc(op->getLoc());
  });
  return sites;
}

InFlightDiagnostic gpurunner::emitUnsupported(Location location) {
  InFlightDiagnostic error = emitError(location);
  error.getUnderlyingDiagnostic()->getMetadata().emplace_back("unsupported");
  return error;
}

DiagnosticCollector::DiagnosticCollector(MLIRContext *context,
                                         const std::vector<Site> &sites,
                                         std::vector<Diagnostic> &warnings)
    : sites(sites), warnings(warnings),
      handler(context, [this](mlir::Diagnostic &found) { handle(found); }) {}

Site DiagnosticCollector::resolve(Location location) const {
  if (SiteId id = getSiteId(location))
    return id < sites.size() ? sites[id] : Site();
  // The parser's own diagnostics come before there are any sites.
  auto position = location->findInstanceOf<FileLineColLoc>();
  return position ? Site{position.getLine(), position.getColumn()} : Site();
}

void DiagnosticCollector::handle(mlir::Diagnostic &diagnostic) {
  Site site = resolve(diagnostic.getLocation());
  if (diagnostic.getSeverity() == DiagnosticSeverity::Warning)
    warnings.push_back({Severity::Warning, site, diagnostic.str()});
  // A remark that has no place is about the machine. Others are upstream's.
  if (diagnostic.getSeverity() == DiagnosticSeverity::Remark &&
      isa<UnknownLoc>(diagnostic.getLocation()))
    warnings.push_back(
        {Severity::Note, {}, diagnostic.str(), /*isAboutSource=*/false});
  if (diagnostic.getSeverity() != DiagnosticSeverity::Error || firstError)
    return;
  firstError.emplace(diagnostic.getMetadata().empty() ? ExitStatus::Rejected
                                                      : ExitStatus::Unavailable,
                     diagnostic.str(), site);
  for (mlir::Diagnostic &note : diagnostic.getNotes())
    firstError->note(note.str(), resolve(note.getLocation()));
}

Status DiagnosticCollector::check(LogicalResult result) {
  if (firstError)
    return *firstError;
  if (failed(result))
    return Failure(ExitStatus::Rejected,
                   "internal error: a pass failed and gave no reason");
  return {};
}
