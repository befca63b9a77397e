// How a kernel sends the host a DeviceMessage.

#ifndef GPURUNNER_IR_MESSAGES_H
#define GPURUNNER_IR_MESSAGES_H

#include "IR/Emitter.h"
#include "contracts/CompiledProgram.h"

namespace gpurunner {

/// Where the code runs that a check is added to.
struct CheckContext {
  /// The messages of the kernels' image, or null on the host.
  std::vector<DeviceMessage> *messages = nullptr;
  /// Whether it can call the sanitizer's runtime.
  bool hasRuntime = true;

  bool isHost() const { return !messages; }
};

/// The messages of a module of kernels, by their numbers. What is added goes
/// back into the module as this is destroyed.
class MessageTable {
public:
  explicit MessageTable(mlir::ModuleOp module);
  MessageTable(const MessageTable &) = delete;
  ~MessageTable();

  operator std::vector<DeviceMessage> &() { return messages; }
  CheckContext forChecks(bool inKernel = true, bool hasRuntime = true) {
    return {inKernel ? &messages : nullptr, hasRuntime};
  }

private:
  mlir::ModuleOp module;
  std::vector<DeviceMessage> messages;
  size_t numStored = 0;
};

/// A pointer to these values of type i64.
mlir::Value storeWords(Emitter &emit, llvm::ArrayRef<mlir::Value> words);

/// `message` is added to `messages`.
void post(Emitter &emit, DeviceMessage message,
          llvm::ArrayRef<mlir::Value> words,
          std::vector<DeviceMessage> &messages);

/// Posts `message` with the ids of the block and the thread, and then
/// `details`, and ends the launch. The message is added to `messages`.
void postAndAbort(Emitter &emit, DeviceMessage message,
                  llvm::ArrayRef<mlir::Value> details,
                  std::vector<DeviceMessage> &messages);

} // namespace gpurunner

#endif // GPURUNNER_IR_MESSAGES_H
