// All the functions that the runtime offers to compiled code.

#ifndef GPURUNNER_LOADER_SYMBOLS_H
#define GPURUNNER_LOADER_SYMBOLS_H

#include "core/Symbols.h"

namespace gpurunner {

const SymbolTable &getBuiltInSymbols();

/// The flags of the built-in function `name`, or of its C interface.
CallFlags getCallFlags(std::string_view name);

} // namespace gpurunner

#endif // GPURUNNER_LOADER_SYMBOLS_H
