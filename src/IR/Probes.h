// The probes of `--print-line`. Until the kernels are outlined, it is open
// whether the host or a device will run one, so each is a `gpu.printf` with an
// attribute, which upstream's passes carry along.

#ifndef GPURUNNER_IR_PROBES_H
#define GPURUNNER_IR_PROBES_H

#include "IR/NamedValue.h"
#include "Options/Options.h"
#include "contracts/Status.h"

#include "mlir/IR/BuiltinOps.h"

namespace gpurunner {

/// Holds a ValueProbe, as its line, its block and its thread.
inline constexpr llvm::StringLiteral probeAttrName = "gpurunner.probe";

inline bool isProbe(mlir::Operation *op) { return op->hasAttr(probeAttrName); }

/// Prints those of `values` that are defined on the line of `probe`, each time
/// that they are. `sites` is the table that locations refer to.
Status insertProbe(mlir::ModuleOp module, const ValueProbe &probe,
                   llvm::ArrayRef<NamedValue> values,
                   llvm::ArrayRef<Site> sites);

} // namespace gpurunner

#endif // GPURUNNER_IR_PROBES_H
