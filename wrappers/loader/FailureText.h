// A failure as text, for a program that has neither LLVM nor its source.

#ifndef GPURUNNER_LOADER_FAILURETEXT_H
#define GPURUNNER_LOADER_FAILURETEXT_H

#include "contracts/Diagnostic.h"

namespace gpurunner {

/// The lines that the runner would print, but for the quotes from the source.
std::string formatFailure(const Failure &failure, const std::string &inputName);

} // namespace gpurunner

#endif // GPURUNNER_LOADER_FAILURETEXT_H
