// Maps addresses in a loaded object to sites, through its debug information.

#ifndef GPURUNNER_JIT_SYMBOLIZER_H
#define GPURUNNER_JIT_SYMBOLIZER_H

#include "contracts/Diagnostic.h"

#include "llvm/Object/ObjectFile.h"

#include <span>

namespace gpurunner {

/// Whether `file` was compiled with `-g`. Its sites are then discriminators,
/// and otherwise line numbers.
bool hasSourceLines(const llvm::object::ObjectFile &file);

/// Implements LoadedObject::findFrames(). `code` is where the code of `file`
/// is.
std::vector<SiteId> symbolize(const llvm::object::ObjectFile &file,
                              std::span<const char> code,
                              std::span<const char *const> trace);

} // namespace gpurunner

#endif // GPURUNNER_JIT_SYMBOLIZER_H
