// The sizes are in the code object's metadata, and spills in LLVM's comments.

#include "Backends/AMDGPU/Usage.h"
#include "Backends/Common/Listing.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/BinaryFormat/MsgPackDocument.h"

using namespace llvm;
using namespace gpurunner;

static void readSpills(StringRef listing, StringMap<KernelUsage> &functions) {
  KernelUsage *usage = nullptr;
  uint32_t line = 0;
  for (StringRef text : split(listing, '\n')) {
    if (uint32_t marked = readMark(text))
      line = marked;
    StringRef comment = text.rsplit("; ").second;
    if (comment.consume_front("-- Begin function "))
      usage = &functions[comment];
    // Such as "16-byte Folded Spill".
    int64_t bytes = 0;
    if (!usage || comment.consumeInteger(10, bytes) ||
        !comment.starts_with("-byte "))
      continue;
    usage->spillLines.push_back(line);
    if (comment.ends_with("Spill"))
      usage->spillBytes += bytes;
  }
}

static void readSizes(StringRef listing, StringMap<KernelUsage> &functions) {
  msgpack::Document metadata;
  if (!metadata.fromYAML(listing.split("\t.amdgpu_metadata\n")
                             .second.split("\t.end_amdgpu_metadata")
                             .first))
    return;
  auto &root = metadata.getRoot().getMap(/*Convert=*/true);
  for (auto &node : root["amdhsa.kernels"].getArray(/*Convert=*/true)) {
    msgpack::MapDocNode &kernel = node.getMap();
    auto read = [&](StringRef key) { return int64_t(kernel[key].getUInt()); };
    // A bare name could read as a boolean or a number.
    StringRef descriptor = kernel[".symbol"].getString();
    KernelUsage &usage = functions[descriptor.rsplit(".kd").first];
    usage.registers = read(".vgpr_count");
    usage.scalarRegisters = read(".sgpr_count");
    usage.localBytes = read(".private_segment_fixed_size");
    usage.staticWorkgroupBytes = read(".group_segment_fixed_size");
  }
}

std::vector<KernelUsage> gpurunner::readAMDUsages(const DeviceImage &image,
                                                  StringRef listing) {
  StringMap<KernelUsage> functions;
  readSpills(listing, functions);
  readSizes(listing, functions);
  std::vector<KernelUsage> usages;
  usages.reserve(image.kernels.size());
  for (const KernelInfo &kernel : image.kernels)
    usages.push_back(functions.lookup(kernel.symbol));
  return usages;
}
