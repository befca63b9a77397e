// Tells perf the names of the functions that the JIT loads.

#ifndef GPURUNNER_JIT_PERFMAP_H
#define GPURUNNER_JIT_PERFMAP_H

#include "llvm/Object/ObjectFile.h"

namespace gpurunner {

/// `code` is where the code of `file` is. A failure to write is ignored.
void addToPerfMap(const llvm::object::ObjectFile &file, const char *code);

} // namespace gpurunner

#endif // GPURUNNER_JIT_PERFMAP_H
