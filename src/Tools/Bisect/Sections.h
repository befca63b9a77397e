// Reads what MLIR's `--mlir-print-ir-*` options write.

#ifndef GPURUNNER_TOOLS_BISECT_SECTIONS_H
#define GPURUNNER_TOOLS_BISECT_SECTIONS_H

#include "contracts/Status.h"

#include "llvm/ADT/StringRef.h"

namespace gpurunner::bisect {

/// An `// -----// IR Dump` line, and the IR that follows it.
struct Section {
  enum class Kind : uint8_t {
    Before,
    After,
    /// After a pass that failed or crashed.
    Failed,
    /// The compiler's own output, which has no such line.
    Output,
  };

  Kind kind = Kind::After;
  /// The pass's name on a command line, or else that of its class.
  std::string pass;
  /// Such as "line 12", or the name of a file.
  std::string place;
  /// The op that the pass ran on, such as "func.func @main".
  std::string anchor;
  /// With its aliases and resources. Empty if it is cut off.
  std::string text;
  /// Whether `text` is a top-level module for sure, or a nested op for sure.
  bool isWhole = false, isNested = false;
  /// The folder of the enclosing op, in a tree of files.
  std::string parent;
  /// For Kind::Failed, the compiler's last error.
  std::string error;
};

/// Leaves out whatever else the compiler printed. Empty if `text` is no dump.
std::vector<Section> readDump(llvm::StringRef text);

/// Reads the files of `--mlir-print-ir-tree-dir`, in an order in which the
/// passes may have run.
Result<std::vector<Section>> readDumpTree(const std::string &folder);

} // namespace gpurunner::bisect

#endif // GPURUNNER_TOOLS_BISECT_SECTIONS_H
