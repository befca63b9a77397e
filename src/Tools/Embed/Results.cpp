// A result that is a new allocation in the right place changes hands. Any other
// is copied: a view of an argument, a global, or one of two in one allocation.

#include "Tools/Embed/Results.h"
#include "contracts/RuntimeCalls.h"
#include "contracts/SanitizerAbi.h"
#include "core/Run.h"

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
/// A descriptor of plain bytes.
struct Bytes {
  Bytes(char *data, size_t size) : header{data, data, 0}, size(int64_t(size)) {}
  Buffer asBuffer(bool isWritten) { return {&header, 1, 1, isWritten}; }

  MemRefHeader header;
  int64_t size, stride = 1;
};

class ResultTaker {
public:
  ResultTaker(const Call &call, const Function::Slot &slot,
              const Buffer &buffer)
      : buffer(buffer), array(OwnedArray::view(slot.element, buffer)),
        gpu(call.isOnGpu() ? call.function.gpu : nullptr),
        stream(call.stream.value_or(nullptr)) {}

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

void ResultTaker::copy() {
  Range range = array.getRange();
  size_t skew = array.getSkew();
  std::unique_ptr<Memory> memory;
  if (gpu) {
    Bytes whole(nullptr, skew + range.size());
    Buffer fresh = whole.asBuffer(true);
    gpurunnerAlloc(&fresh, /*isHostShared=*/0);
    // The block stays the run's until the copy is issued.
    Bytes to(whole.header.aligned + skew, range.size()),
        from(range.begin, range.size());
    Buffer target = to.asBuffer(true), source = from.asBuffer(false);
    gpurunnerCopy(noToken, &target, &source);
    memory = takeBlock(whole.header.allocated);
  } else if (auto block = allocateOnHost(skew + range.size()); block.failed()) {
    run.fail(block.failure());
  } else {
    memory = std::move(*block);
    Bytes to(memory->address + skew, range.size()),
        from(range.begin, range.size());
    Buffer target = to.asBuffer(true), source = from.asBuffer(false);
    if (run.hasGpu() && run.askGpu<bool>([&](Gpu &own, Caller) {
          return own.isDeviceOnly(range.begin);
        }))
      gpurunnerCopy(noToken, &target, &source);
    else if (!run.hasFailed())
      std::copy(range.begin, range.end, to.header.aligned);
  }
  if (memory)
    array.moveTo(std::move(memory));
}

void ResultTaker::release() {
  char *allocated = buffer.header->allocated;
  if (run.getHeap()->remove(allocated)) {
    forgetForeign(buffer);
    run.onGpu([&](Gpu &own, Caller) { return own.freeHost(allocated); });
  } else if (run.hasGpu() && run.askGpu<bool>([&](Gpu &own, Caller) {
               return own.getAllocations().find(allocated) != nullptr;
             })) {
    gpurunnerDealloc(&buffer);
  }
}

OwnedArray ResultTaker::take(bool isOurs) {
  char *allocated = buffer.header->allocated;
  if (isOurs && gpu) {
    array.memory = takeBlock(allocated);
  } else if (isOurs && run.getHeap()->remove(allocated)) {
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
