// Describes the hardware that kernels are compiled for. Lowering, launch checks
// and cache keys read this instead of hard-coding any chip.

#ifndef GPURUNNER_CONTRACTS_TARGET_H
#define GPURUNNER_CONTRACTS_TARGET_H

#include <array>
#include <charconv>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace gpurunner {

using Dim3 = std::array<int64_t, 3>;

inline int64_t volume(const Dim3 &size) { return size[0] * size[1] * size[2]; }

/// The kinds of device. Each has at most one Backend and one Driver.
enum class DeviceKind : uint8_t { Cuda, Hip, Vulkan, Cpu };

/// Whether it runs kernels on the host's own processor. Every machine has such
/// a device, and it can stand in for any target.
constexpr bool isHost(DeviceKind kind) { return kind == DeviceKind::Cpu; }

/// The largest launch that a target accepts.
struct Limits {
  Dim3 block{};
  int64_t threadsPerBlock = 0;
  Dim3 grid{};
  /// 0 if the target has no clusters.
  int64_t blocksPerCluster = 0;
  /// For one block, static and dynamic together.
  int64_t workgroupBytes = 0;
  /// Further limits, each 0 if there is none: on static workgroup memory, and
  /// on the grid's size times the block's along an axis.
  int64_t staticWorkgroupBytes = 0;
  int64_t threadsPerAxis = 0;

  bool operator==(const Limits &) const = default;
};

/// A matrix multiplication that a subgroup can do in one op.
struct MatrixShape {
  /// "subgroup_mma" for the GPU dialect's ops, or else a family of
  /// instructions.
  std::string op;
  Dim3 mnk{};
  std::string input;
  std::string accumulator;

  bool operator==(const MatrixShape &) const = default;
};

/// A specific GPU model. Unknown values are 0.
struct Chip {
  std::string name;
  int64_t cores = 0;
  int64_t bytesPerSecond = 0;
  /// Operations a second, without sparsity, by type: "f32", "f16-matrix".
  std::map<std::string, int64_t> peakRates;

  bool operator==(const Chip &) const = default;
};

struct Target {
  DeviceKind kind{};
  /// The canonical name, such as "sm_90a".
  std::string arch;

  // What one core offers.
  /// The subgroup size that kernels get, and all the sizes the hardware has.
  int64_t subgroupSize = 0;
  std::set<int64_t> subgroupSizes;
  /// Of "shuffle" and "arithmetic".
  std::set<std::string> subgroupOps;
  /// Of i8 to i64, f16, bf16, f32 and f64, and for storage "f8".
  std::set<std::string> computeTypes;
  std::set<std::string> storageTypes;
  std::vector<MatrixShape> matrixShapes;
  Limits limits;
  /// Optional groups of ops, such as "tma".
  std::set<std::string> features;

  std::optional<Chip> chip;
  /// What only one backend reads, such as the newest "ptx" version, or only the
  /// user. The values are JSON.
  std::map<std::string, std::string> extras;

  /// An extra that is an integer, or 0.
  int64_t extra(const std::string &name) const {
    int64_t value = 0;
    if (auto found = extras.find(name); found != extras.end())
      std::from_chars(found->second.data(),
                      found->second.data() + found->second.size(), value);
    return value;
  }
  void setExtra(const std::string &name, int64_t value) {
    extras[name] = std::to_string(value);
  }

  /// The features, types and subgroup ops that code for it may rely on.
  std::vector<std::string> listCapabilities() const {
    std::set<std::string> all = features;
    all.insert(computeTypes.begin(), computeTypes.end());
    all.insert(subgroupOps.begin(), subgroupOps.end());
    return {all.begin(), all.end()};
  }

  bool operator==(const Target &) const = default;
};

} // namespace gpurunner

#endif // GPURUNNER_CONTRACTS_TARGET_H
