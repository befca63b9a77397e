// Sites (see Sites.h) in LLVM IR, where a site's id is a debug line number.

#ifndef GPURUNNER_IR_LLVMSITES_H
#define GPURUNNER_IR_LLVMSITES_H

#include "contracts/CompiledProgram.h"

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;
class Instruction;
class Module;
} // namespace llvm

namespace gpurunner {

/// The file name of the locations whose line number is a site id.
inline constexpr llvm::StringLiteral siteFile = "<site>";

/// 0 if it has none.
SiteId getSiteId(const llvm::Instruction &instruction);
SiteId getSiteId(const llvm::Function &function);

/// The functions and variables that `module` uses and does not define.
std::vector<Import> listImports(const llvm::Module &module);

} // namespace gpurunner

#endif // GPURUNNER_IR_LLVMSITES_H
