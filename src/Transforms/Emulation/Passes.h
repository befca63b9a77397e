// Declares the passes that emulate kernel ops.

#ifndef GPURUNNER_TRANSFORMS_EMULATION_PASSES_H
#define GPURUNNER_TRANSFORMS_EMULATION_PASSES_H

#include "IR/Pass.h"

namespace gpurunner {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Transforms/Emulation/Passes.h.inc"

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_EMULATION_PASSES_H
