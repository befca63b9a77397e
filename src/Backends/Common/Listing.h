// What backends make for ImageUse::Listing: machine code as text, which is the
// output of Stage::KernelBinary, and an image that says what its kernels use.

#ifndef GPURUNNER_BACKENDS_COMMON_LISTING_H
#define GPURUNNER_BACKENDS_COMMON_LISTING_H

#include "Options/Options.h"
#include "Target/Occupancy.h"

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace gpurunner {

class Source;

/// Makes `options` ask for listings, with the source's lines.
void requestListing(KernelOptions &options);

/// The comment that says that the code after it is for `line` of the source.
/// `comment` is what starts one.
std::string markLine(llvm::StringRef comment, uint32_t line);
/// The line that `text` marks, or 0 if it is no mark.
uint32_t readMark(llvm::StringRef text);
/// Replaces each mark by the line that it names.
std::string quoteSource(llvm::StringRef listing, const Source &source);

/// LLVM's assembly, with its comments, and with marks in place of debug info.
std::string listAssembly(llvm::Module &module, llvm::TargetMachine &machine,
                         const DeviceImage &image);

/// The bytes of the arrays that each of the image's kernels has on its stack.
std::vector<int64_t> measureArrays(const llvm::Module &module,
                                   const DeviceImage &image);

/// Makes `usages`, one for each of the image's kernels, the image's bytes.
/// `arrayBytes` is what measureArrays() gave before the code was generated.
void storeUsages(DeviceImage &image, std::vector<KernelUsage> usages,
                 const std::vector<int64_t> &arrayBytes);
/// Empty if the backend has stored none.
std::vector<KernelUsage> loadUsages(const DeviceImage &image);

} // namespace gpurunner

#endif // GPURUNNER_BACKENDS_COMMON_LISTING_H
