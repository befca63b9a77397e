// The ABI of CPU kernels that are compiled for stepping in a debugger. Each of
// their threads is a fiber, with a stack of its own. A barrier is then a call
// that returns to the same thread, so the debugger can step over it.

#ifndef GPURUNNER_CONTRACTS_FIBERABI_H
#define GPURUNNER_CONTRACTS_FIBERABI_H

#include "contracts/CompiledProgram.h"

namespace gpurunner::cpu {

/// Whether KernelEntry::startThread is a whole thread, and not a coroutine.
inline bool hasFibers(const DeviceImage &image) {
  return image.hasLines && image.optLevel == 0;
}

/// To suspend, a fiber calls the first word of Thread::frame, and passes the
/// address of that member.
using SwitchStacks = void (*)(void **frame);

} // namespace gpurunner::cpu

#endif // GPURUNNER_CONTRACTS_FIBERABI_H
