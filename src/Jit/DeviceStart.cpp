// Tries the drivers in the order of their table.

#include "Jit/DeviceStart.h"
#include "Target/Targets.h"

using namespace gpurunner;
using llvm::StringRef;

Result<DeviceChoice> DeviceChoice::parse(const std::string &device,
                                         const std::string &target) {
  DeviceChoice choice;
  if (!target.empty()) {
    GPURUNNER_LET(found, loadTarget(target));
    choice.target = std::move(found);
  }
  if (device == "auto")
    return choice;

  auto [name, ordinal] = StringRef(device).split(':');
  std::string names = "auto";
  for (const DriverEntry &entry : getDrivers()) {
    names += concat(", ", entry.name, "[:N]");
    if (name == entry.name)
      choice.driver = &entry;
  }
  if (!choice.driver ||
      (name != device &&
       (ordinal.getAsInteger(10, choice.ordinal) || choice.ordinal < 0)))
    return Failure(ExitStatus::Rejected,
                   concat("unknown device '", device, "'; use one of ", names));
  return choice;
}

/// The description of a device that `choice` asks for, or what it can run of
/// it.
static Result<Target> chooseTarget(const DeviceChoice &choice,
                                   const Target &live) {
  GPURUNNER_LET(own, completeTarget(live));
  if (!choice.target)
    return own;
  Target wanted = *choice.target;
  GPURUNNER_TRY(adaptTarget(wanted, own));
  return wanted;
}

static Result<ChosenDevice> start(const DriverEntry &entry,
                                  std::unique_ptr<Driver> driver,
                                  const DeviceChoice &choice) {
  if (choice.ordinal >= driver->countDevices())
    return Failure(ExitStatus::Unavailable,
                   concat("there is no device ", entry.name, ":",
                          choice.ordinal, "; this machine has ",
                          driver->countDevices()));
  GPURUNNER_LET(description, driver->describe(choice.ordinal));
  GPURUNNER_LET(target, chooseTarget(choice, description.target));
  return ChosenDevice{
      std::move(driver),
      choice.ordinal,
      {entry.kind, std::move(target),
       choice.target ? Platform::Origin::Option : Platform::Origin::Device}};
}

static const DriverEntry &getDriver(DeviceKind kind) {
  return *std::ranges::find(getDrivers(), kind, &DriverEntry::kind);
}

/// The drivers to try, in order.
static std::vector<DriverEntry> listCandidates(const DeviceChoice &choice) {
  if (choice.driver)
    return {*choice.driver};
  // Another maker's GPU is of no use for the target that was asked for.
  if (choice.target)
    return {getDriver(choice.target->kind), getDriver(DeviceKind::Cpu)};
  return {getDrivers().begin(), getDrivers().end()};
}

Result<ChosenDevice> gpurunner::chooseDevice(const DeviceChoice &choice,
                                             DriverOptions options) {
  options.rocmPath = choice.rocmPath;
  options.isGuess = !choice.driver;
  std::optional<Failure> absence;
  for (const DriverEntry &entry : listCandidates(choice)) {
    Result<std::unique_ptr<Driver>> driver = entry.start(options);
    if (!driver.failed()) {
      GPURUNNER_LET(chosen, start(entry, std::move(*driver), choice));
      if (!choice.driver && entry.kind == DeviceKind::Cpu &&
          (!choice.target || choice.target->kind != DeviceKind::Cpu))
        chosen.note = concat(
            "found no GPU", choice.target ? " for " + choice.target->arch : "",
            ", so kernels run on the CPU; --device cpu hides this note");
      return std::move(chosen);
    }
    // A GPU that is there and fails is no reason to try another.
    if (driver.failure().status != ExitStatus::Unavailable)
      return driver.failure();
    absence = driver.failure();
  }
  return *absence;
}

void DeviceKeeper::keep(const ChosenDevice &chosen,
                        const DeviceChoice &choice) {
  auto [entry, isNew] =
      devices.try_emplace({chosen.platform.kind, chosen.ordinal});
  if (!isNew)
    return;
  // If this fails, the next run is only slower.
  auto driver =
      getDriver(chosen.platform.kind).start({.rocmPath = choice.rocmPath});
  if (driver.failed())
    return;
  if (auto device = (*driver)->open(chosen.ordinal); !device.failed())
    entry->second = {std::move(*driver), std::move(*device)};
}

DeviceStart::DeviceStart(DeviceChoice choice, DeviceUse use,
                         DriverOptions options) {
  for (const DriverEntry &entry : getDrivers())
    if (!choice.driver || choice.driver == &entry)
      entry.tuneEnvironment(use);
  thread = std::jthread(
      [this, choice = std::move(choice), options = std::move(options)] {
        Result<ChosenDevice> &device =
            chosen.emplace(chooseDevice(choice, options));
        isChosen.count_down();
        if (!device.failed())
          opened.emplace(device->driver->open(device->ordinal));
        isOpened.count_down();
      });
}

Result<ChosenDevice *> DeviceStart::waitForDriver() {
  isChosen.wait();
  if (chosen->failed())
    return chosen->failure();
  return &**chosen;
}

Result<Device *> DeviceStart::waitForDevice() {
  GPURUNNER_TRY(waitForDriver());
  isOpened.wait();
  if (opened->failed())
    return opened->failure();
  return (**opened).get();
}
