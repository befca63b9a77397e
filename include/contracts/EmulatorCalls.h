// What EmulatorCalls.def generates, and the enums that its calls take.

#ifndef GPURUNNER_CONTRACTS_EMULATORCALLS_H
#define GPURUNNER_CONTRACTS_EMULATORCALLS_H

#include "contracts/MatrixAbi.h"
#include "contracts/RuntimeCalls.h"

namespace gpurunner {

namespace cpu {
enum ArriveFlags : uint8_t {
  Relaxed = 1 << 0,
  /// Later phases expect `count` fewer arrivals.
  Drops = 1 << 1,
  /// It is an error if the arrival completes the phase.
  MustNotComplete = 1 << 2,
  /// It releases the thread's `cp.async` copies.
  FollowsCopies = 1 << 3,
};

/// From Add on, in the order of NVVM's TMAReduxKind.
enum class Reduction : uint8_t { None, Add, Min, Max, Inc, Dec, And, Or, Xor };
} // namespace cpu

extern "C" {
#define GPURUNNER_EMULATOR_CALL(Name, Result, parameters, blocks)              \
  Result gpurunnerEmulate##Name parameters;
#include "contracts/EmulatorCalls.def"
}

enum class EmulatorCall : uint8_t {
#define GPURUNNER_EMULATOR_CALL(Name, ...) Name,
#include "contracts/EmulatorCalls.def"
};

struct EmulatorCallInfo : RuntimeCallInfo {
  bool blocks;
};

namespace detail {
inline constexpr EmulatorCallInfo emulatorCalls[] = {
#define GPURUNNER_EMULATOR_CALL(Name, Result, parameters, blocks)              \
  {{"gpurunnerEmulate" #Name, abiTypes<Result parameters>}, blocks},
#include "contracts/EmulatorCalls.def"
};
} // namespace detail

constexpr const EmulatorCallInfo &getCallInfo(EmulatorCall call) {
  return detail::emulatorCalls[size_t(call)];
}

constexpr bool isEmulatorCall(std::string_view name) {
  return name.starts_with("gpurunnerEmulate");
}

} // namespace gpurunner

#endif // GPURUNNER_CONTRACTS_EMULATORCALLS_H
