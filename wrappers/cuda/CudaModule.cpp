// Compiles PTX with the driver's JIT and caches the cubin: compiling takes tens
// of milliseconds, and loading a cubin about 0.1 ms.

#include "cuda/CudaModule.h"
#include "core/MessageRing.h"
#include "cuda/CudaQueue.h"
#include "cuda/PtxLog.h"

#include <bit>

using namespace gpurunner;
using namespace gpurunner::cuda;

/// The driver drops what overflows the buffer of its own printf, which only
/// kernels compiled elsewhere use.
static constexpr size_t driverPrintfBytes = size_t(256) << 20;

namespace {
/// The options of the driver's JIT, and the log that it writes through them.
struct JitOptions {
  explicit JitOptions(const DeviceImage &image)
      : image(image), values{log.data(), std::bit_cast<void *>(log.size() - 1),
                             std::bit_cast<void *>(size_t(image.optLevel)),
                             std::bit_cast<void *>(size_t(image.hasLines))} {}

  Status explain(Status status) const {
    if (status.failed() && log[0])
      return explainPtxLog(image, log.data());
    return status;
  }

  const DeviceImage &image;
  std::array<char, 4096> log{};
  std::array<int, 4> keys{jitErrorLog, jitErrorLogBytes, jitOptLevel,
                          jitLineInfo};
  std::array<void *, 4> values;
};
} // namespace

Result<std::string> CudaModule::assemble(const DeviceImage &image) {
  JitOptions options(image);
  Owned<&Api::linkDestroy> link(context);
  GPURUNNER_TRY(context.call(&Api::linkCreate, options.keys.size(),
                             options.keys.data(), options.values.data(),
                             link.out()));
  GPURUNNER_TRY(options.explain(context.call(
      &Api::linkAddData, link.get(), jitInputPtx, image.bytes.c_str(),
      image.bytes.size() + 1, "kernel", 0, nullptr, nullptr)));
  void *cubin = nullptr;
  size_t size = 0;
  GPURUNNER_TRY(options.explain(
      context.call(&Api::linkComplete, link.get(), &cubin, &size)));
  return std::string(static_cast<char *>(cubin), size);
}

/// Only the driver's linker hands back a cubin, and it differs from the plain
/// JIT in two ways. It reads a bound on the block as if `.minnctapersm 1` came
/// with it, and may then spend 138 registers on a loop that needs 33. And it
/// aligns dynamic workgroup memory to 16 bytes whatever the PTX says, which is
/// too little for TMA and wgmma.
static bool survivesLinker(std::string_view ptx) {
  auto count = [&](std::string_view text) {
    size_t found = 0;
    for (size_t at = ptx.find(text); at != std::string_view::npos;
         at = ptx.find(text, at + 1))
      ++found;
    return found;
  };
  bool hasBareBound =
      count(".maxntid") + count(".reqntid") > count(".minnctapersm");
  bool needsAlignment =
      count(".extern .shared") &&
      (count("cp.async.bulk") || count("wgmma.") || count("tcgen05."));
  return !hasBareBound && !needsAlignment;
}

Status CudaModule::raiseLimit(int limit, size_t value) {
  size_t current = 0;
  GPURUNNER_TRY(context.call(&Api::ctxGetLimit, &current, limit));
  return current < value ? context.call(&Api::ctxSetLimit, limit, value)
                         : Status();
}

Status CudaModule::initialize(const DeviceImage &image,
                              const CubinCache &cache) {
  if (image.format == ImageFormat::Linked) {
    GPURUNNER_TRY(context.enter());
    GPURUNNER_LET(object, cache.loadObject(image.bytes));
    linked = std::move(object);
    return {};
  }
  // The limit cannot be raised once such a kernel has run, so ignore failure.
  if (image.bytes.find("vprintf") != std::string::npos)
    (void)raiseLimit(limitPrintfBytes, driverPrintfBytes);

  auto loadBytes = [&](const std::string &bytes) {
    return context.call(&Api::moduleLoadData, module.out(), bytes.c_str());
  };
  if (image.format != ImageFormat::Ptx)
    return loadBytes(image.bytes);

  // Without a cache of ours, the driver's own serves.
  if (!cache.blobs || !survivesLinker(image.bytes)) {
    JitOptions jit(image);
    return jit.explain(context.call(&Api::moduleLoadDataEx, module.out(),
                                    image.bytes.c_str(), jit.keys.size(),
                                    jit.keys.data(), jit.values.data()));
  }

  std::string options = concat("-O", image.optLevel);
  BlobCache::Key key = {image.bytes, cache.compiler, options};
  if (std::optional<std::string> cubin = cache.blobs->find(key))
    return loadBytes(*cubin);
  GPURUNNER_LET(cubin, assemble(image));
  GPURUNNER_TRY(loadBytes(cubin));
  cache.blobs->store(key, cubin);
  return {};
}

Result<char *> CudaModule::findChannel(const DeviceImage &image) {
  if (linked) {
    GPURUNNER_LET(address, linked->find(image.bytes));
    return static_cast<char *>(address);
  }
  char *address = nullptr;
  size_t bytes = 0;
  GPURUNNER_TRY(context.call(&Api::moduleGetGlobal, &address, &bytes,
                             module.get(), MessageRing::channelSymbol));
  return address;
}

Result<std::unique_ptr<Kernel>> CudaModule::load(const KernelInfo &info) {
  auto kernel = std::make_unique<CudaKernel>(context);
  if (linked) {
    GPURUNNER_LET(function, linked->find(info.symbol));
    kernel->function = static_cast<Handle>(function);
  } else if (Status found =
                 context.call(&Api::moduleGetFunction, &kernel->function,
                              module.get(), info.symbol.c_str());
             found.failed()) {
    return found.failure().note(concat("the kernel is '", info.name, "'"));
  }
  GPURUNNER_TRY(context.call(&Api::funcGetAttribute, &kernel->maxThreads,
                             functionMaxThreads, kernel->function));

  // A launch that has to grow the stacks first waits for all other kernels.
  int stackBytes = 0;
  GPURUNNER_TRY(context.call(&Api::funcGetAttribute, &stackBytes,
                             functionLocalBytes, kernel->function));
  if (stackBytes)
    GPURUNNER_TRY(raiseLimit(limitStackBytes, stackBytes));
  return kernel;
}
