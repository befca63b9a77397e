// The float formats of at most 8 bits, as tables of their values.

#ifndef GPURUNNER_SUPPORT_SMALLFLOAT_H
#define GPURUNNER_SUPPORT_SMALLFLOAT_H

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace llvm {
struct fltSemantics;
} // namespace llvm

namespace gpurunner {

class SmallFloat {
public:
  /// The format that MLIR spells so, or null.
  static const SmallFloat *find(llvm::StringRef name);

  /// Rounds to the nearest, and ties to even. A value out of range gives NaN,
  /// or zero in a format that has no NaN.
  uint8_t encode(double value) const;

  llvm::StringRef name;
  unsigned bits;
  bool isSigned;
  /// The value of each bit pattern.
  std::vector<double> values;

private:
  SmallFloat(llvm::StringRef name, const llvm::fltSemantics &semantics);

  /// The patterns from 0 to this one are the finite magnitudes, in order.
  uint8_t largest;
  uint8_t nan = 0;
};

} // namespace gpurunner

#endif // GPURUNNER_SUPPORT_SMALLFLOAT_H
