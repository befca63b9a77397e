// How a kernel sends the host a DeviceMessage.

#ifndef GPURUNNER_LOWERING_MESSAGES_H
#define GPURUNNER_LOWERING_MESSAGES_H

#include "Lowering/Emitter.h"
#include "contracts/CompiledProgram.h"

namespace gpurunner {

/// A pointer to these values of type i64.
mlir::Value storeWords(Emitter &emit, llvm::ArrayRef<mlir::Value> words);

/// Posts `message` with the ids of the block and the thread, and then
/// `details`, and ends the launch. The message is added to `messages`.
void postAndAbort(Emitter &emit, DeviceMessage message,
                  llvm::ArrayRef<mlir::Value> details,
                  std::vector<DeviceMessage> &messages);

} // namespace gpurunner

#endif // GPURUNNER_LOWERING_MESSAGES_H
