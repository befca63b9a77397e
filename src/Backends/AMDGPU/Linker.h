// Links an object file into an HSA code object, with lld as a library.

#ifndef GPURUNNER_BACKENDS_AMDGPU_LINKER_H
#define GPURUNNER_BACKENDS_AMDGPU_LINKER_H

#include "contracts/Status.h"

namespace gpurunner {

Result<std::string> linkCodeObject(const std::string &object);

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_AMDGPU_LINKER_H
