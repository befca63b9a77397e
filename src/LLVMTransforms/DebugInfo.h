// The debug information of code for this processor.

#ifndef GPURUNNER_LLVMTRANSFORMS_DEBUGINFO_H
#define GPURUNNER_LLVMTRANSFORMS_DEBUGINFO_H

#include "LLVMTransforms/Passes.h"

namespace gpurunner {

/// If the options have a `lineInfoFile`, turns sites into its lines, and the
/// calls that keep each SourceValue into variables. A site stays, as the
/// discriminator of its line, to locate crashes. No pass may follow but code
/// generation.
Status describeSource(llvm::Module &module, PassContext &context);

} // namespace gpurunner

#endif // GPURUNNER_LLVMTRANSFORMS_DEBUGINFO_H
