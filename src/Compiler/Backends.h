// Looks up and creates the backend for a kind of device.

#ifndef GPURUNNER_COMPILER_BACKENDS_H
#define GPURUNNER_COMPILER_BACKENDS_H

#include "Backends/Common/Backend.h"

namespace gpurunner {

/// The first is the default where there is no device to ask.
std::span<const BackendInfo> getBackends();
const BackendInfo &getBackend(DeviceKind kind);

std::unique_ptr<Backend> createBackend(const Platform &platform,
                                       const KernelOptions &options);

} // namespace gpurunner

#endif // GPURUNNER_COMPILER_BACKENDS_H
