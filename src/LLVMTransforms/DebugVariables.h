// Gives a SourceValue a place on the stack, and a type that debuggers know.

#ifndef GPURUNNER_LLVMTRANSFORMS_DEBUGVARIABLES_H
#define GPURUNNER_LLVMTRANSFORMS_DEBUGVARIABLES_H

#include "IR/SourceValue.h"

#include "llvm/IR/DIBuilder.h"
#include "llvm/IR/Instructions.h"

namespace gpurunner {

llvm::DIType *getDim3Type(llvm::DIBuilder &builder);

/// Declares `value` in `function`, and in the scope of `location`.
llvm::AllocaInst *declareVariable(llvm::DIBuilder &builder,
                                  llvm::Function &function,
                                  const SourceValue &value,
                                  llvm::DILocation *location);

/// Adds stores of the arguments of `call` to `slot`, from declareVariable().
void assignVariable(llvm::CallInst &call, const SourceValue &value,
                    llvm::AllocaInst &slot);

} // namespace gpurunner

#endif // GPURUNNER_LLVMTRANSFORMS_DEBUGVARIABLES_H
