// Asks LLVM about the processor, once: CPUID traps in a virtual machine.

#include "Support/Processor.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/TargetParser/Host.h"

using namespace llvm;

static std::string getHostFeatures() {
  std::vector<std::string> features;
  for (const auto &[name, isPresent] : sys::getHostCPUFeatures())
    features.push_back((isPresent ? "+" : "-") + name.str());
  llvm::sort(features);
  return join(features, ",");
}

std::string gpurunner::describeHostProcessor() {
  static const std::string description =
      sys::getHostCPUName().str() + " " + getHostFeatures();
  return description;
}
