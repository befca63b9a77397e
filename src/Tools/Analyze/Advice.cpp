// Describes a request by the strides between its lanes. Padding is advised only
// after it has been tried on an example of each access to the buffer.

#include "Tools/Analyze/Advice.h"

#include "llvm/ADT/SmallVector.h"

#include <numeric>

using namespace gpurunner;
using namespace gpurunner::analysis;
using trace::Op;

namespace {
/// Runs of `length` lanes that are `step` bytes apart, where each run starts
/// `jump` bytes after the one before. Idle lanes keep their places.
struct Strides {
  /// The distance that keeps the lanes from being contiguous, or 0.
  int64_t getGap(int64_t bytes) const {
    return std::abs(std::abs(step) > bytes ? step : jump.value_or(0));
  }

  int64_t length = 0, step = 0;
  /// None if there is one run.
  std::optional<int64_t> jump;
  /// Whether there are idle lanes between the active ones.
  bool hasHoles = false;
};
} // namespace

static bool isFragment(Op op) {
  return op == Op::LoadFragment || op == Op::StoreFragment;
}

static std::optional<Strides> findStrides(const Request &request) {
  uint64_t lanes = request.lanes;
  // Each 8 lanes name the rows of a matrix that is moved by itself.
  if (request.op == Op::LoadRows || request.op == Op::StoreRows)
    lanes &= UINT8_MAX;
  if (std::popcount(lanes) < 2)
    return std::nullopt;
  int first = std::countr_zero(lanes);
  lanes >>= first;
  auto at = [&](int64_t lane) {
    return int64_t(request.addresses[first + lane] - request.addresses[first]);
  };
  int second = std::countr_zero(lanes - 1);
  Strides strides{int64_t(std::bit_width(lanes)), at(second) / second,
                  std::nullopt,
                  !std::has_single_bit(lanes + 1) && lanes != UINT64_MAX};
  bool isRegular = true;
  forEachLane(lanes, [&](int lane) {
    if (!strides.jump && at(lane) != lane * strides.step)
      std::tie(strides.length, strides.jump) = std::pair(lane, at(lane));
    isRegular &=
        at(lane) == lane % strides.length * strides.step +
                        lane / strides.length * strides.jump.value_or(0);
  });
  return isRegular ? std::optional(strides) : std::nullopt;
}

static std::string describe(const Request &request,
                            const std::optional<Strides> &strides,
                            trace::Rows rows) {
  const char *verb = request.op == Op::Atomic ? "update"
                     : request.op == Op::Load || request.op == Op::LoadRows
                         ? "read"
                         : "write";
  std::string start =
      concat(verb, " ", request.bytes, request.bytes > 1 ? " bytes" : " byte");
  if (!strides)
    return concat("Lanes ", start, " each, at irregular places.");
  auto describeStep = [&](int64_t step) {
    return concat(std::abs(step), " bytes apart",
                  std::abs(step) == rows.strideBytes ? ", down a column" : "");
  };
  std::string within = !strides->step ? ", all the same"
                       : std::abs(strides->step) == request.bytes
                           ? " each, side by side"
                           : " each, " + describeStep(strides->step);
  const char *holes = strides->hasHoles ? " Some between them are idle." : "";
  if (!strides->jump)
    return concat("Consecutive lanes ", start, within, ".", holes);
  return concat("Groups of ", strides->length, " lanes ", start, within,
                "; the groups are ",
                *strides->jump ? describeStep(*strides->jump) : "alike", ".",
                holes);
}

/// The wavefronts if `padding` follows every `rowBytes`. An access that the
/// optimiser has merged falls apart if that leaves it misaligned.
static Count tryPadding(const RequestModel &model, const Example &example,
                        uint64_t rowBytes, uint64_t padding) {
  Request padded = example.request;
  padded.bytes = std::gcd<uint64_t>(padded.bytes, padding);
  forEachLane(padded.lanes, [&](int lane) {
    uint64_t &address = padded.addresses[lane];
    address += (address - example.origin) / rowBytes * padding;
  });
  Count count = model.countWavefronts(padded);
  int64_t numParts = example.request.bytes / padded.bytes;
  return {count.actual * numParts, count.ideal * numParts};
}

/// The alignment that the source asks of an access.
static uint64_t getUnit(const trace::Point &point, const Example &example) {
  Op op = point.instruction.op;
  if (isFragment(op))
    return CoreModel::maxAccessBytes;
  if ((op != Op::Load && op != Op::Store) || !point.rows.elementBytes)
    return example.request.bytes;
  return std::min(std::max(point.rows.vectorBytes, point.rows.elementBytes),
                  example.request.bytes);
}

static std::string advisePadding(const Profile &profile, size_t index,
                                 const RequestModel &model, int64_t gap) {
  const Example &worst = *profile.counts.points[index].workgroup;
  trace::Rows rows = profile.table.points[index].rows;
  uint64_t rowBytes = rows.strideBytes ? rows.strideBytes : gap;
  // A shorter stride is not that of rows.
  if (rowBytes < (rows.strideBytes ? 1 : 32))
    return "";

  uint64_t unit = std::max<uint64_t>(rows.elementBytes, 1);
  llvm::SmallVector<const PointCount *> accesses;
  for (auto [point, count] :
       llvm::zip(profile.table.points, profile.counts.points)) {
    if (!count.workgroup || (point.rows.strideBytes && rows.strideBytes
                                 ? point.rows.strideBytes != rows.strideBytes
                                 : count.workgroup->origin != worst.origin))
      continue;
    accesses.push_back(&count);
    unit = std::lcm(unit, getUnit(point, *count.workgroup));
  }
  auto countAll = [&](uint64_t padding) {
    double sum = 0;
    for (const PointCount *access : accesses)
      sum +=
          (*access)[Kind::Workgroup].requests *
          double(
              tryPadding(model, *access->workgroup, rowBytes, padding).actual);
    return sum;
  };
  uint64_t best = 0;
  for (uint64_t padding = unit;
       padding < uint64_t(model.core.banks * CoreModel::bankBytes);
       padding += unit)
    if (countAll(padding) < countAll(best))
      best = padding;

  Count before = tryPadding(model, worst, rowBytes, 0),
        after = tryPadding(model, worst, rowBytes, best);
  bool isCured = after.actual == after.ideal;
  // Without a layout, only complete success shows that these were rows.
  auto isClean = [&](const PointCount *access) {
    Count count = tryPadding(model, *access->workgroup, rowBytes, best);
    return count.actual == count.ideal;
  };
  if (after.actual >= before.actual ||
      (!rows.strideBytes && !llvm::all_of(accesses, isClean)))
    return "";
  return concat("Rows of ", (rowBytes + best) / std::max(rows.elementBytes, 1U),
                rows.elementBytes ? " elements" : " bytes", " would ",
                isCured ? "not conflict."
                        : concat("take ", after.actual, " wavefronts, and not ",
                                 before.actual, "."));
}

static std::string adviseOnSectors(const Request &request,
                                   const Strides &strides, trace::Rows rows,
                                   int64_t sectorBytes) {
  int64_t step = std::abs(strides.step), bytes = request.bytes;
  if (step > bytes && (step == rows.strideBytes || step > 2 * sectorBytes))
    return "Let consecutive threads take consecutive elements of a row, or "
           "transpose a tile in workgroup memory.";
  if (step > bytes)
    return "Let consecutive threads take consecutive elements: use one wider "
           "access, or an array for each field.";
  if (strides.hasHoles)
    return "Give the work to consecutive threads.";
  int64_t runBytes = step ? strides.length * bytes : bytes;
  if (strides.jump && runBytes < sectorBytes)
    return concat("Let at least ", sectorBytes / bytes,
                  " consecutive threads take consecutive elements.");
  return concat("Start each run of lanes at a multiple of ", sectorBytes,
                " bytes.");
}

static void adviseOnAccess(const Profile &profile, size_t index,
                           const Example &example, const CoreModel &core,
                           LineReport &line) {
  const Request &request = example.request;
  uint64_t lowest = UINT64_MAX;
  forEachLane(request.lanes, [&](int lane) {
    lowest = std::min(lowest, request.addresses[lane]);
  });
  lowest -= lowest % (core.banks * CoreModel::bankBytes);
  line.bytesPerLane = request.bytes;
  line.isLoad = request.op == Op::Load;
  line.takesTurns =
      request.op == Op::Atomic && request.variant != trace::Variant::Increment;
  line.laneOffsets.assign(core.lanes, -1);
  forEachLane(request.lanes, [&](int lane) {
    line.laneOffsets[lane] = int64_t(request.addresses[lane] - lowest);
  });
  if (line.actual == line.ideal)
    return;

  std::optional<Strides> strides = findStrides(request);
  const trace::Point &point = profile.table.points[index];
  // The layout that a copy knows is that of its destination.
  trace::Rows rows =
      point.instruction.op == Op::Copy && line.kind == Kind::Global
          ? trace::Rows()
          : point.rows;
  line.pattern = describe(request, strides, rows);
  RequestModel model(core);
  Count alone = line.kind == Kind::Workgroup ? model.countWavefronts(request)
                                             : model.countSectors(request);
  if (alone.actual == alone.ideal)
    line.remedy =
        "The copy's source and destination lie differently within "
        "lines of 128 bytes. Where that comes from padding, a swizzle "
        "would avoid it.";
  else if (strides && rows.vectorBytes > request.bytes &&
           std::abs(strides->step) == rows.vectorBytes &&
           !isFragment(point.instruction.op))
    line.remedy =
        "The vector is moved in parts. One access has at most 16 "
        "bytes, is aligned to its size, and has no mask or bounds to check.";
  else if (line.kind == Kind::Global && isFragment(point.instruction.op))
    line.remedy = "Move the matrix through workgroup memory, with whole rows.";
  else if (line.kind == Kind::Workgroup)
    line.remedy = advisePadding(profile, index, model,
                                strides ? strides->getGap(request.bytes) : 0);
  else if (strides)
    line.remedy = adviseOnSectors(request, *strides, rows, core.sectorBytes);
  if (line.remedy.empty() && strides &&
      std::abs(strides->step) > request.bytes &&
      !isFragment(point.instruction.op))
    line.remedy = "Let consecutive threads take consecutive elements.";
}

void analysis::advise(const Profile &profile, size_t point,
                      const KernelReport &kernel, LineReport &line) {
  const PointCount &count = profile.counts.points[point];
  const Example *example =
      (line.kind == Kind::Workgroup ? count.workgroup : count.global).get();
  if (line.kind == Kind::Workgroup || line.kind == Kind::Global) {
    if (example)
      adviseOnAccess(profile, point, *example, kernel.core, line);
  } else if (line.actual == line.ideal) {
    return;
  } else if (line.kind == Kind::Atomic) {
    line.pattern = "Lanes of a subgroup update the same address, one by one.";
    line.remedy = "Combine their values first, as with gpu.subgroup_reduce, or "
                  "keep several copies.";
  } else if (point == profile.table.points.size()) {
    line.pattern = "The block's last subgroup is not full.";
    line.remedy =
        concat("Give a block a multiple of ", kernel.core.lanes, " threads.");
  } else {
    line.pattern = concat("It splits a subgroup ", line.splits,
                          line.splits == 1 ? " time" : " times",
                          ", and some lanes then wait for the others.");
  }
}
