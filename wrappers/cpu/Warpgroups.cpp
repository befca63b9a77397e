// Executes a wgmma, and follows its group.

#include "cpu/Warpgroups.h"
#include "cpu/MatrixDescriptor.h"
#include "cpu/PackedElements.h"
#include "tensorcore/Multiply.h"

using namespace gpurunner;
using namespace gpurunner::cpu;

/// Calls `visit(packed, registers, i, index)` for element `i` of each thread's
/// accumulator, which is element `index` of the matrix with `n` columns.
template <typename Visit>
static void forEachAccumulator(std::span<const Request> threads, size_t n,
                               matrix::Element element, const Visit &visit) {
  withPacked(getWidth(element), [&](auto packed) {
    for (size_t thread = 0; thread < threads.size(); ++thread) {
      size_t row = thread / warpSize * 16 + thread % warpSize / 4;
      size_t first = row * n + thread % 4 * 2;
      char *registers = threads[thread].registers;
      for (size_t tile = 0; tile < n / 8; ++tile)
        for (size_t i = 0; i < 4; ++i)
          visit(packed, registers, tile * 4 + i,
                first + tile * 8 + i / 2 * 8 * n + i % 2);
    }
  });
}

static void compute(const matrix::Wgmma &wgmma, const SharedMatrix &sharedA,
                    const SharedMatrix &sharedB,
                    std::span<const Request> threads) {
  const matrix::Product &product = wgmma.product;
  size_t m = product.m, n = product.n, k = product.k;
  static thread_local std::vector<uint32_t> words;
  words.resize(m * k + k * n + m * n);
  uint32_t *a = words.data(), *b = a + m * k, *c = b + k * n;
  sharedA.unpack(product.a, a, k, 1);
  sharedB.unpack(product.b, b, 1, n);
  if (wgmma.accumulates)
    forEachAccumulator(threads, n, product.c,
                       [&](auto packed, char *registers, size_t i, size_t at) {
                         c[at] = packed.read(registers, i);
                       });
  else
    std::fill_n(c, m * n, 0);
  matrix::multiply(product, a, b, c);
  forEachAccumulator(threads, n, product.d,
                     [&](auto packed, char *registers, size_t i, size_t at) {
                       packed.write(registers, i, c[at]);
                     });
}

Status Warpgroups::multiply(BlockRun &block, uint32_t first,
                            std::span<const Request> threads) {
  auto present = std::ranges::find_if(threads, &Request::execute);
  Caller leader{&block, first + uint32_t(present - threads.begin()),
                present->site};
  if (size_t count = std::ranges::count_if(threads, &Request::execute);
      count < size)
    return leader.blame("divergence",
                        concat("reaches a wgmma with only ", count, " of the ",
                               size, " threads of a warpgroup"));
  const auto &wgmma = *static_cast<const matrix::Wgmma *>(present->instruction);
  auto [descriptorA, descriptorB, chained] = present->operands;
  for (uint32_t i = 0; i < size; ++i)
    if (threads[i].operands[0] != descriptorA ||
        threads[i].operands[1] != descriptorB)
      return Caller{&block, first + i, leader.site}.blame(
          "divergence", "gives a wgmma other descriptors than the first thread "
                        "of its warpgroup does");

  static thread_local SharedMatrix a, b;
  GPURUNNER_TRY(
      a.locate(leader, descriptorA, wgmma.product.m, wgmma.transposesA));
  GPURUNNER_TRY(
      b.locate(leader, descriptorB, wgmma.product.n, wgmma.transposesB));
  if (block.tracker)
    GPURUNNER_TRY(track(leader, threads, a.chunks, b.chunks));
  compute(wgmma, a, b, threads);
  return {};
}

//===----------------------------------------------------------------------===//
// For the sanitizer. A ticket is a wgmma's number, from 1, above its site.
//===----------------------------------------------------------------------===//

Status Warpgroups::track(const Caller &leader, std::span<const Request> threads,
                         std::span<char *const> chunksA,
                         std::span<char *const> chunksB) {
  sanitizer::ClusterTracker &tracker = *leader.getTracker();
  Warpgroup &warpgroup = getWarpgroup(leader);
  if (!warpgroup.timeline)
    warpgroup.timeline =
        tracker.addTimeline(leader.getClock(), sanitizer::Agent::Wgmmas);
  sanitizer::Epoch epoch = tracker.beginAsync(*warpgroup.timeline);
  warpgroup.issued.push_back(epoch);
  for (uint32_t i = 0; i < size; ++i) {
    Caller caller{leader.block, leader.thread + i, leader.site};
    if (!threads[i].operands[2] && !warpgroup.threads[i].isFenced)
      return caller.blame("missing wgmma fence",
                          "gives a wgmma an accumulator that other ops have "
                          "set, with no nvvm.wgmma.fence.aligned before it");
    caller.block->wake(caller.thread,
                       warpgroup.issued.size() << 32 | leader.site);
  }

  // Each warp reads its own rows of A, and all of B.
  std::optional<sanitizer::Thread> previous;
  for (size_t warp = 0; warp < 4; ++warp) {
    sanitizer::Thread view = tracker.viewAsync(
        {&leader.getClock() + warp * warpSize, warpSize}, epoch);
    bool knowsTheSame =
        previous && view.acquired == previous->acquired &&
        std::ranges::all_of(sanitizer::allClocks, [&](auto clock) {
          return (view.known.*clock).sharesWith(previous->known.*clock);
        });
    size_t share = chunksA.size() / 4;
    for (std::span chunks : {chunksA.subspan(warp * share, share),
                             knowsTheSame ? chunksB.first(0) : chunksB})
      for (char *chunk : chunks)
        GPURUNNER_TRY(tracker.access(view,
                                     {chunk, chunk + SharedMatrix::chunkBytes},
                                     sanitizer::AccessKind::Read, leader.site));
    previous = std::move(view);
  }
  return {};
}

void Warpgroups::commit(const Caller &caller) {
  getProgress(caller).groups.push_back(getWarpgroup(caller).issued.size());
}

void Warpgroups::wait(const Caller &caller, uint32_t numLeft) {
  Warpgroup &warpgroup = getWarpgroup(caller);
  Progress &own = getProgress(caller);
  own.isFenced = false;
  if (own.groups.size() <= numLeft)
    return;
  own.numRetired = own.groups[own.groups.size() - numLeft - 1];
  own.groups.erase(own.groups.begin(), own.groups.end() - numLeft);
  if (!own.numRetired)
    return;
  sanitizer::ClusterTracker &tracker = *caller.getTracker();
  if (warpgroup.numRetired != own.numRetired) {
    warpgroup.numRetired = own.numRetired;
    warpgroup.retired = {};
    tracker.completeAsync(warpgroup.issued[own.numRetired - 1],
                          warpgroup.retired.known);
  }
  tracker.acquire(caller.getClock(), warpgroup.retired);
}

Status Warpgroups::useAccumulator(const Caller &caller, int64_t ticket) {
  if (ticket >> 32 <= getProgress(caller).numRetired)
    return {};
  return caller
      .blame("data race", "reads an accumulator that a wgmma may still be "
                          "writing, with no wait for its group before that")
      .note("that wgmma is issued here", caller.resolve(SiteId(ticket)));
}
