// Starts the CUDA driver, and describes its GPUs.

#include "cuda/CudaDriver.h"
#include "cuda/CudaDevice.h"

#include <algorithm>
#include <atomic>
#include <charconv>
#include <cstdlib>
#include <fstream>

using namespace gpurunner;
using namespace gpurunner::cuda;

namespace {
class CudaDriver : public Driver {
public:
  CudaDriver(std::unique_ptr<Api> api, int count, int version,
             const DriverOptions &options)
      : api(std::move(api)), count(count), version(version),
        cache(options.cache), loadObject(options.loadObject) {}

  int countDevices() const override { return count; }
  Result<DeviceDescription> describe(int ordinal) override;
  Result<std::unique_ptr<Device>> open(int ordinal) override;
  Result<std::unique_ptr<SavedDevice>> saveCurrentDevice() override;
  bool noteKernelFault(Failure &fault, const std::string &summary) override;

private:
  std::unique_ptr<Api> api;
  int count;
  /// The CUDA version, such as 13000 for 13.0.
  int version;
  BlobCache *cache;
  ObjectLoader loadObject;
};
} // namespace

/// The first fault of a kernel in this process. No reset helps: the driver
/// repeats a fault until the process ends, and nothing stops a kernel that
/// hangs.
static std::atomic<const std::string *> stickyFault = nullptr;

bool CudaDriver::noteKernelFault(Failure &fault, const std::string &summary) {
  fault.note(
      "CUDA cannot be used again in this process, so later calls fail too");
  auto kept = std::make_unique<std::string>(summary);
  if (const std::string *none = nullptr;
      stickyFault.compare_exchange_strong(none, kept.get()))
    (void)kept.release();
  return true;
}

Result<std::unique_ptr<SavedDevice>> CudaDriver::saveCurrentDevice() {
  if (const std::string *fault = stickyFault)
    return Failure(ExitStatus::Failed,
                   "CUDA cannot be used again in this process, since an "
                   "earlier kernel failed")
        .note("that was " + *fault);
  return saveContext(*api);
}

Result<DeviceDescription> CudaDriver::describe(int ordinal) {
  int device = 0;
  std::array<char, 256> name{};
  size_t memoryBytes = 0;
  GPURUNNER_TRY(api->call(&Api::deviceGet, &device, ordinal));
  GPURUNNER_TRY(
      api->call(&Api::deviceGetName, name.data(), name.size() - 1, device));
  GPURUNNER_TRY(api->call(&Api::deviceTotalMem, &memoryBytes, device));

  Target target{DeviceKind::Cuda};
  Limits &limits = target.limits;
  Chip &chip = target.chip.emplace(Chip{name.data()});
  int64_t major = 0, minor = 0, memoryKHz = 0, busBits = 0, cacheBytes = 0;
  int64_t computeMode = 0;
  GPURUNNER_TRY(api->readAttributes(
      device, {{deviceCapabilityMajor, &major},
               {deviceCapabilityMinor, &minor},
               {deviceWarpSize, &target.subgroupSize},
               {deviceMaxThreadsPerBlock, &limits.threadsPerBlock},
               {deviceMaxBlockX, &limits.block[0]},
               {deviceMaxBlockY, &limits.block[1]},
               {deviceMaxBlockZ, &limits.block[2]},
               {deviceMaxGridX, &limits.grid[0]},
               {deviceMaxGridY, &limits.grid[1]},
               {deviceMaxGridZ, &limits.grid[2]},
               {deviceMaxSharedOptIn, &limits.workgroupBytes},
               {deviceCores, &chip.cores},
               {deviceMemoryKHz, &memoryKHz},
               {deviceBusBits, &busBits},
               {deviceCacheBytes, &cacheBytes},
               {deviceComputeMode, &computeMode}}));
  target.arch = concat("sm_", major, minor);
  target.setExtra("cuda", version);
  // Data moves on both edges of the clock.
  chip.bytesPerSecond = memoryKHz * 1000 * 2 * busBits / 8;
  return DeviceDescription{.name = name.data(),
                           .memoryBytes = memoryBytes,
                           .target = std::move(target),
                           .cacheBytes = uint64_t(cacheBytes),
                           .isExclusive = computeMode != 0};
}

/// Tells apart the releases of a driver that support one CUDA version.
static std::string readDriverRelease() {
  std::string release;
  std::getline(std::ifstream("/sys/module/nvidia/version"), release);
  return release;
}

Result<std::unique_ptr<Device>> CudaDriver::open(int ordinal) {
  GPURUNNER_LET(description, describe(ordinal));
  int device = 0;
  GPURUNNER_TRY(api->call(&Api::deviceGet, &device, ordinal));
  return openDevice(
      *api, device,
      {cache,
       concat(description.target.arch, " ", version, " ", readDriverRelease()),
       loadObject, /*canSplit=*/version >= 13000});
}

static void tuneEnvironment(DeviceUse use) {
  // Each hardware queue adds to the start of a context, and one stream needs
  // one. With several, a kernel of the driver's own must not be loaded lazily,
  // which waits for running kernels. The user's settings stand.
  if (use == DeviceUse::OneStream)
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", /*overwrite=*/0);
  else if (use == DeviceUse::SeveralStreams)
    setenv("CUDA_MODULE_LOADING", "EAGER", /*overwrite=*/0);
}

static Result<std::unique_ptr<Driver>> start(const DriverOptions &options) {
  GPURUNNER_LET(api, Api::load());
  GPURUNNER_LET(count, api->start({errorNoDevice, errorStubLibrary}));
  if (count == 0)
    return Failure(ExitStatus::Unavailable, "the CUDA driver finds no GPU");
  int version = 0;
  GPURUNNER_TRY(api->call(&Api::driverGetVersion, &version));
  return std::make_unique<CudaDriver>(std::move(api), count, version, options);
}

namespace {
/// Such as sm_90a.
struct Capability {
  explicit Capability(std::string_view arch) {
    arch.remove_prefix(std::min<size_t>(arch.size(), 3));
    const char *end = std::from_chars(arch.begin(), arch.end(), version).ptr;
    suffix = end == arch.end() ? '\0' : *end;
  }

  int version = 0;
  char suffix;
};
} // namespace

/// Machine code is better than PTX, and newer is better than older.
static int rank(const Variant &variant, const Target &device) {
  Capability own(variant.arch), gpu(device.arch);
  bool isSameFamily = own.version / 10 == gpu.version / 10;
  if (own.version > gpu.version ||
      (own.suffix == 'a' && own.version != gpu.version) ||
      (own.suffix == 'f' && !isSameFamily))
    return 0;
  auto all = [&](auto isWanted) {
    return std::ranges::all_of(variant.images, isWanted, &DeviceImage::format);
  };
  constexpr int forBinary = 1 << 16;
  int newness = 2 * own.version + bool(own.suffix);
  if (isSameFamily &&
      all([](ImageFormat one) { return one != ImageFormat::Ptx; }))
    return forBinary + newness;
  bool hasPtx = all([](ImageFormat one) {
    return one == ImageFormat::Ptx || one == ImageFormat::Fatbin;
  });
  return hasPtx ? newness : 0;
}

DriverEntry cuda::getDriverEntry() {
  return {DeviceKind::Cuda, "cuda", /*isAutomatic=*/true,
          tuneEnvironment,  start,  rank,
          /*dlpackType=*/2};
}
