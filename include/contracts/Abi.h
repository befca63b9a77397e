// The types that generated host code passes to the runtime.

#ifndef GPURUNNER_CONTRACTS_ABI_H
#define GPURUNNER_CONTRACTS_ABI_H

#include "contracts/Diagnostic.h"
#include "contracts/Target.h"

#include <span>

namespace gpurunner {

/// Identifies a stream. Tokens are never reused, so they stay valid forever.
using Token = int64_t;

/// The token of a synchronous op.
inline constexpr Token noToken = 0;

/// The start of MLIR's descriptor of a ranked memref. The sizes follow, and
/// then the strides.
struct MemRefHeader {
  char *allocated;
  char *aligned;
  int64_t offset;
};

/// A memref that an op uses.
struct Buffer {
  MemRefHeader *header;
  int64_t rank;
  int64_t elementBytes;
  /// Whether the op may write to it.
  int64_t isWritten;

  char *data() const { return header->aligned + header->offset * elementBytes; }
  std::span<const int64_t> sizes() const {
    return {reinterpret_cast<const int64_t *>(header + 1), size_t(rank)};
  }
  std::span<const int64_t> strides() const {
    return {sizes().data() + rank, size_t(rank)};
  }
};

struct LaunchShape {
  Dim3 grid{1, 1, 1};
  Dim3 block{1, 1, 1};
  /// Zeros if the launch names no cluster.
  Dim3 cluster{};
  int64_t dynamicWorkgroupBytes = 0;

  bool hasCluster() const { return cluster != Dim3{}; }
};

} // namespace gpurunner

#endif // GPURUNNER_CONTRACTS_ABI_H
