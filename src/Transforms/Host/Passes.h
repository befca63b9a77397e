// Declares the passes on the host module.

#ifndef GPURUNNER_TRANSFORMS_HOST_PASSES_H
#define GPURUNNER_TRANSFORMS_HOST_PASSES_H

#include "IR/Pass.h"

namespace gpurunner {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "Transforms/Host/Passes.h.inc"

} // namespace gpurunner

#endif // GPURUNNER_TRANSFORMS_HOST_PASSES_H
