// `mlir-gpu-runner devices`.

#include "Commands.h"
#include "Flags.h"
#include "Report.h"
#include "Target/TargetJson.h"
#include "Target/Targets.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace gpurunner;
namespace json = llvm::json;

namespace {
/// The device list, as text and as JSON.
struct Listing {
  Status addDevicesOf(const DriverEntry &entry);

  std::string text;
  json::Array devices, unavailable;
};
} // namespace

Status Listing::addDevicesOf(const DriverEntry &entry) {
  GPURUNNER_LET(driver, entry.start({}));
  for (int ordinal = 0; ordinal < driver->countDevices(); ++ordinal) {
    GPURUNNER_LET(device, driver->describe(ordinal));
    GPURUNNER_LET(target, completeTarget(device.target));
    std::string id = concat(entry.name, ":", ordinal);
    text += llvm::formatv("{0,-8} {1} ({2}, {3:F1} GiB)\n", id, device.name,
                          target.arch, double(device.memoryBytes) / (1 << 30));
    devices.push_back(json::Object{{"device", id},
                                   {"name", json::fixUTF8(device.name)},
                                   {"arch", target.arch},
                                   {"memory_bytes", device.memoryBytes},
                                   {"target", toJson(target)}});
  }
  return {};
}

static ExitStatus listDevices(const std::string &jsonPath) {
  Listing listing;
  for (const DriverEntry &entry : getDrivers()) {
    Status status = listing.addDevicesOf(entry);
    if (!status.failed())
      continue;
    const std::string &reason = status.failure().error.text;
    listing.text += llvm::formatv("{0,-8} none: {1}\n", entry.name, reason);
    listing.unavailable.push_back(json::Object{
        {"device", entry.name}, {"reason", json::fixUTF8(reason)}});
  }

  return report(
      present(listing.text,
              json::Object{{"devices", std::move(listing.devices)},
                           {"unavailable", std::move(listing.unavailable)}},
              jsonPath));
}

Action gpurunner::addDevicesCommand(CLI::App &command) {
  std::shared_ptr<std::string> jsonPath = addJsonOption(command);
  return [jsonPath](Invocation &) { return listDevices(*jsonPath); };
}
