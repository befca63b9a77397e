// The type of an argument or a result of an entry point, as plain data.

#ifndef GPURUNNER_CONTRACTS_VALUETYPE_H
#define GPURUNNER_CONTRACTS_VALUETYPE_H

#include <cstdint>
#include <string>
#include <vector>

namespace gpurunner {

/// A number, or a ranked memref of numbers.
struct ValueType {
  /// A size, a stride or an offset that the type leaves open. It is MLIR's.
  static constexpr int64_t dynamic = INT64_MIN;

  /// As MLIR spells it: "i1", "ui8", "index", "bf16" or "complex<f32>".
  std::string element;
  bool isMemRef = false;
  std::vector<int64_t> shape;
  /// In elements, and empty for the default layout.
  std::vector<int64_t> strides;
  int64_t offset = 0;
};

} // namespace gpurunner

#endif // GPURUNNER_CONTRACTS_VALUETYPE_H
