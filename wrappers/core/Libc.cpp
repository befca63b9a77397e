// Replacements for `malloc`, `free`, `printf`, `exit` and related functions,
// which confine their effects to the current run.

#include "core/Run.h"
#include "core/Symbols.h"

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

using namespace gpurunner;

static void *track(void *block, size_t bytes) {
  if (!block)
    Run::current().noteFailedAllocation(bytes);
  HostHeap *heap = Run::current().getHeap();
  return heap ? heap->add(block) : block;
}

/// A buffer's mirror on a GPU keeps its alignment, and with `malloc`'s own each
/// subgroup's access would straddle one more sector.
static void *allocateForProgram(size_t bytes) {
  constexpr size_t sectorAlignment = 64;
  void *block = nullptr;
  if (bytes < sectorAlignment || !Run::current().hasGpu())
    block = std::malloc(bytes);
  else if (posix_memalign(&block, sectorAlignment, bytes) != 0)
    block = nullptr;
  return track(block, bytes);
}

static void forget(void *block) {
  if (HostHeap *heap = Run::current().getHeap())
    heap->remove(block);
}

static void *reallocate(void *block, size_t bytes) {
  forget(block);
  void *moved = std::realloc(block, bytes);
  track(moved, bytes);
  if (!moved && bytes)
    track(block, bytes);
  return moved;
}

void gpurunner::gpurunnerCpuFree(void *block) {
  forget(block);
  std::free(block);
}

static void freeWhenUnused(void *block) {
  Run &run = Run::current();
  if (!run.hasGpu() || !block)
    return gpurunnerCpuFree(block);
  forget(block);
  run.onGpu([&](Gpu &gpu, const Gpu::Caller &) { return gpu.freeHost(block); });
}

static int printFormatted(const char *format, ...) {
  char *text = nullptr;
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (length >= 0) {
    Run::print({text, size_t(length)});
    std::free(text);
  }
  return length;
}

void gpurunner::addLibcSymbols(SymbolTable &table) {
  table.add("malloc", allocateForProgram, ForKernels);
  table.add(
      "calloc", +[](size_t count, size_t bytes) {
        return track(std::calloc(count, bytes), count * bytes);
      });
  table.add(
      "aligned_alloc", +[](size_t alignment, size_t bytes) {
        return track(std::aligned_alloc(alignment, bytes), bytes);
      });
  table.add(
      "posix_memalign", +[](void **block, size_t alignment, size_t bytes) {
        int error = posix_memalign(block, alignment, bytes);
        track(error ? nullptr : *block, bytes);
        return error;
      });
  table.add("realloc", reallocate);
  table.add("free", freeWhenUnused, MayFail);

  // LLVM simplifies some `printf` calls to `puts` or `putchar`.
  table.add("printf", printFormatted);
  table.add(
      "puts", +[](const char *line) { return printFormatted("%s\n", line); });
  table.add(
      "putchar", +[](int letter) {
        printFormatted("%c", letter);
        return int(uint8_t(letter));
      });
  for (const char *name : {"exit", "_exit", "_Exit", "quick_exit"})
    table.add(name, +[](int status) { Run::current().exit(status); });
}
