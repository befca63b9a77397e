// AMD's architectures and products. The figures are from ROCm's "GPU hardware
// specifications", the instruction set references, and the products' data
// sheets.

#include "Target/Families.h"

#include "llvm/ADT/STLExtras.h"

using namespace gpurunner;

namespace {
enum Generation : uint8_t { Other, CDNA1, CDNA2, CDNA3, CDNA4, RDNA3, RDNA4 };

struct Architecture {
  const char *name;
  Generation generation;
  int subgroupSize;
  int workgroupKiB;
  /// Of a SIMD: the most resident waves, each lane's registers, and the unit in
  /// which those are allocated.
  int waves = 0, registers = 0, registerGranule = 0;
};
} // namespace

static constexpr Architecture architectures[] = {
    {"gfx908", CDNA1, 64, 64, 10, 256, 4},
    {"gfx90a", CDNA2, 64, 64, 8, 512, 8},
    {"gfx942", CDNA3, 64, 64, 8, 512, 8},
    {"gfx950", CDNA4, 64, 160, 8, 512, 8},
    {"gfx1030", Other, 32, 64, 16, 1024, 16},
    {"gfx1100", RDNA3, 32, 64, 16, 1536, 24},
    {"gfx1201", RDNA4, 32, 64, 16, 1536, 24}};

// HIP shows each of an MI250X's two dies as a device, so its row is for one.
// clang-format off
static constexpr Product products[] = {
    {"mi100", "Instinct MI100", "gfx908", 120, 1228.8, 11.5, 23.1,
     {.f32 = 46.1, .f16 = 184.6, .bf16 = 92.3, .i8 = 184.6}},
    {"mi250x", "Instinct MI250X (one die)", "gfx90a", 110, 1638.4, 23.95, 47.9,
     {.f64 = 47.9, .f32 = 47.9, .f16 = 191.5, .bf16 = 191.5, .i8 = 191.5}},
    {"mi300x", "Instinct MI300X", "gfx942", 304, 5300, 81.7, 163.4,
     {.f64 = 163.4, .f32 = 163.4, .tf32 = 653.7, .f16 = 1307.4, .bf16 = 1307.4,
      .f8 = 2614.9, .i8 = 2614.9}},
    {"mi355x", "Instinct MI355X", "gfx950", 256, 8000, 78.6, 157.3,
     {.f64 = 78.6, .f32 = 157.3, .f16 = 2516.6, .bf16 = 2516.6, .f8 = 5033.2,
      .i8 = 5033.2}},
    {"rx7900xtx", "Radeon RX 7900 XTX", "gfx1100", 96, 960, 0, 61.4,
     {.f16 = 123, .bf16 = 123, .i8 = 123}},
    {"rx9070xt", "Radeon RX 9070 XT", "gfx1201", 64, 640, 0, 48.7,
     {.f16 = 195, .bf16 = 195, .f8 = 389, .i8 = 389}},
};
// clang-format on

/// These are reached through the amdgpu dialect.
static std::vector<MatrixShape> listMatrixShapes(Generation generation) {
  std::vector<MatrixShape> shapes;
  auto add = [&](Generation first, Generation last, Dim3 mnk, const char *input,
                 const char *accumulator) {
    if (generation >= first && generation <= last)
      shapes.push_back(
          {first < RDNA3 ? "mfma" : "wmma", mnk, input, accumulator});
  };
  add(CDNA1, CDNA4, {16, 16, 4}, "f32", "f32");
  add(CDNA1, CDNA4, {16, 16, 16}, "f16", "f32");
  add(CDNA1, CDNA4, {32, 32, 8}, "f16", "f32");
  add(CDNA1, CDNA2, {16, 16, 16}, "i8", "i32");
  add(CDNA2, CDNA4, {16, 16, 16}, "bf16", "f32");
  add(CDNA2, CDNA4, {16, 16, 4}, "f64", "f64");
  add(CDNA3, CDNA4, {16, 16, 32}, "i8", "i32");
  add(CDNA3, CDNA4, {16, 16, 32}, "f8", "f32");
  add(CDNA4, CDNA4, {16, 16, 32}, "f16", "f32");
  add(RDNA3, RDNA4, {16, 16, 16}, "f16", "f32");
  add(RDNA3, RDNA4, {16, 16, 16}, "bf16", "f32");
  add(RDNA3, RDNA4, {16, 16, 16}, "i8", "i32");
  add(RDNA4, RDNA4, {16, 16, 16}, "f8", "f32");
  return shapes;
}

static Target describe(const Architecture &architecture) {
  Target target = describeGpu(DeviceKind::Hip, architecture.name,
                              architecture.subgroupSize);
  target.matrixShapes = listMatrixShapes(architecture.generation);
  for (const MatrixShape &shape : target.matrixShapes)
    target.features.insert(shape.op);
  // A dispatch counts its threads along each axis in 32 bits.
  target.limits = {.block = {1024, 1024, 1024},
                   .threadsPerBlock = 1024,
                   .grid = {INT32_MAX, 65536, 65536},
                   .workgroupBytes = architecture.workgroupKiB * int64_t(1024),
                   .threadsPerAxis = UINT32_MAX};
  target.setExtra("code_object", 5);
  return target;
}

static std::vector<Target> listArchitectures() {
  std::vector<Target> targets;
  llvm::transform(architectures, std::back_inserter(targets), describe);
  return targets;
}

/// A GPU that is not in the table runs if LLVM knows it.
static Result<Target> complete(const Target &live) {
  const auto *known =
      llvm::find_if(architectures, [&](const Architecture &one) {
        return live.arch == one.name;
      });
  Target target = describe(
      known != std::end(architectures)
          ? *known
          : Architecture{live.arch.c_str(), Other, int(live.subgroupSize), 0});
  int64_t threadsPerAxis =
      std::exchange(target.limits, live.limits).threadsPerAxis;
  target.limits.threadsPerAxis = threadsPerAxis;
  // HIP 5 began with version 4 and no other.
  target.setExtra("code_object", live.extra("hip") >= 6 ? 5 : 4);
  return target;
}

static bool adapt(Target &wanted, const Target &device) {
  wanted.setExtra("code_object", device.extra("code_object"));
  return wanted.arch == device.arch;
}

static std::optional<CoreCapacity> findCapacity(const Target &target) {
  const auto *known =
      std::ranges::find(architectures, target.arch, &Architecture::name);
  if (known == std::end(architectures))
    return std::nullopt;
  // On RDNA, blocks are placed on pairs of compute units.
  bool isRDNA = known->subgroupSize == 32;
  int64_t units = isRDNA ? 2 : 1;
  int64_t waves = known->waves * CoreCapacity::schedulers;
  // A unit has 16 barriers, and a block of one wave needs none.
  return CoreCapacity{.subgroups = waves,
                      .blocks = 16 * units,
                      .smallBlocks = waves,
                      .registers = known->registers,
                      .registerGranule = known->registerGranule,
                      .scalarRegisters = isRDNA ? 0 : 800,
                      .workgroupBytes = units * known->workgroupKiB * 1024,
                      .workgroupGranule =
                          known->generation == CDNA4 ? 1280 : 512};
}

const Family &gpurunner::getAMDFamily() {
  static constexpr Family family{DeviceKind::Hip, "gfx942", listArchitectures,
                                 products,        complete, adapt,
                                 findCapacity};
  return family;
}
