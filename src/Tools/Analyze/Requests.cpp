// The rules of banks and sectors. Those for NVIDIA were fitted to Nsight
// Compute's counts for 400 patterns of each instruction, on an H100.

#include "Tools/Analyze/Requests.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/MathExtras.h"

using namespace gpurunner;
using namespace gpurunner::analysis;
using trace::Op;
using trace::Variant;

/// Each lane's address, in units of `bytes`, sorted.
static llvm::SmallVector<uint64_t, 64>
listUnits(const Request &request, uint64_t lanes, int64_t bytes) {
  llvm::SmallVector<uint64_t, 64> units;
  int shift = std::countr_zero(uint64_t(bytes));
  forEachLane(lanes, [&](int lane) {
    units.push_back(request.addresses[lane] >> shift);
  });
  if (!llvm::is_sorted(units))
    llvm::sort(units);
  return units;
}

/// The ideal is that of lanes with distinct, consecutive addresses.
static Count withIdeal(int64_t actual, const Request &request,
                       int64_t bytesAtOnce) {
  int64_t bytes = std::popcount(request.lanes) * int64_t(request.bytes);
  return {actual, std::min(actual, llvm::divideCeilSigned(bytes, bytesAtOnce))};
}

RequestModel::RequestModel(const CoreModel &core) : core(core) {
  for (bool isLoad : {false, true})
    for (auto [logarithm, some] : llvm::enumerate(phases[isLoad]))
      some = core.getPhases(int64_t(1) << logarithm, isLoad);
}

/// The most words that `lanes` want of one bank. Unless it `broadcasts`, a word
/// counts once for each lane.
int64_t RequestModel::countConflicts(const Request &request, uint64_t lanes,
                                     bool broadcasts) const {
  int64_t width = std::max<int64_t>(request.bytes, CoreModel::bankBytes);
  llvm::SmallVector<uint64_t, 64> units =
      listUnits(request, lanes & request.lanes, width);
  if (broadcasts)
    units.erase(llvm::unique(units), units.end());
  std::array<uint8_t, 64> wanted{};
  uint64_t mask = core.banks * CoreModel::bankBytes / width - 1;
  uint8_t most = 0;
  for (uint64_t unit : units)
    most = std::max(most, ++wanted[unit & mask]);
  return most;
}

/// Whether every lane reads what its neighbour does, or every lane what the
/// next but one does.
static bool readsInPairs(const Request &request, uint64_t lanes) {
  lanes &= request.lanes;
  return llvm::any_of(std::array{1, 2}, [&](int distance) {
    bool agree = true;
    forEachLane(lanes, [&](int lane) {
      agree &= !(lanes >> (lane ^ distance) & 1) ||
               request.addresses[lane] == request.addresses[lane ^ distance];
    });
    return agree;
  });
}

/// In each trip, the lanes that are left load, and then one of each bank
/// succeeds in a swap of two wavefronts.
Count RequestModel::countRetries(Request request) const {
  int64_t sum = 0;
  while (request.lanes) {
    sum += countConflicts(request, request.lanes, true) + 2;
    uint64_t busy = 0;
    forEachLane(request.lanes, [&](int lane) {
      uint64_t bank = uint64_t(1) << request.addresses[lane] /
                                         CoreModel::bankBytes % core.banks;
      request.lanes &= ~(uint64_t(!(busy & bank)) << lane);
      busy |= bank;
    });
  }
  return {sum, 3};
}

Count RequestModel::countWavefronts(const Request &request) const {
  if (request.variant == Variant::Retried)
    return countRetries(request);
  bool isLoad = request.op == Op::Load;
  bool broadcasts = request.op == Op::Atomic
                        ? request.variant == Variant::Increment
                        : request.op != Op::Copy;
  const std::vector<uint64_t> &all =
      phases[isLoad][std::countr_zero(request.bytes)];
  int64_t sum = 0;
  for (size_t i = 0; i < all.size(); ++i) {
    uint64_t both = i % 2 == 0 && i + 1 < all.size() ? all[i] | all[i + 1] : 0;
    if (both && isLoad && core.mergesPairedLoads &&
        readsInPairs(request, both) &&
        countConflicts(request, both, broadcasts) == 1) {
      ++sum;
      ++i;
    } else {
      sum += countConflicts(request, all[i], broadcasts);
    }
  }
  // However narrow the accesses, a wavefront serves one phase.
  int64_t lanesAtOnce = std::popcount(all.front());
  Count count = withIdeal(sum, request, lanesAtOnce * request.bytes);
  return request.variant == Variant::Swap
             ? Count{2 * count.actual, 2 * count.ideal}
             : count;
}

Count RequestModel::countSectors(const Request &request) const {
  llvm::SmallVector<uint64_t, 64> sectors =
      listUnits(request, request.lanes, core.sectorBytes);
  // Only AMD's wide accesses may be misaligned, and so straddle two.
  size_t numStarts = sectors.size();
  forEachLane(request.lanes, [&](int lane) {
    uint64_t address = request.addresses[lane];
    if ((address & (core.sectorBytes - 1)) + request.bytes >
        uint64_t(core.sectorBytes))
      sectors.push_back(address / core.sectorBytes + 1);
  });
  if (sectors.size() > numStarts)
    llvm::sort(sectors);
  return withIdeal(llvm::unique(sectors) - sectors.begin(), request,
                   core.sectorBytes);
}

Count RequestModel::countSteps(const Request &request) {
  llvm::SmallVector<uint64_t, 64> addresses =
      listUnits(request, request.lanes, 1);
  int64_t most = 0, run = 0;
  for (auto [i, address] : llvm::enumerate(addresses)) {
    run = i && address == addresses[i - 1] ? run + 1 : 1;
    most = std::max(most, run);
  }
  return {most, 1};
}

/// Such a copy moves sectors straight into place. It fetches a sector once for
/// each sector of the destination that gets a part of it, and needs a wavefront
/// for each way in which it permutes one line of four sectors into another.
std::pair<Count, Count>
RequestModel::countBypassingCopy(const Request &to, const Request &from) const {
  constexpr uint64_t halfBytes = 16, sectorBytes = 32, perLine = 4;
  // By source and destination sector, the set of its moves between halves.
  std::map<std::pair<uint64_t, uint64_t>, unsigned> pieces;
  forEachLane(from.lanes, [&](int lane) {
    uint64_t source = from.addresses[lane], target = to.addresses[lane];
    pieces[{source / sectorBytes, target / sectorBytes}] |=
        1U << (source / halfBytes % 2 * 2 + target / halfBytes % 2);
  });
  // The hardware has xors, rotations and reflections. These are sets of each.
  std::map<std::tuple<uint64_t, uint64_t, unsigned>, std::array<unsigned, 3>>
      lines;
  for (const auto &[sectors, moves] : pieces) {
    auto [source, target] = sectors;
    auto &ways = lines[{source / perLine, target / perLine, moves}];
    ways[0] |= 1U << (source ^ target) % perLine;
    ways[1] |= 1U << (target - source) % perLine;
    ways[2] |= 1U << (target + source) % perLine;
  }
  int64_t wavefronts = 0;
  for (const auto &[key, ways] : lines)
    wavefronts += std::min({std::popcount(ways[0]), std::popcount(ways[1]),
                            std::popcount(ways[2])});
  // The lanes that read nothing store zeros.
  Request zeros = to;
  zeros.lanes &= ~from.lanes;
  wavefronts += countWavefronts(zeros).actual;
  return {withIdeal(wavefronts, to, sectorBytes * perLine),
          withIdeal(std::ssize(pieces), from, sectorBytes)};
}

std::pair<Count, Count> RequestModel::countCopy(const Request &to,
                                                const Request &from) const {
  if (to.variant == Variant::BypassesCache)
    return countBypassingCopy(to, from);
  // The source passes through the banks of the first-level cache.
  int64_t wavefronts = 0;
  for (uint64_t phase : phases[false][std::countr_zero(to.bytes)])
    wavefronts += countConflicts(to, phase, false) +
                  std::max<int64_t>(countConflicts(from, phase, false) - 1, 0);
  return {withIdeal(wavefronts, to, core.banks * CoreModel::bankBytes),
          countSectors(from)};
}

// In a fragment, lane / 4 picks one of 8 rows or columns, and lane % 4 one of 4
// runs of elements along that. If a run is contiguous in memory, it is one
// access. Matrices of 16 bits are always moved that way, and transposed later.
void analysis::expandFragment(const trace::Instruction &instruction,
                              uint64_t address, uint64_t stride,
                              bool isWorkgroup,
                              llvm::function_ref<void(const Request &)> visit) {
  bool isLoad = instruction.op == Op::LoadFragment;
  uint64_t bytes = instruction.bytes;
  uint64_t run =
      instruction.isAccumulator ? 2 : std::max<uint64_t>(4 / bytes, 1);
  bool isContiguous = instruction.runsAlongLines || bytes == 2;
  bool loadsRows =
      isWorkgroup && isContiguous && !instruction.isAccumulator && bytes <= 2;
  Request request{loadsRows ? Op::LoadRows
                  : isLoad  ? Op::Load
                            : Op::Store,
                  Variant::Plain,
                  uint32_t(loadsRows      ? 4 * run * bytes
                           : isContiguous ? run * bytes
                                          : bytes),
                  loadsRows ? UINT8_MAX : UINT32_MAX};

  uint64_t height = isContiguous ? 8 : 4 * run,
           width = isContiguous ? 4 * run : 8;
  for (uint64_t top = 0; top < instruction.numLines; top += height) {
    for (uint64_t left = 0; left < instruction.lineLength; left += width) {
      for (uint64_t i = 0; i < (isContiguous ? 1 : run); ++i) {
        forEachLane(request.lanes, [&](uint64_t lane) {
          uint64_t line = loadsRows ? lane : lane / 4,
                   within = loadsRows ? 0 : lane % 4 * run + i;
          if (!isContiguous)
            std::swap(line, within);
          request.addresses[lane] =
              address + ((top + line) * stride + left + within) * bytes;
        });
        visit(request);
      }
    }
  }
}
