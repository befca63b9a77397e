// The C functions of a compiled program, and their header.
//
// A function takes its arguments, and then a pointer for each result. A memref
// goes by a pointer to its descriptor, and a complex number as its two parts.

#ifndef GPURUNNER_EMIT_EXPORTS_H
#define GPURUNNER_EMIT_EXPORTS_H

#include "contracts/CompiledProgram.h"
#include "contracts/Status.h"

namespace llvm {
class Function;
class GlobalVariable;
} // namespace llvm

namespace gpurunner {

/// For each of the program's exports. A name that C cannot have starts with
/// "mlir_".
Result<std::vector<std::string>> nameExports(const CompiledProgram &program);

Result<std::string> buildHeader(const CompiledProgram &program);

/// Has `wrapper`, a WordsFunction, first hold each memref against its type.
void checkDescriptors(const Signature &signature, llvm::Function &wrapper);

/// `wrapper` is a WordsFunction, and `embedded` an Embedded.
void addCFunction(const std::string &name, const Signature &signature,
                  llvm::Function &wrapper, llvm::GlobalVariable &embedded);
/// It is weak, so that the user's own can take its place.
void addMain(const Signature &signature, llvm::Function &wrapper,
             llvm::GlobalVariable &embedded);

} // namespace gpurunner

#endif // GPURUNNER_EMIT_EXPORTS_H
