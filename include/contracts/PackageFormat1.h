// Format 1 of what a packaged program embeds, as core/Serialization.h writes
// it. It is released, and so frozen: these types name no others, and a change
// of any member is a new format.

#ifndef GPURUNNER_CONTRACTS_PACKAGEFORMAT1_H
#define GPURUNNER_CONTRACTS_PACKAGEFORMAT1_H

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace gpurunner {

/// A variable in the program.
struct Embedded {
  int64_t format;
  /// A Package of that format, serialized.
  const char *bytes;
  int64_t size;
  /// The runtime puts the addresses of its functions there.
  void **imports;
  /// The entries of the kernels for the CPU, and clang's handles of the kernels
  /// and variables that it has linked.
  void *const *symbols;
  /// For those handles: cudaGetFuncBySymbol and cudaGetSymbolAddress, or HIP's.
  int (*findKernel)(void **, const void *);
  int (*findVariable)(void **, const void *);
  /// The program's constructors and destructors.
  void (*start)();
  void (*finish)();
  /// The runtime's own, and null at first.
  void *state;
};

namespace format1 {

struct Site {
  uint32_t line, column;
  std::string originFile, originFunction;
  uint32_t originLine, originColumn;
};

struct Limits {
  std::array<int64_t, 3> block;
  int64_t threadsPerBlock;
  std::array<int64_t, 3> grid;
  int64_t blocksPerCluster, workgroupBytes, staticWorkgroupBytes,
      threadsPerAxis;
};

struct Kernel {
  std::string name, symbol;
  int64_t staticWorkgroupBytes;
  std::array<int64_t, 3> requiredBlock;
  bool isGuarded;
  std::string arithmetic;
};

struct Message {
  /// Print, assertion, finding.
  uint8_t kind;
  std::string text;
  uint32_t site, allocation;
};

struct Image {
  std::string name;
  /// PTX, cubin, fatbin, HSACO, object, SPIR-V, bitcode, linked.
  uint8_t format;
  std::string bytes;
  uint32_t optLevel;
  Limits limits;
  std::vector<Kernel> kernels;
  std::vector<Message> messages;
  std::vector<Site> sites;
  bool hasLines;
};

struct Variant {
  /// CUDA, HIP, Vulkan, CPU.
  uint8_t kind;
  std::string arch;
  std::vector<std::string> needs;
  Limits limits;
  std::vector<Image> images;
};

struct Package {
  std::string inputName;
  /// No device, one stream, several streams.
  uint8_t use;
  std::vector<Site> sites;
  std::vector<std::string> imports, symbols;
  std::vector<Variant> variants;
};

} // namespace format1

} // namespace gpurunner

#endif // GPURUNNER_CONTRACTS_PACKAGEFORMAT1_H
