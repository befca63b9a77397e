// Upstream's `mgpu*` functions, for IR that is lowered already and for TMA, as
// a thin layer over the run. Their streams and events are tokens.

#include "compat/Compat.h"
#include "contracts/RuntimeCalls.h"
#include "core/Run.h"

using namespace gpurunner;

using Caller = const Gpu::Caller &;

namespace {
/// A descriptor of rank 1, which is also what MemGetDeviceMemRef returns.
struct Vector {
  Vector(void *data, size_t size)
      : header{static_cast<char *>(data), static_cast<char *>(data), 0},
        size(static_cast<int64_t>(size)) {}
  Vector(MemRefHeader header, int64_t size, int64_t stride)
      : header(header), size(size), stride(stride) {}

  Buffer asBuffer(int64_t elementBytes = 1, bool isWritten = true) {
    return {&header, 1, elementBytes, isWritten};
  }

  MemRefHeader header;
  int64_t size;
  int64_t stride = 1;
};
} // namespace

//===----------------------------------------------------------------------===//
// Modules and launches
//===----------------------------------------------------------------------===//

static const DeviceImage *adopt(ImageFormat format, std::string bytes,
                                uint32_t optLevel) {
  return Run::current().askGpu<const DeviceImage *>([&](Gpu &gpu, Caller) {
    return &gpu.getKernels().adopt({"", format, std::move(bytes), optLevel});
  });
}

static const DeviceImage *loadModule(const char *data, size_t bytes) {
  return adopt(ImageFormat::Fatbin, std::string(data, bytes), 0);
}

static const DeviceImage *loadPtx(const char *ptx, int32_t optLevel) {
  return adopt(ImageFormat::Ptx, ptx, optLevel);
}

static const LoadedKernel *getFunction(const DeviceImage *image,
                                       const char *name) {
  return Run::current().askGpu<const LoadedKernel *>([&](Gpu &gpu, Caller) {
    return gpu.getKernels().load(gpu.getDevice(), *image, {name, name});
  });
}

static void launchClusters(const LoadedKernel *kernel, int64_t clusterX,
                           int64_t clusterY, int64_t clusterZ, int64_t gridX,
                           int64_t gridY, int64_t gridZ, int64_t blockX,
                           int64_t blockY, int64_t blockZ, int32_t sharedBytes,
                           Token stream, void **arguments) {
  LaunchShape shape{{gridX, gridY, gridZ},
                    {blockX, blockY, blockZ},
                    {clusterX, clusterY, clusterZ},
                    sharedBytes};
  Run::current().onGpu([&](Gpu &gpu, Caller caller) {
    return gpu.launch(caller, stream, *kernel, {shape, {}, arguments}, {});
  });
}

static void launch(const LoadedKernel *kernel, int64_t gridX, int64_t gridY,
                   int64_t gridZ, int64_t blockX, int64_t blockY,
                   int64_t blockZ, int32_t sharedBytes, Token stream,
                   void **arguments) {
  launchClusters(kernel, 0, 0, 0, gridX, gridY, gridZ, blockX, blockY, blockZ,
                 sharedBytes, stream, arguments);
}

//===----------------------------------------------------------------------===//
// Memory
//===----------------------------------------------------------------------===//

static void *allocate(uint64_t bytes, Token, uint8_t isHostShared) {
  Vector memory(nullptr, bytes);
  Buffer buffer = memory.asBuffer();
  gpurunnerAlloc(&buffer, isHostShared & 1);
  return memory.header.aligned;
}

template <void (*Op)(const Buffer *)>
static void applyToBytes(void *data, uint64_t bytes) {
  Vector memory(data, bytes);
  Buffer buffer = memory.asBuffer();
  Op(&buffer);
}

template <void (*Op)(const Buffer *)>
static void applyToMemRef(int64_t rank, MemRefHeader *header,
                          int64_t elementBytes) {
  Buffer buffer{header, rank, elementBytes, /*isWritten=*/1};
  Op(&buffer);
}

static void release(void *data) {
  if (data)
    applyToBytes<gpurunnerDealloc>(data, 0);
}

static void copy(void *to, void *from, size_t bytes, Token stream) {
  Vector target(to, bytes), source(from, bytes);
  Buffer written = target.asBuffer(), read = source.asBuffer(1, false);
  gpurunnerCopy(stream, &written, &read);
}

template <typename T>
static void fill(void *to, T value, size_t count, Token stream) {
  Vector target(to, count);
  Buffer buffer = target.asBuffer(sizeof(T));
  gpurunnerFill(stream, &buffer, &value);
}

static void findOnDevice(Vector *result, const Vector *host) {
  *result = *host;
  Range range = Range::of(result->asBuffer(sizeof(int32_t)));
  char *address = Run::current().askGpu<char *>(
      [&](Gpu &gpu, Caller) { return gpu.findDeviceAddress(range); });
  result->header.allocated += address - range.begin;
  result->header.aligned += address - range.begin;
}

/// MLIR returns a struct of five words through a hidden pointer, as C does.
static Vector findExpandedOnDevice(char *allocated, char *aligned,
                                   int64_t offset, int64_t size,
                                   int64_t stride) {
  Vector memref({allocated, aligned, offset}, size, stride);
  findOnDevice(&memref, &memref);
  return memref;
}

//===----------------------------------------------------------------------===//
// Tensor maps
//===----------------------------------------------------------------------===//

static void encodeTensorMap(void *encoded, uint32_t dataType, uint32_t rank,
                            void *address, const uint64_t *sizes,
                            const uint64_t *strideBytes, const uint32_t *box,
                            const uint32_t *elementStrides, uint32_t interleave,
                            uint32_t swizzle, uint32_t l2Promotion,
                            uint32_t outOfBoundsFill) {
  Run::current().onGpu([&](Gpu &gpu, Caller) {
    return gpu.getDevice().encodeTensorMap(
        encoded,
        {dataType, rank, address, sizes, strideBytes, box, elementStrides,
         interleave, swizzle, l2Promotion, outOfBoundsFill});
  });
}

static void *createTensorMap(int64_t rank, MemRefHeader *header,
                             uint32_t dataType, uint32_t interleave,
                             uint32_t swizzle, uint32_t l2Promotion,
                             uint32_t outOfBoundsFill,
                             const int64_t *boxSizes) {
  constexpr int64_t maxRank = 5;
  // By CUtensorMapDataType.
  constexpr std::array elementBytes{1, 2, 4, 4, 8, 8, 2, 4, 8, 2, 4, 4, 4};
  auto refuse = [](const char *need) {
    Run::current().fail(
        {ExitStatus::Failed, concat("a tensor map needs ", need)});
    return nullptr;
  };
  if (rank < 1 || rank > maxRank || dataType >= elementBytes.size())
    return refuse("a rank from 1 to 5, and elements of a type that the "
                  "hardware can move");
  Buffer tensor{header, rank, elementBytes[dataType], /*isWritten=*/1};
  if (tensor.sizes().back() > 1 && tensor.strides().back() != 1)
    return refuse("a buffer whose innermost stride is 1");

  // The driver lists the innermost axis first, and leaves its stride out.
  std::array<uint64_t, maxRank> sizes{}, strides{};
  std::array<uint32_t, maxRank> box{}, steps{1, 1, 1, 1, 1};
  for (int64_t i = 0, axis = rank - 1; i < rank; ++i, --axis) {
    sizes[i] = tensor.sizes()[axis];
    strides[i] = tensor.strides()[axis] * tensor.elementBytes;
    box[i] = boxSizes[axis];
  }

  // The map outlives any launch, so a plain buffer is mapped, not mirrored.
  char *address = Run::current().askGpu<char *>([&](Gpu &gpu, Caller) {
    return gpu.findDeviceAddress(Range::of(tensor));
  });
  alignas(128) std::array<char, TensorMapSpec::encodedBytes> encoded{};
  encodeTensorMap(encoded.data(), dataType, rank, address, sizes.data(),
                  &strides[1], box.data(), steps.data(), interleave, swizzle,
                  l2Promotion, outOfBoundsFill);
  return Run::current().askGpu<char *>([&](Gpu &gpu, Caller) {
    return gpu.getConstants().intern(gpu.getDevice(), encoded);
  });
}

static void doNothing() {}

void gpurunner::addMgpuSymbols(SymbolTable &table) {
  table.add("mgpuModuleLoad", loadModule);
  table.add("mgpuModuleLoadJIT", loadPtx);
  table.add("mgpuModuleGetFunction", getFunction);
  table.add("mgpuLaunchKernel", launch, IsLaunch);
  table.add("mgpuLaunchClusterKernel", launchClusters, IsLaunch);
  table.add("mgpuSetDefaultDevice", gpurunnerSetDevice);

  table.add("mgpuStreamCreate", gpurunnerNewToken, StartsStream);
  table.add("mgpuStreamSynchronize", gpurunnerWait);
  table.add("mgpuStreamWaitEvent", gpurunnerJoin);
  table.add("mgpuEventCreate", gpurunnerNewToken);
  table.add("mgpuEventSynchronize", gpurunnerWait);
  table.add("mgpuEventRecord", gpurunnerJoin);

  // The run owns these.
  table.add("mgpuModuleUnload", doNothing);
  table.add("mgpuStreamDestroy", doNothing);
  table.add("mgpuEventDestroy", doNothing);

  table.add("mgpuMemAlloc", allocate);
  table.add("mgpuMemFree", release);
  table.add("mgpuMemcpy", copy);
  table.add("mgpuMemset16", fill<uint16_t>);
  table.add("mgpuMemset32", fill<uint32_t>);
  table.add("mgpuMemHostRegister", applyToBytes<gpurunnerRegister>);
  table.add("mgpuMemHostRegisterMemRef", applyToMemRef<gpurunnerRegister>);
  table.add("mgpuMemHostUnregisterMemRef", applyToMemRef<gpurunnerUnregister>);
  table.add(
      "mgpuMemHostUnregister", +[](char *data) {
        Run::current().onGpu(
            [&](Gpu &gpu, Caller) { return gpu.unregisterHostAt(data); });
      });
  for (std::string type : {"Float", "Int32"}) {
    std::string name = "mgpuMemGetDeviceMemRef1d" + type;
    table.add(name, findExpandedOnDevice);
    table.add("_mlir_ciface_" + name, findOnDevice);
  }

  table.add("mgpuTensorMapEncodeTiled", encodeTensorMap);
  table.add("mgpuTensorMapEncodeTiledMemref", createTensorMap);
}
