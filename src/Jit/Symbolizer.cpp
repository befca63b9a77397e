// Reads the line table and the inlined calls of an object's DWARF. It runs only
// after a failure.

#include "Jit/Symbolizer.h"
#include "IR/LLVMSites.h"
#include "IR/Outlined.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;
using namespace gpurunner;

bool gpurunner::hasSourceLines(const object::ObjectFile &file) {
  return any_of(file.sections(), [](const object::SectionRef &section) {
    return cantFail(section.getName()) == ".debug_str" &&
           !cantFail(section.getContents()).contains(siteFile);
  });
}

/// The name and the start of the function at `offset`.
static std::pair<StringRef, uint64_t>
findFunction(const object::ObjectFile &file, uint64_t offset) {
  for (object::ELFSymbolRef symbol : file.symbols())
    if (uint64_t start = cantFail(symbol.getValue());
        symbol.getELFType() == ELF::STT_FUNC &&
        offset - start < symbol.getSize())
      return {cantFail(symbol.getName()), start};
  return {"", offset};
}

/// The op at `offset` in the function at `start`, and the inlined calls around
/// it. Some may be 0.
static SmallVector<SiteId> findSites(DWARFContext &dwarf, uint64_t start,
                                     uint64_t offset, bool hasLines) {
  // Merged instructions have line 0, so use the closest preceding nonzero line.
  uint64_t nearest = start;
  SmallVector<SiteId> sites = {0};
  for (const auto &unit : dwarf.compile_units()) {
    if (const auto *table = dwarf.getLineTableForUnit(unit.get())) {
      for (const DWARFDebugLine::Row &row : table->Rows) {
        if (row.Line && !row.EndSequence && row.Address.Address <= offset &&
            row.Address.Address >= nearest) {
          nearest = row.Address.Address;
          sites.front() = hasLines ? row.Discriminator : row.Line;
        }
      }
    }
  }
  DIInliningInfo inlined = dwarf.getInliningInfoForAddress({offset});
  for (uint32_t i = 1; i < inlined.getNumberOfFrames(); ++i) {
    const DILineInfo &call = inlined.getFrame(i);
    sites.push_back(hasLines ? call.Discriminator : call.Line);
  }
  return sites;
}

std::vector<SiteId> gpurunner::symbolize(const object::ObjectFile &file,
                                         std::span<const char> code,
                                         std::span<const char *const> trace) {
  std::unique_ptr<DWARFContext> dwarf = DWARFContext::create(file);
  bool hasLines = hasSourceLines(file);
  std::vector<SiteId> frames;
  // The source has no call of a function that the compiler has split off.
  bool leavesOutlined = false;
  for (const char *address : trace) {
    uint64_t offset = address - code.data();
    if (offset >= code.size())
      continue;
    auto [function, start] = findFunction(file, offset);
    if (function.starts_with(sharedPrefix))
      continue;
    SmallVector<SiteId> sites = findSites(*dwarf, start, offset, hasLines);
    append_range(frames, drop_begin(sites, leavesOutlined && !frames.empty()));
    std::erase(frames, 0);
    leavesOutlined =
        function.starts_with(outlinedPrefix) || function.contains(partSuffix);
  }
  return frames;
}
