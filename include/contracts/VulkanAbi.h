// What kernels that were compiled to SPIR-V share with a Vulkan device.
//
// An image has one GLCompute entry point for each KernelInfo::symbol. Its only
// descriptor is a uniform buffer, an array of uvec4, that holds a LaunchHeader
// and then the arguments, laid out as gpurunnerLaunch() says. The pointers in
// their memref descriptors are buffer device addresses.
//
// A module that was SPIR-V in the source follows upstream's ABI instead: its
// block size is its own, and the launch's memref i is the storage buffer at
// binding i of set 0. A device knows such a module by its storage buffers.

#ifndef GPURUNNER_CONTRACTS_VULKANABI_H
#define GPURUNNER_CONTRACTS_VULKANABI_H

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace gpurunner::vulkan {

inline constexpr uint32_t argumentSet = 0;
inline constexpr uint32_t argumentBinding = 0;
/// The uniform buffer's size, header included. Every device supports it.
inline constexpr size_t maxUniformBytes = 16384;

struct LaunchHeader {
  /// The address of the MessageHeader, if the image has messages.
  uint64_t messages;
  /// How many 64-bit words follow the MessageHeader.
  uint32_t capacity;
  /// Tells the messages of this image from those of others.
  uint32_t tag;
  /// The address of the image's globals, if it has any.
  uint64_t globals;
  /// The address of the AddressRanges, if the image has messages. A kernel that
  /// uses them always has a message, to report an address outside every range.
  uint64_t addressRanges;
};
static_assert(sizeof(LaunchHeader) == 32);

/// The host and device addresses of a buffer. Its one-past-the-end address is
/// in no other range. An empty range ends the list.
struct AddressRange {
  uint64_t host;
  uint64_t device;
  uint64_t bytes;
};

/// The `memref.global`s of an image lie in one buffer, which lasts for a run
/// and is aligned to 256 bytes. The module describes it in OpSourceExtension
/// strings that start with these. One gives its size, in decimal. Each of the
/// others gives an offset, in decimal, a space, and the bytes there, in
/// hexadecimal. The rest is zero.
inline constexpr std::string_view globalsSizePrefix = "gpurunner.globals ";
inline constexpr std::string_view globalsDataPrefix = "gpurunner.data ";

/// The ids of the specialization constants, each a 32-bit integer. A device
/// makes a pipeline for each set of values of those that a module declares.
enum SpecializationId : uint8_t {
  BlockSizeX,
  BlockSizeY,
  BlockSizeZ,
  /// May be 0, which the length of an array may not.
  DynamicWorkgroupBytes,
  NumSpecializationIds,
};

/// Starts the buffer to which `gpu.printf` and `cf.assert` post. 64-bit words
/// follow it, which the host reads once the kernels have ended. A record is a
/// MessageRecord and a word for each argument, as Console::post() takes them.
///
/// No thread waits for room, since a driver may cut a long loop short:
///
///     if (atomicLoad(firstDropped) == noneDropped) {
///       start = atomicAdd(head, 1 + count);
///       if (start + 1 + count <= capacity)
///         store the record from words[start] on;
///       else
///         atomicMin(firstDropped, start);
///     }
///
/// The run fails at the wait if a record was dropped or an assertion failed. A
/// thread whose assertion fails ends, and the others go on.
struct MessageHeader {
  static constexpr uint32_t noneDropped = UINT32_MAX;

  uint32_t head;
  uint32_t firstDropped;
};

struct MessageRecord {
  /// The index in DeviceImage::messages.
  uint32_t message;
  /// LaunchHeader::tag, whose low 16 bits are 0, plus the number of arguments.
  uint32_t tagAndCount;
};

/// The names in Target::features. A device enables all that it has, and has
/// buffer device addresses in any case.
///
/// Target::computeTypes tells of Int8, Int16, Int64, Float16 and Float64, and
/// Target::storageTypes of 8- and 16-bit access to buffers; neither has bf16 or
/// f8. Target::subgroupOps may have "arithmetic", "ballot", "clustered",
/// "shuffle", "shuffle-relative" and "vote". Target::arch is "vulkan1.2" or
/// "vulkan1.3", which take SPIR-V up to 1.5 and 1.6.
namespace feature {

/// A subgroup of the device has 32 lanes. The device requires that size of each
/// pipeline where it can, and full subgroups if the block's size in X is a
/// multiple of it.
inline constexpr const char *subgroup32 = "subgroup-32";

// Atomics, which are in buffers unless the name says otherwise.
inline constexpr const char *atomicI64 = "atomic-i64";
inline constexpr const char *workgroupAtomicI64 = "workgroup-atomic-i64";
inline constexpr const char *atomicAddF32 = "atomic-add-f32";
inline constexpr const char *atomicAddF64 = "atomic-add-f64";

/// GLSL.std.450's Fma rounds once. Vulkan does not promise that, but GPUs do
/// it.
inline constexpr const char *fusedFma = "fused-fma";

// The execution modes of SPV_KHR_float_controls. The width follows the name, as
// in "denorm-preserve-f32".
inline constexpr const char *denormPreserve = "denorm-preserve-f";
inline constexpr const char *signedZeroInfNanPreserve = "inf-nan-preserve-f";
inline constexpr const char *roundingModeRte = "round-to-even-f";
/// Each width may have denormal and rounding modes of its own.
inline constexpr const char *independentFloatControls =
    "independent-float-controls";

} // namespace feature

} // namespace gpurunner::vulkan

#endif // GPURUNNER_CONTRACTS_VULKANABI_H
