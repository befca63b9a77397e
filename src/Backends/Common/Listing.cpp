// Turns LLVM's assembly into a listing, and puts the source's lines between.

#include "Backends/Common/Listing.h"
#include "Codegen/Codegen.h"
#include "Support/Source.h"
#include "core/Serialization.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/Support/Path.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace gpurunner;

namespace gpurunner {
GPURUNNER_MEMBERS(KernelUsage, registers, scalarRegisters, localBytes,
                  arrayBytes, spillBytes, spillLines, workgroupBytes)
} // namespace gpurunner

/// Stands for the source in line tables, so that no tool has to quote its name.
static constexpr StringLiteral sourceFile = "<source>";

void gpurunner::requestListing(KernelOptions &options) {
  options.use = ImageUse::Listing;
  options.lineInfoFile = sourceFile;
}

std::string gpurunner::markLine(StringRef comment, uint32_t line) {
  return concat(comment.str(), " ", sourceFile.str(), line, "\n");
}

uint32_t gpurunner::readMark(StringRef text) {
  StringRef rest = text.split(' ').second;
  uint32_t line = 0;
  return rest.consume_front(sourceFile) && to_integer(rest, line) ? line : 0;
}

std::string gpurunner::quoteSource(StringRef listing, const Source &source) {
  constexpr size_t maxLength = 200;
  SmallVector<StringRef, 0> lines(split(source.getContents(), '\n'));
  std::string result;
  for (StringRef text : split(listing.rtrim(), '\n')) {
    uint32_t line = readMark(text);
    if (!line || line > lines.size()) {
      result += concat(text.str(), "\n");
      continue;
    }
    StringRef quoted = lines[line - 1].trim();
    std::string comment =
        concat(text.split(' ').first.str(), " ",
               sys::path::filename(source.getName()).str(), ":", line, ": ",
               quoted.take_front(maxLength).str(),
               quoted.size() > maxLength ? "..." : "");
    // A line break would end the comment.
    std::ranges::replace_if(comment, [](uint8_t c) { return c < ' '; }, ' ');
    result += comment + "\n";
  }
  return result;
}

/// Drops the temporary labels that only debug info referred to.
static std::string dropUnusedLabels(StringRef assembly) {
  constexpr StringLiteral prefix = ".Ltmp";
  StringSet<> used;
  for (StringRef rest : drop_begin(split(assembly, prefix)))
    if (!rest.drop_while(isDigit).starts_with(":"))
      used.insert(rest.take_while(isDigit));
  std::string result;
  for (StringRef text : split(assembly, '\n'))
    if (StringRef label = text; !label.consume_front(prefix) ||
                                used.contains(label.take_while(isDigit)))
      result += concat(text.str(), "\n");
  return result;
}

std::string gpurunner::listAssembly(Module &module, TargetMachine &machine,
                                    const DeviceImage &image) {
  machine.Options.MCOptions.AsmVerbose = true;
  std::string assembly =
      emitCode(module, machine, CodeGenFileType::AssemblyFile);

  // The names of the line table's files, by their numbers.
  StringMap<StringRef> files;
  bool isDebugSection = false;
  uint32_t lastLine = 0;
  std::string listing;
  for (StringRef text : split(assembly, '\n')) {
    auto [directive, operands] = getToken(text);
    if (is_contained({".section", ".text", ".data", ".bss", ".amdgpu_metadata"},
                     directive)) {
      isDebugSection = operands.ltrim().starts_with(".debug_");
      lastLine = 0;
    }
    auto [file, rest] = getToken(operands);
    if (directive == ".file") {
      files[file] = rest;
    } else if (directive == ".loc") {
      uint32_t line = 0;
      to_integer(getToken(rest).first, line);
      if (files[file].contains(siteFile))
        line = image.site(line).line;
      else if (!files[file].contains(sourceFile))
        line = 0;
      if (line && line != std::exchange(lastLine, line))
        listing += markLine(machine.getMCAsmInfo()->getCommentString(), line);
    } else if (directive.starts_with(".cfi_")) {
      if (directive == ".cfi_endproc")
        lastLine = 0;
    } else if (!isDebugSection && !directive.contains("DEBUG_")) {
      listing += concat(text.str(), "\n");
    }
  }
  return dropUnusedLabels(listing);
}

std::vector<int64_t> gpurunner::measureArrays(const Module &module,
                                              const DeviceImage &image) {
  std::vector<int64_t> sizes;
  for (const KernelInfo &kernel : image.kernels) {
    int64_t &bytes = sizes.emplace_back();
    for (const Instruction &instruction :
         instructions(module.getFunction(kernel.symbol)))
      if (const auto *array = dyn_cast<AllocaInst>(&instruction))
        if (auto size = array->getAllocationSize(module.getDataLayout()))
          bytes += int64_t(size->getFixedValue());
  }
  return sizes;
}

void gpurunner::storeUsages(DeviceImage &image, std::vector<KernelUsage> usages,
                            const std::vector<int64_t> &arrayBytes) {
  for (auto [usage, bytes] : zip_equal(usages, arrayBytes)) {
    // The code generator may still have found registers for an array.
    usage.arrayBytes =
        usage.spillBytes ? std::min(bytes, usage.localBytes) : usage.localBytes;
    std::vector<uint32_t> &lines = usage.spillLines;
    erase(lines, 0);
    sort(lines);
    lines.erase(llvm::unique(lines), lines.end());
  }
  image.bytes = serialize(usages);
}

std::vector<KernelUsage> gpurunner::loadUsages(const DeviceImage &image) {
  return deserialize<std::vector<KernelUsage>>(image.bytes)
      .value_or(std::vector<KernelUsage>());
}
