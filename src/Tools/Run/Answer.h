// Passes what a child process has observed to its parent, in a memfd.

#ifndef GPURUNNER_TOOLS_RUN_ANSWER_H
#define GPURUNNER_TOOLS_RUN_ANSWER_H

#include "Tools/Values/Delivery.h"

#include "llvm/Support/MemoryBuffer.h"

namespace gpurunner {

Status writeAll(int file, llvm::ArrayRef<llvm::StringRef> parts);
/// Empty if it cannot be read.
std::unique_ptr<llvm::MemoryBuffer> readAll(int file);

Status writeAnswer(int file, Result<Observation> seen);
/// Fails with the text `absence` if `file` holds no whole answer.
Result<Observation> readAnswer(int file, const std::string &absence);

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_RUN_ANSWER_H
