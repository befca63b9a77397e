// A value that a debugger shows by its name in the source. Until code is
// generated, it is passed to a function whose symbol describes it.

#ifndef GPURUNNER_IR_SOURCEVALUE_H
#define GPURUNNER_IR_SOURCEVALUE_H

#include "Options/Options.h"

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace gpurunner {

/// Whether code is compiled to be stepped through, as with `-g -O0`. A listing
/// has lines too, but is to show the code that runs without them.
inline bool isForStepping(const KernelOptions &options) {
  return !options.lineInfoFile.empty() && options.optLevel == 0 &&
         options.use != ImageUse::Listing;
}

struct SourceValue {
  /// The symbol is this, a number that makes it unique, and then print().
  static constexpr llvm::StringLiteral symbolPrefix = "__gpurunner_value_";
  /// The `element` of a pointer, and of an id or a size along three axes.
  static constexpr llvm::StringLiteral pointer = "ptr", dim3 = "dim3";
  /// What every function of a kernel has of those. The names are cuda-gdb's.
  static constexpr llvm::StringLiteral idNames[] = {"threadIdx", "blockIdx",
                                                    "blockDim", "gridDim"};

  /// A line and a column.
  using Position = std::vector<int64_t>;
  static Position locate(const Site &site) { return {site.line, site.column}; }

  std::string print() const;
  /// Fails unless `symbol` is that of a value.
  static std::optional<SourceValue> parse(llvm::StringRef symbol);

  /// An identifier of C.
  std::string name;
  /// As MLIR spells it.
  std::string element;
  /// The shape of a vector of those.
  std::vector<int64_t> lanes;
  /// The shape of a memref of those, with -1 for a dynamic size, and how many
  /// of its last dimensions are contiguous.
  std::optional<std::vector<int64_t>> sizes;
  int64_t numContiguous = 0;
  /// Its place among its function's arguments, counting from 1, or else 0.
  int64_t argument = 0;
  /// The text in which it is visible, which may be none. An empty `from`
  /// stands for its whole function.
  Position from, to;
};

} // namespace gpurunner

#endif // GPURUNNER_IR_SOURCEVALUE_H
