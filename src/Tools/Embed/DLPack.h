// The part of the ABI of DLPack 1.3 that we use.

#ifndef GPURUNNER_TOOLS_EMBED_DLPACK_H
#define GPURUNNER_TOOLS_EMBED_DLPACK_H

#include <cstdint>

namespace gpurunner {

namespace dl {

struct Version {
  uint32_t major = 1, minor = 3;
};

enum DeviceType : int32_t {
  Cpu = 1,
  Cuda = 2,
  CudaHost = 3,
  Rocm = 10,
  RocmHost = 11,
  CudaManaged = 13,
};

struct Device {
  int32_t type = Cpu, id = 0;

  bool isHost() const {
    return type == Cpu || type == CudaHost || type == RocmHost;
  }
  bool operator==(const Device &) const = default;
};

/// The codes from FirstSmallFloat on are those of smallFloats.
enum TypeCode : uint8_t {
  Int,
  UInt,
  Float,
  Opaque,
  BFloat,
  Complex,
  Bool,
  FirstSmallFloat
};

/// As MLIR spells them.
inline constexpr const char *smallFloats[] = {
    "f8E3M4",     "f8E4M3",   "f8E4M3B11FNUZ", "f8E4M3FN",
    "f8E4M3FNUZ", "f8E5M2",   "f8E5M2FNUZ",    "f8E8M0FNU",
    "f6E2M3FN",   "f6E3M2FN", "f4E2M1FN"};

struct DataType {
  uint8_t code = Opaque, bits = 0;
  uint16_t lanes = 1;

  bool operator==(const DataType &) const = default;
};

struct Tensor {
  void *data = nullptr;
  Device device;
  int32_t rank = 0;
  DataType type;
  /// The strides are in elements, and null for a dense array.
  const int64_t *shape = nullptr, *strides = nullptr;
  uint64_t byteOffset = 0;
};

struct ManagedTensor {
  Tensor tensor;
  void *context;
  void (*deleter)(ManagedTensor *);
};

enum Flags : uint8_t { ReadOnly = 1, Copied = 2, SubBytesArePadded = 4 };

struct VersionedTensor {
  Version version;
  void *context;
  void (*deleter)(VersionedTensor *);
  uint64_t flags;
  Tensor tensor;
};

/// What an array's type has as `__dlpack_c_exchange_api__`. The functions
/// return 0, or else have set a Python exception.
struct ExchangeApi {
  Version version;
  const ExchangeApi *previous;
  void *allocate, *exportOwned, *importOwned;
  /// May be null. The tensor is valid until Python code runs again.
  int (*view)(void *object, Tensor *tensor);
  int (*getCurrentStream)(int32_t deviceType, int32_t id, void **stream);
};

} // namespace dl

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_EMBED_DLPACK_H
