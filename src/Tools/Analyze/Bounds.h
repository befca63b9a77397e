// The limits of `analyze --max`.

#ifndef GPURUNNER_TOOLS_ANALYZE_BOUNDS_H
#define GPURUNNER_TOOLS_ANALYZE_BOUNDS_H

#include "Tools/Analyze/Report.h"

namespace gpurunner::analysis {

/// `KIND[@KERNEL|@LINE]=COUNT` bounds a sum, and with `=FACTORx` it bounds each
/// line to a multiple of its ideal.
struct Bound {
  static Result<Bound> parse(llvm::StringRef text);
  /// Fails at the line that is the most to blame.
  Status check(const Report &report) const;

  std::string text;
  Kind kind{};
  /// Empty for the whole program.
  std::string scope;
  double limit = 0;
  bool isFactor = false;
};

} // namespace gpurunner::analysis

#endif // GPURUNNER_TOOLS_ANALYZE_BOUNDS_H
