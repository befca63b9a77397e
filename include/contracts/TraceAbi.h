// What an image for the CPU exports for `analyze`, beside a kernel's own entry.

#ifndef GPURUNNER_CONTRACTS_TRACEABI_H
#define GPURUNNER_CONTRACTS_TRACEABI_H

#include "contracts/CpuAbi.h"

namespace gpurunner::cpu {

/// The version of a kernel that calls gpurunnerEmulateTrace().
struct TracedEntry {
  /// Its symbol is that of the KernelEntry, followed by this.
  static constexpr const char *suffix = ".traced";

  KernelEntry entry;
  /// Says what its points stand for. The runtime does not read it.
  const char *table;
  uint64_t tableBytes;
};

} // namespace gpurunner::cpu

#endif // GPURUNNER_CONTRACTS_TRACEABI_H
