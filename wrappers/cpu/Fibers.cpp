// Switches stacks. Thread::frame points to the Context of the side that is not
// running: the fiber's or the scheduler's.

#include "cpu/Fibers.h"
#include "contracts/FiberAbi.h"
#include "core/Pages.h"
#include "core/Run.h"

#include <sys/mman.h>

using namespace gpurunner;
using namespace gpurunner::cpu;

/// Twice the limit on private memory. Only the pages in use take any room.
static constexpr size_t stackBytes = size_t(1) << 20;
/// A guard page takes two of the 65,530 mappings that Linux allows a process.
/// Only a grid whose blocks all wait for each other has more threads at once.
static constexpr size_t maxGuardedStacks = 16384;
static std::atomic<size_t> numStacks = 0;

namespace {
/// What gpurunnerSwitchStacks() leaves on the stack that it switches from.
struct Context {
  SwitchStacks switchStacks;
  void *r15, *r14;
  Thread *r13;
  void (*r12)(Thread *);
  void **rbx;
  void *rbp;
  void (*returnAddress)();
};
} // namespace

extern "C" void gpurunnerSwitchStacks(void **frame);
/// Calls r12 with r13. Its unwind table leads from the Context at *rbx into the
/// scheduler, so that a backtrace goes on to the launch.
extern "C" void gpurunnerEnterFiber();
asm(R"(
  .pushsection .text
  .type gpurunnerSwitchStacks, @function
gpurunnerSwitchStacks:
  .cfi_startproc
  .irp register, rbp, rbx, r12, r13, r14, r15
  push %\register
  .cfi_adjust_cfa_offset 8
  .cfi_rel_offset %\register, 0
  .endr
  lea gpurunnerSwitchStacks(%rip), %rax
  push %rax
  .cfi_adjust_cfa_offset 8
  mov (%rdi), %rax
  mov %rsp, (%rdi)
  mov %rax, %rsp
  .irp register, rax, r15, r14, r13, r12, rbx, rbp
  pop %\register
  .cfi_adjust_cfa_offset -8
  .endr
  ret
  .cfi_endproc
  .size gpurunnerSwitchStacks, . - gpurunnerSwitchStacks

  .type gpurunnerEnterFiber, @function
gpurunnerEnterFiber:
  .cfi_startproc
  # DW_CFA_def_cfa_expression: DW_OP_breg3 0, DW_OP_deref, DW_OP_plus_uconst 64
  .cfi_escape 0x0f, 5, 0x73, 0, 0x06, 0x23, 64
  .cfi_offset %rbp, -16
  .cfi_offset %rbx, -24
  .cfi_offset %r12, -32
  .cfi_offset %r13, -40
  .cfi_offset %r14, -48
  .cfi_offset %r15, -56
  mov %r13, %rdi
  call *%r12
  mov %rbx, %rdi
  call gpurunnerSwitchStacks
  ud2
  .cfi_endproc
  .size gpurunnerEnterFiber, . - gpurunnerEnterFiber
  .popsection
)");

Fibers::Fibers(size_t numThreads) {
  size_t bytes = numThreads * stackBytes;
  void *start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) {
    Run::current().fail({ExitStatus::Failed,
                         "there is no room for a stack for each thread; run "
                         "without -g, or with -O1"});
    abandonGuardedCall();
  }
  stacks = {static_cast<char *>(start), bytes};
  madvise(start, bytes, MADV_NOHUGEPAGE);
  if ((numStacks += numThreads) <= maxGuardedStacks)
    for (size_t i = 0; i < numThreads; ++i)
      mprotect(&stacks[i * stackBytes], getPageSize(), PROT_NONE);
}

Fibers::~Fibers() {
  numStacks -= size();
  munmap(stacks.data(), stacks.size());
}

size_t Fibers::size() const { return stacks.size() / stackBytes; }

char *Fibers::getTop(const Thread &thread) const {
  return stacks.data() + (thread.ids[LinearThreadId] + 1) * stackBytes;
}

void Fibers::resume(Thread &thread, void (*body)(Thread *)) const {
  char *top = getTop(thread);
  if (!thread.frame)
    thread.frame = new (top - sizeof(Context))
        Context{.switchStacks = gpurunnerSwitchStacks,
                .r13 = &thread,
                .r12 = body,
                .rbx = &thread.frame,
                .returnAddress = gpurunnerEnterFiber};
  gpurunnerSwitchStacks(&thread.frame);
  thread.frameBytes = top - static_cast<char *>(thread.frame);
}
