// Asks the target's backend what the kernels use, and puts that into words.

#include "Tools/Analyze/Resources.h"
#include "Backends/Common/Listing.h"
#include "Compiler/Build.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace gpurunner;
using namespace gpurunner::analysis;

ResourceTable::ResourceTable(const Source &source, CompileOptions options,
                             const gpurunner::Target &target, Cache &cache)
    : target(target) {
  options.kernels.cpu = {};
  options.kernels.sanitize = false;
  options.debug = {};
  requestListing(options.kernels);
  StageLog log;
  Build build(source, std::move(options), cache, log);
  auto compile = [&]() -> Result<CompiledProgram> {
    GPURUNNER_TRY(build.getDeviceUse());
    return build.finish(
        [&]() -> Result<Platform> { return Platform{target.kind, target}; });
  };
  if (Result<CompiledProgram> program = compile(); program.failed())
    problem = concat("Registers, spills and occupancy are not known: ",
                     program.failure().error.text, ".");
  else
    images = std::move(program->images);
}

std::optional<Resources> ResourceTable::find(StringRef module, StringRef kernel,
                                             bool isFast,
                                             const LaunchShape &shape) const {
  auto image = std::ranges::find(images, module, &DeviceImage::name);
  if (image == images.end())
    return std::nullopt;
  std::optional<Resources> found;
  for (auto [version, usage] : zip(image->kernels, loadUsages(*image)))
    if (version.name == kernel && (usage.registers || usage.scalarRegisters) &&
        (!found || version.isGuarded == isFast))
      found = {usage, findOccupancy(target, usage, volume(shape.block),
                                    shape.dynamicWorkgroupBytes)};
  return found;
}

static std::vector<StringRef> nameLimits(const Occupancy &occupancy) {
  static constexpr StringLiteral names[] = {"warps", "blocks", "registers",
                                            "workgroup memory"};
  std::vector<StringRef> result;
  result.reserve(occupancy.limits.size());
  for (Occupancy::Limit limit : occupancy.limits)
    result.push_back(names[size_t(limit)]);
  return result;
}

static std::string describeSpills(const KernelUsage &usage) {
  constexpr size_t maxLines = 8;
  ArrayRef<uint32_t> lines = usage.spillLines;
  ArrayRef<uint32_t> shown = lines.take_front(maxLines);
  std::string text = concat("It spills ", usage.spillBytes, " bytes a thread");
  if (!lines.empty())
    text += formatv(", with stores or reloads at line{0} {1}",
                    lines.size() == 1 ? "" : "s",
                    make_range(shown.begin(), shown.end()));
  if (lines.size() > maxLines)
    text += concat(" and ", lines.size() - maxLines, " more");
  return text + ".";
}

std::vector<std::string> Resources::describe() const {
  std::string first = concat("It has ", usage.registers, " registers a thread");
  if (occupancy && !occupancy->blocks)
    first += concat(", and a core has too little room for even one block: see "
                    "its ",
                    join(nameLimits(*occupancy), " and "));
  else if (occupancy)
    first +=
        formatv(". Occupancy is {0:P0}, {1} block{2} a core", occupancy->share,
                occupancy->blocks, occupancy->blocks == 1 ? "" : "s");
  if (occupancy && occupancy->blocks && occupancy->share < 1)
    first += ", limited by " + join(nameLimits(*occupancy), " and ");

  std::vector<std::string> sentences = {first + "."};
  if (usage.spillBytes)
    sentences.push_back(describeSpills(usage));
  if (usage.arrayBytes)
    sentences.push_back(concat("It keeps ", usage.arrayBytes,
                               " bytes of arrays a thread in local memory; "
                               "only constant indices allow registers."));
  return sentences;
}

json::Object Resources::toJson() const {
  json::Object object{{"registers", usage.registers},
                      {"spill_bytes", usage.spillBytes},
                      {"spill_lines", usage.spillLines},
                      {"local_bytes", usage.localBytes},
                      {"local_array_bytes", usage.arrayBytes},
                      {"static_workgroup_bytes", usage.staticWorkgroupBytes}};
  if (occupancy) {
    object["occupancy"] = occupancy->share;
    object["blocks_per_core"] = occupancy->blocks;
    object["limited_by"] = nameLimits(*occupancy);
  }
  return object;
}
