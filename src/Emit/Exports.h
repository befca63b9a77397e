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

/// The C name of each export. Names that are invalid or reserved in C get the
/// prefix "mlir_".
Result<std::vector<std::string>> nameExports(const CompiledProgram &program);

Result<std::string> buildHeader(const CompiledProgram &program);

/// Prepends to `wrapper`, a WordsFunction, a check of each memref descriptor
/// against its static type.
void checkDescriptors(const Signature &signature, llvm::Function &wrapper);

/// Adds the C function `name`, which has the runtime call the WordsFunction
/// `wrapper`. `embedded` is the program's Embedded struct.
void addCFunction(const std::string &name, const Signature &signature,
                  llvm::Function &wrapper, llvm::GlobalVariable &embedded);
/// Adds a `main` with weak linkage, so that the user can override it.
void addMain(const Signature &signature, llvm::Function &wrapper,
             llvm::GlobalVariable &embedded);

} // namespace gpurunner

#endif // GPURUNNER_EMIT_EXPORTS_H
