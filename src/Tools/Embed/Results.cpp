// A result that is a new allocation in the right place changes hands. Any other
// gets a dense copy: an argument, a global, a strided view, or one of two in
// one allocation.

#include "Tools/Embed/Results.h"
#include "contracts/RuntimeCalls.h"
#include "contracts/SanitizerAbi.h"
#include "core/Run.h"
#include "core/Strided.h"

using namespace gpurunner;

using Caller = const Gpu::Caller &;

void gpurunner::declareForeign(const Buffer &buffer) {
  gpurunnerSanitizeDeclare(&buffer, int(sanitizer::Storage::Foreign),
                           /*site=*/0);
}

void gpurunner::forgetForeign(const Buffer &buffer) {
  if (Range::of(buffer).empty())
    return;
  declareForeign(buffer);
  gpurunnerSanitizeDealloc(&buffer, /*site=*/0);
}

namespace {
class ResultTaker {
public:
  ResultTaker(const Call &call, const Function::Slot &slot,
              const Buffer &buffer)
      : buffer(buffer), array(OwnedArray::view(slot.element, buffer)),
        gpu(call.isOnGpu() ? call.function.gpu : nullptr),
        stream(call.stream.value_or(nullptr)),
        site(call.function.callable.signature.site) {}

  /// `isOurs` if nothing else refers to the buffer's allocation.
  OwnedArray take(bool isOurs);

private:
  std::unique_ptr<Memory> takeBlock(char *address);
  void copy();
  void release();

  Run &run = Run::current();
  const Buffer &buffer;
  OwnedArray array;
  SharedGpu *gpu;
  void *stream;
  SiteId site;
};
} // namespace

std::unique_ptr<Memory> ResultTaker::takeBlock(char *address) {
  std::unique_ptr<Memory> block;
  run.onGpu([&](Gpu &own, Caller) {
    block = own.getAllocations().takeBlock(address);
    return Status();
  });
  return block;
}

/// Whether the elements fill their range, forwards. Not every library takes any
/// other layout.
static bool isCompact(const Buffer &buffer) {
  return std::ranges::all_of(buffer.strides(),
                             [](int64_t one) { return one > 0; }) &&
         Range::of(buffer).size() == countDenseBytes(buffer);
}

void ResultTaker::copy() {
  array.setDenseStrides();
  llvm::SmallVector<int64_t, 16> words(sizeof(MemRefHeader) / sizeof(int64_t));
  llvm::append_range(words, array.shape);
  llvm::append_range(words, array.strides);
  Buffer target{reinterpret_cast<MemRefHeader *>(words.data()), buffer.rank,
                buffer.elementBytes, /*isWritten=*/1};
  Buffer source = buffer;
  source.isWritten = 0;
  if (gpu) {
    gpurunnerAlloc(&target, /*isHostShared=*/0);
    array.data = target.header->aligned;
    gpurunnerCopy(noToken, &target, &source);
    array.memory = takeBlock(array.data);
    return;
  }

  auto block = allocateOnHost(countDenseBytes(target));
  if (block.failed())
    return run.fail(block.failure());
  array.memory = std::move(*block);
  array.data = target.header->aligned = array.memory->address;
  if (run.hasGpu() && run.askGpu<bool>([&](Gpu &own, Caller) {
        return own.isDeviceOnly(Range::of(source).begin);
      }))
    gpurunnerCopy(noToken, &target, &source);
  else if (!run.hasFailed())
    // It copies without a sanitizer too.
    gpurunnerSanitizeCopyBuffer(&target, &source, site);
}

void ResultTaker::release() {
  char *allocated = buffer.header->allocated;
  if (run.getHeap()->remove(allocated)) {
    forgetForeign(buffer);
    if (run.hasGpu())
      run.onGpu([&](Gpu &own, Caller) { return own.freeHost(allocated); });
    else
      std::free(allocated);
  } else if (run.hasGpu() && run.askGpu<bool>([&](Gpu &own, Caller) {
               return own.getAllocations().find(allocated) != nullptr;
             })) {
    gpurunnerDealloc(&buffer);
  }
}

OwnedArray ResultTaker::take(bool isOurs) {
  char *allocated = buffer.header->allocated;
  bool changesHands = isOurs && isCompact(buffer);
  if (changesHands && gpu) {
    array.memory = takeBlock(allocated);
  } else if (changesHands && run.getHeap()->remove(allocated)) {
    array.memory = std::make_unique<HeapBlock>(allocated);
    forgetForeign(buffer);
  }
  if (!array.memory) {
    copy();
    if (isOurs)
      release();
  }
  std::tie(array.gpu, array.stream) = std::pair(gpu, stream);
  return std::move(array);
}

void gpurunner::takeResults(Call &call) {
  const Function &function = call.function;
  llvm::SmallVector<std::pair<const Function::Slot *, Buffer>> results;
  for (const Function::Slot &slot : function.results)
    if (slot.type->isMemRef)
      results.emplace_back(&slot, slot.getBuffer(call.words.data()));
  if (results.empty())
    return;
  Run::setSite(function.callable.signature.site);
  if (!call.isOnGpu() && Run::current().hasGpu())
    gpurunnerWaitAll();
  for (auto [i, result] : llvm::enumerate(results)) {
    const auto &[slot, buffer] = result;
    bool isLast =
        llvm::none_of(llvm::drop_begin(results, i + 1), [&](auto &other) {
          return other.second.header->allocated == buffer.header->allocated;
        });
    call.arrays.push_back(
        ResultTaker(call, *slot, buffer)
            .take(isLast && !function.callable.mayKeepResults));
  }
}
