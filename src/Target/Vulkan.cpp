// Vulkan has no table of chips, for a device describes itself. These are the
// targets to compile for when there is none to ask.

#include "Target/Families.h"
#include "contracts/VulkanAbi.h"

using namespace gpurunner;
using namespace gpurunner::vulkan;

/// The limits are those that the specification requires of every device.
static Target describeBaseline() {
  Target target{DeviceKind::Vulkan, "vulkan1.1", 32, {32}};
  target.computeTypes = target.storageTypes = {"i32", "f32"};
  target.limits = {.block = {128, 128, 64},
                   .threadsPerBlock = 128,
                   .grid = {65535, 65535, 65535},
                   .workgroupBytes = 16384};
  return target;
}

/// What desktop drivers have in common, lavapipe among them.
static Target describePortable() {
  Target target = describeBaseline();
  target.arch = "vulkan1.2";
  target.subgroupOps = {"ballot"};
  target.computeTypes =
      target.storageTypes = {"i8", "i16", "i32", "i64", "f32", "f64"};
  target.features = {feature::atomicI64,
                     concat(feature::signedZeroInfNanPreserve, 32),
                     concat(feature::signedZeroInfNanPreserve, 64)};
  target.limits.block = {1024, 1024, 64};
  target.limits.threadsPerBlock = 1024;
  target.limits.workgroupBytes = 32768;
  return target;
}

/// A recent discrete GPU, whose subgroups can have 32 lanes.
static Target describeDiscrete() {
  Target target = describePortable();
  target.arch = "vulkan1.3";
  target.subgroupOps = {"arithmetic", "ballot", "shuffle"};
  target.computeTypes.insert("f16");
  target.storageTypes.insert("f16");
  target.features.insert({feature::subgroup32, feature::fusedFma,
                          feature::workgroupAtomicI64, feature::atomicAddF32,
                          feature::independentFloatControls,
                          concat(feature::signedZeroInfNanPreserve, 16),
                          concat(feature::denormPreserve, 16),
                          concat(feature::roundingModeRte, 16)});
  target.limits.workgroupBytes = 49152;
  return target;
}

static std::vector<Target> listArchitectures() {
  return {describeBaseline(), describePortable(), describeDiscrete()};
}

/// Where the device's subgroups are of another size, ours are emulated.
static Result<Target> complete(const Target &live) {
  Target target = live;
  target.subgroupSize = 32;
  target.subgroupSizes.insert(32);
  return target;
}

static bool adapt(Target &wanted, const Target &device) {
  auto has = [&](std::set<std::string> Target::*set) {
    return std::ranges::includes(device.*set, wanted.*set);
  };
  return wanted.arch <= device.arch && has(&Target::features) &&
         has(&Target::computeTypes) && has(&Target::storageTypes) &&
         has(&Target::subgroupOps) &&
         wanted.limits.threadsPerBlock <= device.limits.threadsPerBlock &&
         wanted.limits.workgroupBytes <= device.limits.workgroupBytes;
}

const Family &gpurunner::getVulkanFamily() {
  static constexpr Family family{
      DeviceKind::Vulkan, "vulkan1.2", listArchitectures, {}, complete, adapt};
  return family;
}
