// Describes a request by the strides between its lanes. Padding is advised only
// after it has been tried on an example of each access to the buffer.

#include "Tools/Analyze/Advice.h"

#include "llvm/ADT/SmallVector.h"

using namespace gpurunner;
using namespace gpurunner::analysis;
using trace::Op;

namespace {
/// Runs of `length` lanes that are `step` bytes apart, where each run starts
/// `jump` bytes after the one before. There is one run if `jump` is 0.
struct Strides {
  /// The distance that keeps the lanes from being contiguous, or 0.
  int64_t getGap(int64_t bytes) const {
    return std::abs(std::abs(step) > bytes ? step : jump);
  }

  int64_t length = 0, step = 0, jump = 0;
};
} // namespace

static std::optional<Strides> findStrides(const Request &request) {
  llvm::SmallVector<int64_t, 64> at;
  forEachLane(request.lanes, [&](int lane) {
    at.push_back(int64_t(request.addresses[lane]));
  });
  // Each 8 lanes name the rows of a matrix that is moved by itself.
  if (request.op == Op::LoadRows || request.op == Op::StoreRows)
    at.truncate(std::min<size_t>(at.size(), 8));
  if (at.size() < 2)
    return std::nullopt;
  Strides strides{1, at[1] - at[0]};
  while (strides.length < std::ssize(at) &&
         at[strides.length] - at[strides.length - 1] == strides.step)
    ++strides.length;
  if (strides.length < std::ssize(at))
    strides.jump = at[strides.length] - at[0];
  for (int64_t i = 0; i < std::ssize(at); ++i)
    if (at[i] != at[0] + i % strides.length * strides.step +
                     i / strides.length * strides.jump)
      return std::nullopt;
  return strides;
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
  if (strides->length == std::popcount(request.lanes) || !strides->jump)
    return concat("Consecutive lanes ", start, within, ".");
  return concat("Groups of ", strides->length, " lanes ", start, within,
                "; the groups are ", describeStep(strides->jump), ".");
}

/// The wavefronts over the ideal, if `padding` follows every `rowBytes`.
static int64_t tryPadding(const RequestModel &model, const Example &example,
                          uint64_t rowBytes, uint64_t padding) {
  Request padded = example.request;
  forEachLane(padded.lanes, [&](int lane) {
    uint64_t &address = padded.addresses[lane];
    address += (address - example.origin) / rowBytes * padding;
  });
  Count count = model.countWavefronts(padded);
  return count.actual - count.ideal;
}

static std::string advisePadding(const Profile &profile, size_t index,
                                 const RequestModel &model, int64_t gap) {
  const Example &worst = *profile.counts.points[index].workgroup;
  trace::Rows rows = profile.table.points[index].rows;
  uint64_t rowBytes = rows.strideBytes ? rows.strideBytes : gap;
  // A shorter stride is not that of rows.
  if (rowBytes < (rows.strideBytes ? 1 : 32))
    return "";

  // Padding must keep the widest access aligned.
  uint64_t unit = std::max<uint64_t>(rows.elementBytes, 1);
  llvm::SmallVector<const Example *> others;
  for (auto [point, count] :
       llvm::zip(profile.table.points, profile.counts.points)) {
    if (!count.workgroup || point.rows.strideBytes != rows.strideBytes ||
        point.rows.elementBytes != rows.elementBytes)
      continue;
    others.push_back(count.workgroup.get());
    bool isFragment = point.instruction.op == Op::LoadFragment ||
                      point.instruction.op == Op::StoreFragment;
    unit =
        std::max<uint64_t>(unit, isFragment ? CoreModel::maxAccessBytes
                                            : count.workgroup->request.bytes);
  }
  // By what is left of this line's conflict, and then of the others.
  auto rate = [&](uint64_t padding) {
    int64_t sum = 0;
    for (const Example *other : others)
      sum += tryPadding(model, *other, rowBytes, padding);
    return std::pair(tryPadding(model, worst, rowBytes, padding), sum);
  };
  uint64_t best = 0;
  for (uint64_t padding = unit;
       padding < uint64_t(model.core.banks * CoreModel::bankBytes);
       padding += unit)
    if (rate(padding) < rate(best) && rate(padding).second < rate(0).second)
      best = padding;
  int64_t before = rate(0).first, after = rate(best).first;
  // Without a layout, only complete success shows that these were rows.
  if (after == before || (!rows.strideBytes && rate(best).second))
    return "";
  uint64_t padded = rowBytes + best;
  int64_t ideal = model.countWavefronts(worst.request).ideal;
  return concat("Rows of ", padded / std::max(rows.elementBytes, 1U),
                rows.elementBytes ? " elements" : " bytes", " would ",
                after ? concat("take ", ideal + after, " wavefronts, and not ",
                               ideal + before, ".")
                      : "not conflict.");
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
  else if (line.kind == Kind::Workgroup)
    line.remedy = advisePadding(profile, index, model,
                                strides ? strides->getGap(request.bytes) : 0);
  else if (strides)
    line.remedy = adviseOnSectors(request, *strides, rows, core.sectorBytes);
  if (line.remedy.empty() && strides && std::abs(strides->step) > request.bytes)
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
