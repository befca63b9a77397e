// Chooses a device, and starts its driver on a thread of its own: that takes
// ten times as long as compiling a small program.

#ifndef GPURUNNER_JIT_DEVICESTART_H
#define GPURUNNER_JIT_DEVICESTART_H

#include "Target/Platform.h"
#include "loader/Drivers.h"

#include <latch>
#include <thread>

namespace gpurunner {

/// What `--device`, `--target` and `--rocm-path` ask for.
struct DeviceChoice : DeviceName {
  /// `target` may be empty.
  static Result<DeviceChoice> parse(const std::string &device,
                                    const std::string &target,
                                    const std::string &rocmPath);

  std::optional<Target> target;
  std::string rocmPath;
};

/// A device, and what to compile for it.
struct ChosenDevice : FoundDevice {
  Platform platform;
  /// A note to print if the choice fell back to the CPU.
  std::string note;
};

/// `cache`, if there is one, outlives the driver.
Result<ChosenDevice> chooseDevice(const DeviceChoice &choice,
                                  BlobCache *cache = nullptr);

/// Keeps the drivers' contexts alive between the runs of a worker. Each run
/// opens its own device, which is then quick.
class WarmDevices {
public:
  void retain(const ChosenDevice &chosen, const DeviceChoice &choice);

private:
  struct Open {
    std::shared_ptr<Driver> driver;
    std::unique_ptr<Device> device;
  };
  std::map<std::pair<DeviceKind, int>, Open> devices;
};

class DeviceStart {
public:
  /// Unless `use` is None, this sets environment variables for the driver, so
  /// no other thread may be reading the environment.
  DeviceStart(DeviceChoice choice, DeviceUse use, BlobCache *cache = nullptr);

  /// The driver is ready well before the device. Call takeDevice() at most
  /// once.
  Result<ChosenDevice *> waitForDriver();
  Result<std::unique_ptr<Device>> takeDevice();

private:
  std::optional<Result<ChosenDevice>> chosen;
  std::optional<Result<std::unique_ptr<Device>>> opened;
  std::latch isChosen{1}, isOpened{1};
  std::jthread thread;
};

} // namespace gpurunner

#endif // GPURUNNER_JIT_DEVICESTART_H
