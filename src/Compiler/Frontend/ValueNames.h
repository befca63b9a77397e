// The names that values have in the text, for debuggers.

#ifndef GPURUNNER_COMPILER_FRONTEND_VALUENAMES_H
#define GPURUNNER_COMPILER_FRONTEND_VALUENAMES_H

#include "IR/NamedValue.h"
#include "contracts/Diagnostic.h"

#include "mlir/IR/BuiltinOps.h"

#include <map>

namespace gpurunner {

/// The names of an op's results, and then of the arguments of its blocks.
struct DefinedNames {
  struct Name {
    /// An identifier of C, or empty.
    std::string text;
    Site definition;
  };

  mlir::OperationName op;
  std::vector<Name> names;
};

/// By the site of each op, which unlike a Value survives the input's pipeline.
using ValueNames = std::map<SiteId, DefinedNames>;

ValueNames recordNames(mlir::ModuleOp module,
                       llvm::ArrayRef<NamedValue> values);

/// Marks each value whose op is still as it was parsed; see IR/ValueMarks.h.
/// The labels of blocks get new `sites`.
void markNamedValues(mlir::ModuleOp module, const ValueNames &names,
                     std::vector<Site> &sites);

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_FRONTEND_VALUENAMES_H
