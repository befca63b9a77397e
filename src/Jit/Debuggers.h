// Tells debuggers and perf of the code that the JIT loads.

#ifndef GPURUNNER_JIT_DEBUGGERS_H
#define GPURUNNER_JIT_DEBUGGERS_H

#include "llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h"
#include "llvm/Object/ObjectFile.h"

namespace gpurunner {

/// For a layer that links just `file`, which outlives it. Debuggers know the
/// code until the layer frees it.
std::shared_ptr<llvm::orc::ObjectLinkingLayer::Plugin>
createDebuggerPlugin(const llvm::object::ObjectFile &file);

} // namespace gpurunner

#endif // GPURUNNER_JIT_DEBUGGERS_H
