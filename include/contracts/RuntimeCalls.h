// What RuntimeCalls.def generates: the runtime's declarations, and the types
// and flags from which the compiler builds its calls.

#ifndef GPURUNNER_CONTRACTS_RUNTIMECALLS_H
#define GPURUNNER_CONTRACTS_RUNTIMECALLS_H

#include "contracts/Abi.h"
#include "contracts/CpuAbi.h"
#include "contracts/SparseAbi.h"
#include "gpurunner/gpurunner.h"

#include <algorithm>
#include <string_view>
#include <type_traits>

namespace gpurunner {

struct Embedded;
/// Like HostCode::entrySymbol.
using WordsFunction = void (*)(uint64_t *words);

extern "C" {
#define GPURUNNER_CALL(Name, Result, parameters, flags)                        \
  Result gpurunner##Name parameters;
#include "contracts/RuntimeCalls.def"
}

/// Attributes of a runtime function, whether it is in RuntimeCalls.def or
/// replaces a function of MLIR's runtime libraries.
enum CallFlags : uint16_t {
  NoFlags = 0,
  /// The run may have failed by the time that it returns.
  MayFail = 1 << 0,
  UsesDevice = 1 << 1,
  StartsStream = 1 << 2,
  /// It has the driver load a vendor's library of kernels.
  UsesLibrary = 1 << 3,
  /// Kernels on the CPU may call it.
  ForKernels = 1 << 4,
  /// It is linked by name, and so is in no table of imports.
  IsLinked = 1 << 5,
  /// It keeps no pointer to or from its arguments after it returns.
  NoCapture = 1 << 6,
  /// What a NoCapture function does with the elements of its memrefs.
  ReadsElements = 1 << 7,
  WritesElements = 1 << 8,
  /// It reads its array of arguments at once, and their buffers later.
  IsLaunch = 1 << 9,
  /// It calls the function that it is given only on the run's own threads.
  SpawnsTask = 1 << 10,
  DeviceOp = MayFail | UsesDevice,
};

constexpr CallFlags operator|(CallFlags one, CallFlags other) {
  return CallFlags(unsigned(one) | other);
}

enum class RuntimeCall : uint8_t {
#define GPURUNNER_CALL(Name, ...) Name,
#include "contracts/RuntimeCalls.def"
};

enum class AbiType : uint8_t { Void, I32, I64, Pointer };

struct RuntimeCallInfo {
  std::string_view name;
  /// The result, and then the parameters.
  std::span<const AbiType> types;
};

namespace detail {
template <typename T>
constexpr AbiType getAbiType() {
  if constexpr (std::is_void_v<T> || std::is_pointer_v<T>) {
    return std::is_void_v<T> ? AbiType::Void : AbiType::Pointer;
  } else {
    static_assert(std::is_integral_v<T> && sizeof(T) >= 4);
    return sizeof(T) == 4 ? AbiType::I32 : AbiType::I64;
  }
}

template <typename Function>
inline constexpr AbiType abiTypes[1] = {};
template <typename Result, typename... Parameters>
inline constexpr AbiType
    abiTypes<Result(Parameters...)>[sizeof...(Parameters) + 1] = {
        getAbiType<Result>(), getAbiType<Parameters>()...};

inline constexpr RuntimeCallInfo runtimeCalls[] = {
#define GPURUNNER_CALL(Name, Result, parameters, flags)                        \
  {"gpurunner" #Name, abiTypes<Result parameters>},
#include "contracts/RuntimeCalls.def"
};
} // namespace detail

constexpr bool isRuntimeCall(std::string_view name) {
  return std::ranges::count(detail::runtimeCalls, name, &RuntimeCallInfo::name);
}

constexpr const RuntimeCallInfo &getCallInfo(RuntimeCall call) {
  return detail::runtimeCalls[size_t(call)];
}

} // namespace gpurunner

#endif // GPURUNNER_CONTRACTS_RUNTIMECALLS_H
