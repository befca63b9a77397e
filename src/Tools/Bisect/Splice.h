// Edits printed IR by its indentation, so that its dialects need not be known.

#ifndef GPURUNNER_TOOLS_BISECT_SPLICE_H
#define GPURUNNER_TOOLS_BISECT_SPLICE_H

#include "contracts/Status.h"

#include "llvm/ADT/StringRef.h"

namespace gpurunner::bisect {

/// Identifies the op that a text starts with, in the custom or the generic
/// form.
struct OpHead {
  explicit OpHead(llvm::StringRef text);
  bool isModule() const { return name == "builtin.module"; }
  bool operator==(const OpHead &) const = default;
  /// Such as "func.func @main".
  std::string str() const;

  llvm::StringRef name;
  /// Empty if it defines none.
  llvm::StringRef symbol;
};

/// Skips the definitions of aliases that `text` starts with.
llvm::StringRef dropAliases(llvm::StringRef text);

/// The lines of the op that `text` starts with, or nothing if it is cut off.
llvm::StringRef takeOp(llvm::StringRef text);

/// Whether the module `op` is more like one within `module` than like `module`.
bool hasNestedModule(llvm::StringRef module, llvm::StringRef op);

/// Puts `op` in the place of the op in `module` with its name and symbol. Fails
/// if there is none, or if several are equally likely. `parent` is the folder
/// that `--mlir-print-ir-tree-dir` gives the enclosing op, or empty.
Status splice(std::string &module, llvm::StringRef op, llvm::StringRef parent);

/// Makes `op` the top-level definition of its symbol in `module`.
void define(std::string &module, llvm::StringRef op);

} // namespace gpurunner::bisect

#endif // GPURUNNER_TOOLS_BISECT_SPLICE_H
