// The backend registry. A new kind of device adds one entry here.

#include "Compiler/Backends.h"
#include "Backends/AMDGPU/AMDGPUBackend.h"
#include "Backends/CPU/CPUBackend.h"
#include "Backends/NVPTX/NVPTXBackend.h"
#include "Backends/SPIRV/SPIRVBackend.h"

using namespace gpurunner;

std::span<const BackendInfo> gpurunner::getBackends() {
  static const BackendInfo backends[] = {getNVPTXBackend(), getAMDGPUBackend(),
                                         getSPIRVBackend(), getCPUBackend()};
  return backends;
}

const BackendInfo &gpurunner::getBackend(DeviceKind kind) {
  return *std::ranges::find(getBackends(), kind, &BackendInfo::kind);
}

std::unique_ptr<Backend>
gpurunner::createBackend(const Platform &platform,
                         const KernelOptions &options) {
  return getBackend(platform.kind).create(platform.target, options);
}
