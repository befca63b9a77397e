// Hands each call of EmulatorCalls.def to the unit that emulates it.

#include "contracts/EmulatorCalls.h"
#include "core/CrashGuard.h"
#include "cpu/ClusterRun.h"
#include "cpu/MatrixOps.h"
#include "cpu/TensorMap.h"

using namespace gpurunner;
using namespace gpurunner::cpu;

static ClusterRun::Units &getUnits() { return ClusterRun::getCurrent().units; }

static Caller getCaller(SiteId site) {
  BlockRun &block = BlockRun::getCurrent();
  return {&block, block.getRunning(), site};
}

/// Calls `body` for the running thread, and ends the launch if that fails.
template <typename Body>
static void execute(SiteId site, const Body &body) {
  ClusterRun &cluster = ClusterRun::getCurrent();
  if (Status status = body(getCaller(site)); status.failed())
    cluster.failure = std::move(status.failure());
  if (cluster.failure)
    abandonGuardedCall();
}

static void meet(const Request &request) {
  BlockRun::getCurrent().meet(request);
}

//===----------------------------------------------------------------------===//
// Matrix instructions
//===----------------------------------------------------------------------===//

void gpurunner::gpurunnerEmulateMultiply(SiteId site,
                                         const matrix::Instruction *instruction,
                                         char *registers) {
  meet({multiplyMatrices, instruction->numLanes, site, instruction, registers});
}

static void meetToMove(Request::Execute move, SiteId site, char *row,
                       char *registers, uint64_t count, uint64_t isTransposed) {
  meet({move,
        warpSize,
        site,
        nullptr,
        registers,
        {std::bit_cast<uint64_t>(row), count, isTransposed}});
}

void gpurunner::gpurunnerEmulateLoadMatrices(SiteId site, char *row,
                                             char *registers, int32_t count,
                                             int32_t isTransposed) {
  meetToMove(loadMatrices, site, row, registers, count, isTransposed);
}

void gpurunner::gpurunnerEmulateStoreMatrices(SiteId site, char *row,
                                              char *registers, int32_t count,
                                              int32_t isTransposed) {
  meetToMove(storeMatrices, site, row, registers, count, isTransposed);
}

void gpurunner::gpurunnerEmulateWgmma(SiteId site,
                                      const matrix::Wgmma *instruction,
                                      char *accumulator, uint64_t descriptorA,
                                      uint64_t descriptorB, int64_t chained) {
  auto multiply = [](BlockRun &block, uint32_t first,
                     std::span<const Request> threads) {
    return getUnits().warpgroups.multiply(block, first, threads);
  };
  meet({multiply,
        Warpgroups::size,
        site,
        instruction,
        accumulator,
        {descriptorA, descriptorB, uint64_t(chained)}});
}

void gpurunner::gpurunnerEmulateWgmmaFence(SiteId site) {
  getUnits().warpgroups.fence(getCaller(site));
}

void gpurunner::gpurunnerEmulateWgmmaCommit(SiteId site) {
  getUnits().warpgroups.commit(getCaller(site));
}

void gpurunner::gpurunnerEmulateWgmmaWait(SiteId site, uint32_t numLeft) {
  getUnits().warpgroups.wait(getCaller(site), numLeft);
}

void gpurunner::gpurunnerEmulateUseAccumulator(SiteId site, int64_t ticket) {
  execute(site, [&](const Caller &caller) {
    return getUnits().warpgroups.useAccumulator(caller, ticket);
  });
}

//===----------------------------------------------------------------------===//
// Barriers and clusters
//===----------------------------------------------------------------------===//

/// The operands are the id, the count and the predicate.
template <bool waits>
static Status arriveAsWarp(BlockRun &block, uint32_t first,
                           std::span<const Request> lanes) {
  std::vector<Caller> present;
  uint32_t numTrue = 0;
  for (uint32_t lane = 0; lane < lanes.size(); ++lane) {
    if (lanes[lane])
      present.push_back({&block, first + lane, lanes[lane].site});
    numTrue += lanes[lane].operands[2] != 0;
  }
  const auto &operands = lanes[present.front().thread - first].operands;
  return getUnits().namedBarriers.arrive(present, operands[0], operands[1],
                                         waits, numTrue);
}

void gpurunner::gpurunnerEmulateNamedBarrier(SiteId site, uint32_t id,
                                             uint32_t count, int32_t waits,
                                             int32_t predicate) {
  meet({waits ? arriveAsWarp<true> : arriveAsWarp<false>,
        warpSize,
        site,
        nullptr,
        nullptr,
        {id, count, uint64_t(predicate)}});
}

void gpurunner::gpurunnerEmulateClusterArrive(SiteId site, int32_t isRelaxed) {
  execute(site, [&](const Caller &caller) {
    return getUnits().clusterBarrier.arrive(caller, isRelaxed);
  });
}

void gpurunner::gpurunnerEmulateClusterWait(SiteId site) {
  execute(site, [](const Caller &caller) {
    return getUnits().clusterBarrier.wait(caller);
  });
}

char *gpurunner::gpurunnerEmulateMapAddress(SiteId site, char *address,
                                            uint32_t rank) {
  execute(site, [&](const Caller &caller) -> Status {
    GPURUNNER_LET(remote, ClusterRun::getCurrent().map(caller, address, rank));
    address = remote;
    return {};
  });
  return address;
}

void gpurunner::gpurunnerEmulateDeclareWorkgroup(SiteId site, char *address,
                                                 int64_t bytes) {
  Caller caller = getCaller(site);
  caller.getTracker()->declare(
      {address, bytes ? address + bytes : caller.block->getWorkgroup().end},
      site);
}

//===----------------------------------------------------------------------===//
// mbarriers
//===----------------------------------------------------------------------===//

void gpurunner::gpurunnerEmulateMBarrierInit(SiteId site, char *barrier,
                                             uint32_t count) {
  execute(site, [&](const Caller &caller) {
    return getUnits().mbarriers.init(caller, barrier, count);
  });
}

void gpurunner::gpurunnerEmulateMBarrierInvalidate(SiteId site, char *barrier) {
  execute(site, [&](const Caller &caller) {
    return getUnits().mbarriers.invalidate(caller, barrier);
  });
}

uint64_t gpurunner::gpurunnerEmulateMBarrierArrive(SiteId site, char *barrier,
                                                   uint32_t count,
                                                   int32_t bytes,
                                                   int32_t flags) {
  uint64_t token = 0;
  execute(site, [&](const Caller &caller) -> Status {
    GPURUNNER_LET(found, getUnits().mbarriers.find(caller, barrier));
    GPURUNNER_LET(phase, found->arrive(caller, count, bytes, flags));
    token = phase;
    return {};
  });
  return token;
}

void gpurunner::gpurunnerEmulateMBarrierWait(SiteId site, char *barrier,
                                             uint64_t phase, int32_t polls) {
  execute(site, [&](const Caller &caller) -> Status {
    GPURUNNER_LET(found, getUnits().mbarriers.find(caller, barrier));
    found->wait(caller, phase % 2, polls);
    return {};
  });
}

//===----------------------------------------------------------------------===//
// Bulk copies
//===----------------------------------------------------------------------===//

static void trace(const Caller &caller, const BulkCopy &copy) {
  if (caller.block->tracer)
    for (const BulkCopy::Piece &piece : copy.pieces)
      if (piece.from)
        caller.block->tracer->observer->observeCopy(caller.site, piece.to,
                                                    piece.from, piece.bytes);
}

/// Issues the copy that `describe(owner, to)` gives, for each block that it
/// goes to. The mbarrier is that block's too.
template <typename Describe>
static Status copyToWorkgroup(const Caller &caller, char *to, char *barrier,
                              uint32_t multicast, const Describe &describe) {
  ClusterRun &cluster = ClusterRun::getCurrent();
  if (!multicast)
    multicast = 1 << cluster.findOwner(to, *caller.block).rank;
  for (; multicast; multicast &= multicast - 1) {
    uint32_t rank = std::countr_zero(multicast);
    GPURUNNER_LET(place, cluster.map(caller, to, rank));
    GPURUNNER_LET(signalled, cluster.map(caller, barrier, rank));
    GPURUNNER_LET(found, cluster.units.mbarriers.find(caller, signalled));
    GPURUNNER_LET(copy, describe(cluster.blocks[rank], place));
    // A multicast reads its source once.
    if (std::has_single_bit(multicast))
      trace(caller, copy);
    GPURUNNER_TRY(found->issue(caller, std::move(copy)));
  }
  return {};
}

void gpurunner::gpurunnerEmulateBulkCopy(SiteId site, char *to, char *from,
                                         uint32_t bytes, char *barrier,
                                         uint32_t multicast,
                                         uint32_t byteMask) {
  execute(site, [&](const Caller &caller) -> Status {
    if (barrier)
      return copyToWorkgroup(
          caller, to, barrier, multicast,
          [&](const BlockRun &owner, char *place) -> Result<BulkCopy> {
            GPURUNNER_TRY(caller.checkInWorkgroup(owner, {place, place + bytes},
                                                  "a destination"));
            return BulkCopy::describe(caller, place, from, bytes, byteMask);
          });
    GPURUNNER_TRY(caller.checkInWorkgroup(*caller.block, {from, from + bytes},
                                          "a source"));
    GPURUNNER_LET(copy, BulkCopy::describe(caller, to, from, bytes, byteMask));
    trace(caller, copy);
    return getUnits().copyGroups.issue(caller, std::move(copy));
  });
}

void gpurunner::gpurunnerEmulateTensorLoad(SiteId site, char *tile,
                                           const char *tensorMap,
                                           const int32_t *coordinates,
                                           uint32_t rank, char *barrier,
                                           uint32_t multicast) {
  execute(site, [&](const Caller &caller) -> Status {
    GPURUNNER_LET(map, TensorMap::decode(caller, tensorMap, rank));
    return copyToWorkgroup(caller, tile, barrier, multicast,
                           [&](const BlockRun &owner, char *place) {
                             return map.describe(caller, owner, place,
                                                 coordinates,
                                                 /*isStore=*/false);
                           });
  });
}

void gpurunner::gpurunnerEmulateTensorStore(SiteId site, char *tile,
                                            const char *tensorMap,
                                            const int32_t *coordinates,
                                            uint32_t rank, int32_t reduction) {
  execute(site, [&](const Caller &caller) -> Status {
    GPURUNNER_LET(map, TensorMap::decode(caller, tensorMap, rank));
    GPURUNNER_LET(copy, map.describe(caller, *caller.block, tile, coordinates,
                                     /*isStore=*/true));
    copy.reduction = Reduction(reduction);
    trace(caller, copy);
    return getUnits().copyGroups.issue(caller, std::move(copy));
  });
}

void gpurunner::gpurunnerEmulateBulkCommit(SiteId site) {
  getUnits().copyGroups.commit(getCaller(site));
}

void gpurunner::gpurunnerEmulateBulkWait(SiteId site, uint32_t numLeft,
                                         int32_t onlyForReads) {
  getUnits().copyGroups.wait(getCaller(site), numLeft, onlyForReads);
}

void gpurunner::gpurunnerEmulateProxyFence(SiteId site, int32_t forWorkgroup,
                                           int32_t forGlobal) {
  Caller caller = getCaller(site);
  caller.getTracker()->fenceProxy(caller.getClock(), forWorkgroup, forGlobal);
}

//===----------------------------------------------------------------------===//
// `analyze`
//===----------------------------------------------------------------------===//

void gpurunner::gpurunnerEmulateTrace(uint32_t point, uint64_t value,
                                      uint64_t extra) {
  BlockRun &block = BlockRun::getCurrent();
  Tracer::record(block.getRunning() & (block.launch->entry.subgroupSize - 1),
                 point, value, extra);
}
