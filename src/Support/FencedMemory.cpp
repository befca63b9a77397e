// Allocates memory between guard regions. As in Electric Fence, the data is
// placed at the end of its pages, since overruns are commoner than underruns.

#include "Support/FencedMemory.h"

#include "llvm/Support/MathExtras.h"
#include "llvm/Support/Process.h"

#include <sys/mman.h>

using namespace gpurunner;

/// Large, since concurrent blocks access addresses that are far apart.
static constexpr size_t fenceBytes = size_t(8) << 20;

Result<std::unique_ptr<Memory>> FencedMemory::allocate(size_t bytes) {
  size_t padded = llvm::alignTo(bytes, alignment) + alignment;
  size_t usable =
      llvm::alignTo(padded, llvm::sys::Process::getPageSizeEstimate());
  size_t total = fenceBytes + usable + fenceBytes;
  Failure failure(ExitStatus::Failed,
                  concat("cannot allocate ", bytes, " bytes"));
  void *mapped =
      mmap(nullptr, total, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED)
    return failure;
  std::span mapping(static_cast<char *>(mapped), total);
  char *pages = &mapping[fenceBytes];
  auto memory =
      std::make_unique<FencedMemory>(pages + usable - padded, mapping);
  if (mprotect(pages, usable, PROT_READ | PROT_WRITE) != 0)
    return failure;
  // Faults on small pages would take longer than filling a large array does.
  madvise(pages, usable, MADV_HUGEPAGE);
  return memory;
}

FencedMemory::~FencedMemory() { munmap(mapping.data(), mapping.size()); }
