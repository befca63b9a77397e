// Classifies each instruction of a trace, and blames idle lanes on branches.

#include "Tools/Analyze/Counter.h"

#include "llvm/Support/MathExtras.h"

using namespace gpurunner;
using namespace gpurunner::analysis;
using trace::Op;

class LaunchCounter::BlockCounter : public cpu::BlockObserver {
public:
  BlockCounter(LaunchCounter &launch, PointCounts &counts, Range workgroup)
      : launch(launch), model(launch.model), counts(counts),
        workgroup(workgroup) {}

  void observe(size_t subgroup, const cpu::Issue &issue) override;
  void observeCopy(SiteId site, char *to, char *from, size_t bytes) override;

private:
  bool isInWorkgroup(uint64_t address) const {
    return workgroup.contains(std::bit_cast<char *>(address));
  }
  /// For each pair of lanes, the last branch at which they parted.
  uint32_t *getPartings(size_t subgroup);
  void countCode(size_t subgroup, const cpu::Issue &issue);
  void countBranch(size_t subgroup, const cpu::Issue &issue);
  void countAccess(const trace::Instruction &instruction,
                   const cpu::Issue &issue);
  void count(const Request &request, uint64_t origin, PointCount &point);
  void addWorkgroup(const Request &request, Count count, uint64_t origin,
                    PointCount &point) const;
  void addGlobal(const Request &request, Count count, PointCount &point) const;

  LaunchCounter &launch;
  const RequestModel &model;
  PointCounts &counts;
  Range workgroup;
  std::vector<std::vector<uint32_t>> partings;
};

uint32_t *LaunchCounter::BlockCounter::getPartings(size_t subgroup) {
  if (subgroup >= partings.size())
    partings.resize(subgroup + 1);
  partings[subgroup].resize(model.core.lanes * model.core.lanes,
                            launch.table.points.size());
  return partings[subgroup].data();
}

void LaunchCounter::BlockCounter::countBranch(size_t subgroup,
                                              const cpu::Issue &issue) {
  uint64_t taken = 0;
  forEachLane(issue.lanes,
              [&](int lane) { taken |= issue.values[lane] << lane; });
  if (!taken || taken == issue.lanes)
    return;
  ++counts.points[issue.point][Kind::Divergence].requests;
  uint32_t *parted = getPartings(subgroup);
  int64_t size = model.core.lanes;
  forEachLane(taken, [&](int one) {
    forEachLane(issue.lanes & ~taken, [&](int other) {
      parted[one * size + other] = parted[other * size + one] = issue.point;
    });
  });
}

void LaunchCounter::BlockCounter::countCode(size_t subgroup,
                                            const cpu::Issue &issue) {
  int64_t size = model.core.lanes;
  double active = std::popcount(issue.lanes);
  counts.points[issue.point][Kind::Divergence].add({1, double(size), active});
  uint64_t idle = llvm::maskTrailingOnes<uint64_t>(size) & ~issue.lanes;
  if (!idle)
    return;

  double weight = 0;
  for (const trace::Weight &line : launch.table.points[issue.point].weights)
    weight += line.instructions;
  const uint32_t *parted =
      getPartings(subgroup) + std::countr_zero(issue.lanes) * size;
  int64_t numThreads = launch.threadsPerBlock - int64_t(subgroup) * size;
  while (idle) {
    uint32_t branch = parted[std::countr_zero(idle)];
    uint64_t blamed = 0;
    forEachLane(idle, [&](int lane) {
      blamed |= uint64_t(parted[lane] == branch) << lane;
    });
    idle &= ~blamed;
    // Lanes that no branch has parted may still be apart for an emulated wait.
    if (branch == launch.table.points.size() && numThreads < size)
      blamed &= ~llvm::maskTrailingOnes<uint64_t>(numThreads);
    else if (branch == launch.table.points.size())
      continue;
    double lost = std::popcount(blamed) * weight;
    counts.points[branch][Kind::Divergence].add(
        {0, active * weight + lost, active * weight, lost});
  }
}

static void keepWorst(std::shared_ptr<Example> &worst, const Request &request,
                      Count count, uint64_t origin) {
  int64_t excess = count.actual - count.ideal;
  if (!worst || excess > worst->excess)
    worst = std::make_shared<Example>(request, origin, excess);
}

static Tally toTally(Count count) {
  return {1, double(count.actual), double(count.ideal),
          double(count.actual - count.ideal)};
}

void LaunchCounter::BlockCounter::addWorkgroup(const Request &request,
                                               Count count, uint64_t origin,
                                               PointCount &point) const {
  point[Kind::Workgroup].add(toTally(count));
  keepWorst(point.workgroup, request, count,
            isInWorkgroup(origin) ? origin
                                  : std::bit_cast<uint64_t>(workgroup.begin));
}

static void extend(Extent &extent, uint64_t begin, uint64_t end) {
  extent.begin = std::min(extent.begin, begin);
  extent.end = std::max(extent.end, end);
}

void LaunchCounter::BlockCounter::addGlobal(const Request &request, Count count,
                                            PointCount &point) const {
  point[Kind::Global].add(toTally(count));
  keepWorst(point.global, request, count, 0);
  for (auto [extent, isUsed] :
       {std::pair{&point.read, request.op != Op::Store},
        {&point.written,
         request.op == Op::Store || request.op == Op::Atomic}}) {
    if (!isUsed)
      continue;
    extent->bytes += double(count.actual * model.core.sectorBytes);
    forEachLane(request.lanes, [&](int lane) {
      extend(*extent, request.addresses[lane],
             request.addresses[lane] + request.bytes);
    });
  }
}

/// A generic pointer may lead some lanes to each kind of memory.
void LaunchCounter::BlockCounter::count(const Request &request, uint64_t origin,
                                        PointCount &point) {
  uint64_t inWorkgroup = 0;
  forEachLane(request.lanes, [&](int lane) {
    inWorkgroup |= uint64_t(isInWorkgroup(request.addresses[lane])) << lane;
  });
  if (inWorkgroup && inWorkgroup != request.lanes) {
    Request part = request;
    for (uint64_t lanes : {inWorkgroup, request.lanes & ~inWorkgroup}) {
      part.lanes = lanes;
      count(part, origin, point);
    }
    return;
  }
  if (!request.lanes)
    return;

  Count cost = inWorkgroup ? model.countWavefronts(request)
                           : model.countSectors(request);
  inWorkgroup ? addWorkgroup(request, cost, origin, point)
              : addGlobal(request, cost, point);
  if (request.op != Op::Atomic)
    return;
  Count steps = RequestModel::countSteps(request);
  point[Kind::Atomic].add(toTally(steps));
  if (inWorkgroup)
    point[Kind::Workgroup].excess -=
        steps.actual > 1 ? double(cost.actual - cost.ideal) : 0;
}

static Request makeRequest(const trace::Instruction &instruction,
                           uint64_t lanes, const Addresses &addresses) {
  forEachLane(
      lanes, [&](int lane) { lanes &= ~(uint64_t(!addresses[lane]) << lane); });
  return {instruction.op, instruction.variant, instruction.bytes, lanes,
          addresses};
}

void LaunchCounter::BlockCounter::countAccess(
    const trace::Instruction &instruction, const cpu::Issue &issue) {
  PointCount &point = counts.points[issue.point];
  int first = std::countr_zero(issue.lanes);
  Request request = makeRequest(instruction, issue.lanes, issue.values);
  switch (instruction.op) {
  case Op::LoadFragment:
  case Op::StoreFragment:
    return expandFragment(instruction, issue.values[first], issue.extras[first],
                          isInWorkgroup(issue.values[first]),
                          [&](const Request &part) { count(part, 0, point); });
  case Op::ReadTiles: {
    double share = double(instruction.count) / trace::warpsPerGroup;
    return point[Kind::Workgroup].add({1, share, share});
  }
  case Op::Copy: {
    Request from =
        makeRequest({Op::Load, instruction.bytes}, issue.lanes, issue.extras);
    auto [wavefronts, sectors] = model.countCopy(request, from);
    addWorkgroup(request, wavefronts, 0, point);
    if (from.lanes)
      addGlobal(from, sectors, point);
    return;
  }
  case Op::LoadRows:
  case Op::StoreRows:
    request.lanes &= llvm::maskTrailingOnes<uint64_t>(8 * instruction.count);
    [[fallthrough]];
  default:
    return count(request, issue.extras[first], point);
  }
}

void LaunchCounter::BlockCounter::observe(size_t subgroup,
                                          const cpu::Issue &issue) {
  launch.events += std::popcount(issue.lanes);
  const trace::Instruction &instruction =
      launch.table.points[issue.point].instruction;
  if (instruction.op == Op::Code)
    countCode(subgroup, issue);
  else if (instruction.op == Op::Branch)
    countBranch(subgroup, issue);
  else
    countAccess(instruction, issue);
}

void LaunchCounter::BlockCounter::observeCopy(SiteId site, char *to, char *from,
                                              size_t bytes) {
  PointCount &copy = counts.bulkCopies[site];
  for (auto [extent, place] :
       {std::pair{&copy.read, from}, {&copy.written, to}}) {
    if (workgroup.contains(place))
      continue;
    auto address = std::bit_cast<uint64_t>(place);
    extend(*extent, address, address + bytes);
    extent->bytes += double(bytes);
  }
}

LaunchCounter::LaunchCounter(const trace::Table &table,
                             const RequestModel &model,
                             const LaunchShape &shape, int64_t maxEvents,
                             std::function<bool(const Outcome &)> finish)
    : table(table), model(model), threadsPerBlock(volume(shape.block)),
      blocksPerCluster(shape.hasCluster() ? volume(shape.cluster) : 1),
      numClusters(volume(shape.grid) / blocksPerCluster), maxEvents(maxEvents),
      finish(std::move(finish)) {
  if (!table.hasIndependentBlocks || volume(shape.grid) <= minBlocks)
    return;
  Dim3 clusters = shape.grid;
  for (int axis = 0; axis < 3 && shape.hasCluster(); ++axis)
    clusters[axis] /= shape.cluster[axis];
  sample.emplace(clusters);
  tracesAll = false;
}

int64_t LaunchCounter::findCluster(int64_t position) const {
  return sample ? sample->findCluster(position) : position;
}

bool LaunchCounter::wants(int64_t position) {
  if (tracesAll)
    return true;
  if (position * blocksPerCluster >= minBlocks && sample->isComplete()) {
    // So a sample never has over half of the grid.
    tracesAll = numClusters <= 2 * position ||
                double(events) / double(position) * double(numClusters) <=
                    2 * double(maxEvents);
    if (tracesAll || events >= maxEvents) {
      sample->close();
      return tracesAll;
    }
  }
  sample->draw();
  return true;
}

std::unique_ptr<cpu::BlockObserver> LaunchCounter::beginBlock(int64_t position,
                                                              Range workgroup) {
  Stratum &stratum =
      strata[sample ? sample->findStratum(findCluster(position)) : 0];
  stratum.counts.points.resize(table.points.size() + 1);
  ++stratum.numBlocks;
  ++countedBlocks;
  return std::make_unique<BlockCounter>(*this, stratum.counts, workgroup);
}

bool LaunchCounter::endTrace() {
  Outcome outcome{.countedBlocks = countedBlocks, .events = events};
  for (const auto &[number, stratum] : std::exchange(strata, {}))
    outcome.counts.add(stratum.counts, sample ? double(sample->getSize(number) *
                                                       blocksPerCluster) /
                                                    double(stratum.numBlocks)
                                              : 1);
  outcome.memoryBytes = outcome.counts.estimateMemoryBytes();
  return std::exchange(finish, nullptr)(outcome);
}
