// The processor of this machine.

#ifndef GPURUNNER_SUPPORT_PROCESSOR_H
#define GPURUNNER_SUPPORT_PROCESSOR_H

#include <string>

namespace gpurunner {

/// LLVM's name for it, a space, and its features.
std::string describeHostProcessor();

} // namespace gpurunner

#endif // GPURUNNER_SUPPORT_PROCESSOR_H
