// Parses the text of ptxas and nvdisasm. The lines that spill come from the
// cubin itself, so that they need no disassembler.

#include "Backends/NVPTX/Cubin.h"
#include "Backends/Common/Listing.h"
#include "contracts/Status.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/DataExtractor.h"

using namespace llvm;
using namespace llvm::object;
using namespace gpurunner;

namespace {
/// The sections of a cubin, and its line table.
class Cubin {
public:
  explicit Cubin(const ELFObjectFileBase &file);

  /// The lines of the instructions that spill or reload in `kernel`.
  std::vector<uint32_t> findSpillLines(const std::string &kernel);

private:
  StringRef getContents(StringRef name) const;

  StringMap<SectionRef> sections;
  /// The line table has addresses of the form `section << 32 | offset`.
  StringMap<std::unique_ptr<MemoryBuffer>> debugSections;
  std::unique_ptr<DWARFContext> dwarf;
};
} // namespace

StringRef Cubin::getContents(StringRef name) const {
  auto found = sections.find(name);
  return found == sections.end()
             ? ""
             : expectedToOptional(found->second.getContents()).value_or("");
}

Cubin::Cubin(const ELFObjectFileBase &file) {
  for (SectionRef section : file.sections())
    sections[expectedToOptional(section.getName()).value_or("")] = section;

  // LLVM knows none of NVIDIA's relocations. Here each is a function's address.
  std::string table = getContents(".debug_line").str();
  for (StringRef name : {".rel.debug_line", ".rela.debug_line"}) {
    if (!sections.contains(name))
      continue;
    for (RelocationRef relocation : sections[name].relocations()) {
      SymbolRef function = *relocation.getSymbol();
      auto section = expectedToOptional(function.getSection());
      auto offset = expectedToOptional(function.getValue());
      if (section && offset && relocation.getOffset() + 8 <= table.size())
        support::endian::write64le(&table[relocation.getOffset()],
                                   (*section)->getIndex() << 32 | *offset);
    }
  }
  debugSections["debug_line"] = MemoryBuffer::getMemBufferCopy(table);
  dwarf = DWARFContext::create(debugSections, /*AddrSize=*/8);
}

std::vector<uint32_t> Cubin::findSpillLines(const std::string &kernel) {
  // An attribute has a format, a name and 16 bits: a value, or the size of one.
  // Annotations, which older assemblers lack, are pairs of a kind and an
  // offset.
  constexpr uint8_t sizedFormat = 4, annotations = 0x55, spillOrReload = 1;
  std::vector<uint64_t> offsets;
  DataExtractor data(getContents(".nv.info." + kernel), /*IsLittleEndian=*/true,
                     /*AddressSize=*/8);
  for (uint64_t at = 0; data.isValidOffsetForDataOfSize(at, 4);) {
    uint8_t format = data.getU8(&at), name = data.getU8(&at);
    uint16_t size = data.getU16(&at);
    uint64_t end = format == sizedFormat ? at + size : at;
    // Where another kind ends is not known.
    while (name == annotations && at < end && data.getU32(&at) == spillOrReload)
      offsets.push_back(data.getU32(&at));
    at = end;
  }

  auto code = sections.find(".text." + kernel);
  if (offsets.empty() || code == sections.end())
    return {};
  DWARFDataExtractor lineData(dwarf->getDWARFObj().getLineSection().Data,
                              /*IsLittleEndian=*/true, /*AddressSize=*/8);
  std::vector<uint32_t> lines;
  DWARFDebugLine::SectionParser parser(lineData, *dwarf, dwarf->normal_units());
  while (!parser.done()) {
    DWARFDebugLine::LineTable table =
        parser.parseNext(consumeError, consumeError);
    for (uint64_t offset : offsets)
      if (uint32_t row =
              table.lookupAddress({code->second.getIndex() << 32 | offset});
          row != table.UnknownRowIndex)
        lines.push_back(table.Rows[row].Line);
  }
  return lines;
}

/// The sum of the numbers that come before `unit` in `text`.
static int64_t sumOf(StringRef text, StringRef unit) {
  int64_t sum = 0;
  for (size_t end = text.find(unit); end != StringRef::npos;
       end = text.find(unit, end + 1))
    if (int64_t number = 0;
        to_integer(text.take_front(end).rsplit(' ').second, number))
      sum += number;
  return sum;
}

std::vector<KernelUsage> gpurunner::readUsages(const DeviceImage &cubin,
                                               StringRef report) {
  std::optional<std::unique_ptr<ObjectFile>> file = expectedToOptional(
      ObjectFile::createELFObjectFile({cubin.bytes, "cubin"}));
  std::optional<Cubin> contents;
  if (file)
    contents.emplace(cast<ELFObjectFileBase>(**file));

  constexpr StringLiteral heading = "Compiling entry function '";
  std::vector<KernelUsage> usages;
  for (const KernelInfo &kernel : cubin.kernels) {
    // This includes the functions that the kernel calls.
    StringRef own = report.split(concat(heading.str(), kernel.symbol, "'"))
                        .second.split(heading)
                        .first;
    usages.push_back(
        {.registers = sumOf(own, " registers,"),
         .localBytes = std::max(sumOf(own, " bytes cumulative stack size"),
                                sumOf(own, " bytes stack frame")),
         .spillBytes = sumOf(own, " bytes spill stores"),
         .staticWorkgroupBytes = sumOf(own, " bytes smem")});
    if (contents)
      usages.back().spillLines = contents->findSpillLines(kernel.symbol);
  }
  return usages;
}

std::string gpurunner::markSass(StringRef sass) {
  std::string listing;
  for (StringRef text : split(sass, '\n')) {
    // Such as: //## File "name", line 12
    uint32_t line = 0;
    if (!text.ltrim().starts_with("//## File"))
      listing += concat(text.str(), "\n");
    else if (!text.split("\", line ").second.consumeInteger(10, line) && line)
      listing += markLine("//", line);
  }
  return listing;
}
