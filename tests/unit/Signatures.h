// Describes functions so that two declarations of one ABI compare equal.

#ifndef GPURUNNER_TESTS_UNIT_SIGNATURES_H
#define GPURUNNER_TESTS_UNIT_SIGNATURES_H

#include "contracts/Status.h"

#include <vector>

namespace gpurunner {

/// All that the calling convention cares about, and what a pointer points at,
/// if that is a number or a pointer.
template <typename T>
std::string describeType() {
  // This is CUdeviceptr.
  if constexpr (std::is_same_v<T, unsigned long long>) {
    return "address";
  } else if constexpr (std::is_pointer_v<T>) {
    using Pointee = std::remove_cv_t<std::remove_pointer_t<T>>;
    if constexpr (std::is_scalar_v<Pointee> && !std::is_same_v<Pointee, char>)
      return "address of " + describeType<Pointee>();
    return "address";
  } else if constexpr (std::is_same_v<T, float>) {
    return "float";
  } else {
    static_assert(std::is_integral_v<T> || std::is_enum_v<T>);
    return concat("integer of ", sizeof(T), " bytes");
  }
}

template <typename Return, typename... Parameters>
std::vector<std::string> describeFunction(Return (*)(Parameters...)) {
  return {describeType<Return>(), describeType<Parameters>()...};
}

} // namespace gpurunner

#endif // GPURUNNER_TESTS_UNIT_SIGNATURES_H
