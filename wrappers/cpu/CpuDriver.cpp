// The host's processor as a device: its memory is the host's, and its modules
// are objects, linked into this process.

#include "cpu/CpuDriver.h"
#include "cpu/CpuQueue.h"
#include "cpu/TensorMap.h"

#include <cstring>
#include <sys/mman.h>
#include <unistd.h>
#include <unordered_map>

using namespace gpurunner;
using namespace gpurunner::cpu;

/// CUDA's allocation alignment. Buffers are also padded by this much, so that a
/// small overrun is as harmless as on a GPU.
static constexpr size_t granule = 256;
static constexpr size_t hugePage = size_t(2) << 20;

/// A server's last cache can be far larger than what one core gets of it.
static uint64_t countCacheBytes() {
  return std::clamp<long>(sysconf(_SC_LEVEL3_CACHE_SIZE), 8 << 20, 32 << 20);
}

namespace {
struct Allocation : Memory {
  using Memory::Memory;
  ~Allocation() override { std::free(address); }
};

class CpuModule : public Module {
public:
  CpuModule(std::shared_ptr<LoadedObject> object, const DeviceImage &image,
            Console &console)
      : object(std::move(object)), image(image), console(console) {}

  Result<std::unique_ptr<Kernel>> load(const KernelInfo &info) override {
    GPURUNNER_LET(entry, object->find(info.symbol));
    auto kernel = std::make_unique<CpuKernel>();
    kernel->name = info.name;
    kernel->symbol = info.symbol;
    kernel->entry = static_cast<const KernelEntry *>(entry);
    kernel->image = &image;
    kernel->object = object.get();
    kernel->code = object->getCode();
    kernel->console = &console;
    return kernel;
  }

private:
  std::shared_ptr<LoadedObject> object;
  const DeviceImage &image;
  Console &console;
};

class CpuDevice : public Device {
public:
  explicit CpuDevice(ObjectLoader loader) : loader(std::move(loader)) {}

  Result<std::unique_ptr<Memory>> allocate(size_t bytes, MemoryKind) override {
    size_t alignment = bytes >= 2 * hugePage ? hugePage : granule;
    void *address = nullptr;
    if (posix_memalign(&address, alignment, bytes + granule) != 0)
      return Failure(ExitStatus::Failed, concat("the device is out of memory: ",
                                                bytes, " bytes are needed"));
    if (alignment == hugePage)
      madvise(address, bytes, MADV_HUGEPAGE);
    return std::make_unique<Allocation>(static_cast<char *>(address));
  }

  Result<std::unique_ptr<Memory>> map(char *host, size_t) override {
    return std::make_unique<Memory>(host);
  }
  bool canReach(const void *) override { return true; }
  bool sharesHostMemory() const override { return true; }

  Status copyNow(char *to, const char *from, size_t bytes) override {
    std::memmove(to, from, bytes);
    return {};
  }

  Result<std::unique_ptr<Queue>> createQueue(QueueKind kind) override {
    return cpu::createQueue(machine, kind);
  }

  Result<std::unique_ptr<Module>> load(const DeviceImage &image,
                                       Console &console) override {
    if (image.format != ImageFormat::Object)
      return Failure(ExitStatus::Unavailable,
                     "the CPU device cannot load code for a GPU; run the file "
                     "as it was before it was lowered");
    std::shared_ptr<LoadedObject> object;
    if (image.isStateless)
      object = stateless[image.bytes].lock();
    if (!object) {
      GPURUNNER_LET(fresh, loader(image.bytes));
      object = std::move(fresh);
      if (image.isStateless)
        stateless[image.bytes] = object;
    }
    return std::make_unique<CpuModule>(std::move(object), image, console);
  }

  void cancel() override { machine.cancel(); }
  void flushMessages() override { machine.postAll(); }

  Status encodeTensorMap(void *encoded, const TensorMapSpec &spec) override {
    return TensorMap::encode(encoded, spec);
  }

private:
  ObjectLoader loader;
  /// By their code, the objects that images with the same code share.
  std::unordered_map<std::string, std::weak_ptr<LoadedObject>> stateless;
  Machine machine;
};

class CpuDriver : public Driver {
public:
  explicit CpuDriver(ObjectLoader loader) : loader(std::move(loader)) {}

  int countDevices() const override { return 1; }

  Result<DeviceDescription> describe(int) override {
    return DeviceDescription{
        concat("this machine's processor, ", Cores::count(), " threads"),
        uint64_t(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE),
        {DeviceKind::Cpu, "cpu"},
        countCacheBytes(),
        /*usesHostCores=*/true};
  }

  Result<std::unique_ptr<Device>> open(int) override {
    return std::make_unique<CpuDevice>(loader);
  }

private:
  ObjectLoader loader;
};
} // namespace

DriverEntry cpu::getDriverEntry() {
  auto start =
      [](const DriverOptions &options) -> Result<std::unique_ptr<Driver>> {
    return std::make_unique<CpuDriver>(options.loadObject);
  };
  return {DeviceKind::Cpu,
          "cpu",
          /*isAutomatic=*/true,
          [](DeviceUse) {},
          start,
          [](const Variant &, const Target &) { return 1; }};
}
