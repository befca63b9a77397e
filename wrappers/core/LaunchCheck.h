// Checks a launch against a target, for the compiler and the runtime alike.

#ifndef GPURUNNER_CORE_LAUNCHCHECK_H
#define GPURUNNER_CORE_LAUNCHCHECK_H

#include "contracts/Abi.h"
#include "contracts/CompiledProgram.h"
#include "contracts/Status.h"

namespace gpurunner {

Status checkLaunch(const LaunchShape &shape, const KernelInfo &kernel,
                   const Limits &limits);

} // namespace gpurunner

#endif // GPURUNNER_CORE_LAUNCHCHECK_H
