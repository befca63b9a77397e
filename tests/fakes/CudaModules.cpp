// The stand-in for libcuda.so.1: its JIT, modules and launches.

#include "Cuda.h"
#include "Kernels.h"
#include "core/MessageRing.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>

using namespace gpurunner;
using namespace gpurunner::cuda;
using fake::SimulatedDevice;
using fake::Simulator;

/// The JIT's output is this, and then the PTX.
static constexpr std::string_view jitHeader = "stand-in cubin\n";
/// The one instruction that the JIT refuses.
static constexpr const char *badInstruction = "no.such.instruction";

static constexpr unsigned sharedBytesWithoutOptIn = 48 * 1024;
static constexpr int64_t portableClusterBlocks = 8;

namespace {
struct Link {
  char *errorLog = nullptr;
  size_t errorLogBytes = 0;
  size_t optLevel = 4;
  std::string cubin;
};

struct Function {
  std::string name;
  SimulatedDevice &device;
  const char *channel;
  /// Whether a parameter may lie elsewhere than in a C struct.
  bool isOverAligned;
  unsigned maxDynamicBytes = sharedBytesWithoutOptIn;
  bool allowsLargeClusters = false;
};

struct LoadedModule {
  /// Empty for the output of NVIDIA's own tools, which may define anything.
  std::string ptx;
  /// The one global that there is storage for.
  char *channel;
  std::deque<Function> functions;
};
} // namespace

static Link readOptions(unsigned count, int *options, void **values) {
  Link link;
  for (unsigned i = 0; i < count; ++i) {
    if (options[i] == jitErrorLog)
      link.errorLog = static_cast<char *>(values[i]);
    else if (options[i] == jitErrorLogBytes)
      link.errorLogBytes = std::bit_cast<size_t>(values[i]);
    else if (options[i] == jitOptLevel)
      link.optLevel = std::bit_cast<size_t>(values[i]);
  }
  return link;
}

static int assemble(Link &link, std::string_view ptx) {
  if (size_t bad = ptx.find(badInstruction); bad != std::string_view::npos) {
    std::snprintf(link.errorLog, link.errorLogBytes,
                  "ptxas application ptx input, line %td; error   : Not a name "
                  "of any known instruction: 'no'\n"
                  "ptxas fatal   : Ptx assembly aborted due to errors",
                  std::ranges::count(ptx.substr(0, bad), '\n') + 1);
    return errorInvalidPtx;
  }
  link.cubin = concat(jitHeader, ptx);
  return 0;
}

int cuda::cuLinkCreate_v2(unsigned count, int *options, void **values,
                          Handle *state) {
  Link link = readOptions(count, options, values);
  ENTER_CONTEXT("-O", link.optLevel);
  *state = wrap(new Link(link));
  ++current->live["link"];
  return 0;
}

/// The line of `ptx` that starts with `directive`.
static std::string findDirective(const std::string &ptx,
                                 const std::string &directive) {
  size_t start = ptx.find("\n" + directive) + 1;
  return ptx.substr(start, ptx.find('\n', start) - start);
}

int cuda::cuLinkAddData_v2(Handle state, int kind, const void *data,
                           size_t size, const char *, unsigned, int *,
                           void **) {
  const char *text = static_cast<const char *>(data);
  std::string ptx(text, strnlen(text, size));
  ENTER_CONTEXT(findDirective(ptx, ".version"), " ",
                findDirective(ptx, ".target"));
  if (kind != jitInputPtx || ptx.size() == size)
    return errorInvalidValue;
  return assemble(unwrap<Link>(state), ptx);
}

int cuda::cuLinkComplete(Handle state, void **cubin, size_t *size) {
  ENTER_CONTEXT();
  *cubin = unwrap<Link>(state).cubin.data();
  *size = unwrap<Link>(state).cubin.size();
  return 0;
}

int cuda::cuLinkDestroy(Handle state) {
  ENTER_CONTEXT();
  delete &unwrap<Link>(state);
  --current->live["link"];
  return 0;
}

static const char *identify(std::string_view image) {
  if (image.starts_with(jitHeader))
    return "jit-output";
  if (image.starts_with("\177ELF"))
    return "cubin";
  if (image.starts_with("\x50\xed\x55\xba"))
    return "fatbin";
  return image.find(".version") != std::string_view::npos ? "ptx" : "garbage";
}

static int load(Handle *module, std::string_view image, Link options) {
  std::string_view format = identify(image);
  if (format == "garbage")
    return errorInvalidImage;
  if (format == "ptx")
    if (int error = assemble(options, image))
      return error;
  bool isText = format == "ptx" || format == "jit-output";
  *module = wrap(new LoadedModule{
      std::string(isText ? image : ""),
      Simulator::get().allocate(*current, sizeof(MessageRing::Channel),
                                MemoryKind::DeviceOnly)});
  ++current->live["module"];
  return 0;
}

int cuda::cuModuleLoadData(Handle *module, const void *image) {
  const char *text = static_cast<const char *>(image);
  ENTER_CONTEXT(identify(text));
  return load(module, text, {});
}

int cuda::cuModuleLoadDataEx(Handle *module, const void *image, unsigned count,
                             int *options, void **values) {
  const char *text = static_cast<const char *>(image);
  Link link = readOptions(count, options, values);
  ENTER_CONTEXT(identify(text), " -O", link.optLevel);
  return load(module, text, link);
}

int cuda::cuLibraryLoadData(Handle *library, const void *image, int *options,
                            void **values, unsigned count, int *, void **,
                            unsigned) {
  const char *text = static_cast<const char *>(image);
  Link link = readOptions(count, options, values);
  ENTER(identify(text), " -O", link.optLevel);
  if (int error = assemble(link, text))
    return error;
  *library = wrap(new Link(link));
  return 0;
}

int cuda::cuLibraryUnload(Handle library) {
  ENTER();
  delete &unwrap<Link>(library);
  return 0;
}

int cuda::cuModuleUnload(Handle module) {
  ENTER_CONTEXT();
  Simulator::get().release(unwrap<LoadedModule>(module).channel);
  delete &unwrap<LoadedModule>(module);
  --current->live["module"];
  return 0;
}

static bool mayDefine(const LoadedModule &module, const std::string &text) {
  return module.ptx.empty() || module.ptx.find(text) != std::string::npos;
}

static bool isOverAligned(std::string_view ptx, const std::string &entry) {
  ptx.remove_prefix(std::min(ptx.find(entry), ptx.size()));
  ptx = ptx.substr(0, ptx.find(')'));
  return std::ranges::any_of(std::array{32, 64, 128}, [&](int bytes) {
    return ptx.find(concat(".param .align ", bytes, " ")) !=
           std::string_view::npos;
  });
}

int cuda::cuModuleGetFunction(Handle *function, Handle module,
                              const char *name) {
  ENTER_CONTEXT(name);
  auto &loaded = unwrap<LoadedModule>(module);
  std::string entry = concat(".entry ", name, "(");
  if (!mayDefine(loaded, entry))
    return errorNotFound;
  *function = wrap(&loaded.functions.emplace_back(
      name, *current, loaded.channel, isOverAligned(loaded.ptx, entry)));
  return 0;
}

int cuda::cuModuleGetGlobal_v2(char **address, size_t *bytes, Handle module,
                               const char *name) {
  ENTER_CONTEXT(name);
  auto &loaded = unwrap<LoadedModule>(module);
  if (std::string_view(name) != MessageRing::channelSymbol ||
      !mayDefine(loaded, name))
    return errorNotFound;
  *address = loaded.channel;
  if (bytes)
    *bytes = sizeof(MessageRing::Channel);
  return 0;
}

int cuda::cuFuncGetAttribute(int *value, int attribute, Handle) {
  ENTER_CONTEXT(attribute);
  *value = attribute == functionMaxThreads  ? 1024
           : attribute == functionRegisters ? 32
                                            : 0;
  return 0;
}

int cuda::cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, Handle,
                                                      int threads, size_t) {
  ENTER_CONTEXT(threads);
  *blocks = std::min(2048 / threads, 32);
  return 0;
}

int cuda::cuFuncSetAttribute(Handle function, int attribute, int value) {
  auto &kernel = unwrap<Function>(function);
  bool isForClusters = attribute == functionLargeClusters;
  ENTER_CONTEXT(kernel.name,
                isForClusters ? " large-clusters=" : " dynamic-bytes=", value);
  if (isForClusters)
    kernel.allowsLargeClusters = value;
  else if (attribute == functionMaxDynamicShared && value <= maxSharedBytes)
    kernel.maxDynamicBytes = value;
  else
    return errorInvalidValue;
  return 0;
}

std::string cuda::describe(Handle function, const LaunchShape &shape,
                           Handle stream) {
  return concat(unwrap<Function>(function).name, " ",
                getStream(stream).describe(shape));
}

fake::Work cuda::prepareLaunch(Handle function, const LaunchShape &shape,
                               void **pointers, void **extra) {
  const auto &kernel = unwrap<Function>(function);
  if ((extra && (pointers || kernel.isOverAligned)) ||
      shape.dynamicWorkgroupBytes > kernel.maxDynamicBytes ||
      (shape.hasCluster() && getArch() < 90) ||
      (volume(shape.cluster) > portableClusterBlocks &&
       !kernel.allowsLargeClusters))
    return nullptr;

  std::byte *packed = nullptr;
  size_t size = 0;
  for (; extra && *extra; extra += 2) {
    if (std::bit_cast<intptr_t>(extra[0]) == launchBufferPointer)
      packed = static_cast<std::byte *>(extra[1]);
    else if (std::bit_cast<intptr_t>(extra[0]) == launchBufferSize)
      size = *static_cast<size_t *>(extra[1]);
  }
  return fake::prepareKernel(kernel.name, {shape, {packed, size}, pointers},
                             kernel.channel);
}

static int launch(Handle function, const LaunchShape &shape, Handle stream,
                  void **pointers, void **extra) {
  if (&unwrap<Function>(function).device != current ||
      &getStream(stream).device != current)
    return errorInvalidHandle;
  fake::Work work = prepareLaunch(function, shape, pointers, extra);
  if (!work)
    return errorInvalidValue;
  getStream(stream).launch(std::move(work), shape);
  return 0;
}

int cuda::cuLaunchKernel(Handle function, unsigned gridX, unsigned gridY,
                         unsigned gridZ, unsigned blockX, unsigned blockY,
                         unsigned blockZ, unsigned sharedBytes, Handle stream,
                         void **pointers, void **extra) {
  LaunchShape shape{
      {gridX, gridY, gridZ}, {blockX, blockY, blockZ}, {}, sharedBytes};
  ENTER_CONTEXT(describe(function, shape, stream));
  return launch(function, shape, stream, pointers, extra);
}

int cuda::cuLaunchKernelEx(const LaunchConfig *config, Handle function,
                           void **pointers, void **extra) {
  LaunchShape shape{
      widen(config->grid), widen(config->block), {}, config->sharedBytes};
  for (const LaunchAttribute &attribute :
       std::span(config->attributes, config->numAttributes))
    if (attribute.id == launchClusterSize)
      shape.cluster = widen(attribute.value);
  ENTER_CONTEXT(describe(function, shape, config->stream));
  return launch(function, shape, config->stream, pointers, extra);
}

int cuda::cuTensorMapEncodeTiled(void *encoded, int, uint32_t rank,
                                 void *address, const uint64_t *,
                                 const uint64_t *strides, const uint32_t *box,
                                 const uint32_t *, int, int, int, int) {
  ENTER_CONTEXT("rank ", rank);
  auto isOdd = [](uint64_t stride) { return stride % 16 != 0; };
  auto isTooLong = [](uint32_t side) { return side > 256; };
  if (!Simulator::get().resolve(address, 1) ||
      std::bit_cast<uintptr_t>(encoded) % 64 ||
      std::bit_cast<uintptr_t>(address) % 16 ||
      std::any_of(strides, strides + rank - 1, isOdd) ||
      std::any_of(box, box + rank, isTooLong))
    return errorInvalidValue;
  std::memset(encoded, 0, TensorMapSpec::encodedBytes);
  return 0;
}
