// Chooses a device, and starts its driver on a thread of its own: that takes
// ten times as long as compiling a small program.

#ifndef GPURUNNER_JIT_DEVICESTART_H
#define GPURUNNER_JIT_DEVICESTART_H

#include "Pipeline/Build.h"

#include <latch>
#include <thread>

namespace gpurunner {

/// What `--device` and `--target` ask for.
struct DeviceChoice {
  /// Takes "auto", "NAME" or "NAME:N", and a target that may be empty.
  static Result<DeviceChoice> parse(const std::string &device,
                                    const std::string &target);

  /// Null for "auto".
  const DriverEntry *driver = nullptr;
  int ordinal = 0;
  std::optional<Target> target;
  std::string rocmPath;
};

/// A driver that has started, and the device of it that was chosen.
struct ChosenDevice {
  std::unique_ptr<Driver> driver;
  int ordinal = 0;
  Platform platform;
  /// For the user, if the choice of the device may surprise.
  std::string note;
};

Result<ChosenDevice> chooseDevice(const DeviceChoice &choice,
                                  DriverOptions options);

/// Holds devices open between the runs of a worker. Each run opens its own,
/// which is then quick, and shares nothing with the others but the driver's
/// context.
class DeviceKeeper {
public:
  void keep(const ChosenDevice &chosen, const DeviceChoice &choice);

private:
  struct Kept {
    std::unique_ptr<Driver> driver;
    std::unique_ptr<Device> device;
  };
  std::map<std::pair<DeviceKind, int>, Kept> devices;
};

class DeviceStart {
public:
  /// No other thread may be reading the environment.
  DeviceStart(DeviceChoice choice, DeviceUse use, DriverOptions options);

  /// The first is ready well before the second.
  Result<ChosenDevice *> waitForDriver();
  Result<Device *> waitForDevice();

private:
  std::optional<Result<ChosenDevice>> chosen;
  std::optional<Result<std::unique_ptr<Device>>> opened;
  std::latch isChosen{1}, isOpened{1};
  std::jthread thread;
};

} // namespace gpurunner

#endif // GPURUNNER_JIT_DEVICESTART_H
