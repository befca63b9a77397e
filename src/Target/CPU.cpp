// The target of the CPU device, when it stands in for no other.

#include "Target/Families.h"

#include <algorithm>

using namespace gpurunner;

/// It is an H100 but for the ops that it lacks, so what passes on it launches
/// there.
Target gpurunner::describeCpu() {
  std::vector<Target> gpus = getNVIDIAFamily().listArchitectures();
  Target target = *std::ranges::find(gpus, "sm_90a", &Target::arch);
  target.kind = DeviceKind::Cpu;
  target.arch = "cpu";
  target.features = {"async-copy", "clusters", "ldmatrix"};
  target.extras.clear();
  return target;
}
