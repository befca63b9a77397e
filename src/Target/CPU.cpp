// The default target of the CPU device.

#include "Target/Families.h"

#include <algorithm>

using namespace gpurunner;

/// Has an H100's limits and features, so that a launch that is valid here is
/// valid there.
Target gpurunner::describeCpu() {
  std::vector<Target> gpus = getNVIDIAFamily().listArchitectures();
  Target target = *std::ranges::find(gpus, "sm_90a", &Target::arch);
  target.kind = DeviceKind::Cpu;
  target.arch = "cpu";
  target.extras.clear();
  return target;
}
