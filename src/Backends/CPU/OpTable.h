// Looks an op up in a table whose rows each stand for a family of names.

#ifndef GPURUNNER_BACKENDS_CPU_OPTABLE_H
#define GPURUNNER_BACKENDS_CPU_OPTABLE_H

#include "contracts/Status.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/Regex.h"

namespace gpurunner::cpu {

/// The first row whose `pattern`, a regular expression, matches the start of
/// `name`. Null if there is none.
template <const auto &table>
auto findRow(llvm::StringRef name) -> decltype(&table[0]) {
  static const auto patterns =
      llvm::map_to_vector<0>(table, [](const auto &row) {
        return llvm::Regex(concat("^(", row.pattern, ")"));
      });
  for (auto [row, pattern] : llvm::zip_equal(table, patterns))
    if (pattern.match(name))
      return &row;
  return nullptr;
}

} // namespace gpurunner::cpu

#endif // GPURUNNER_BACKENDS_CPU_OPTABLE_H
