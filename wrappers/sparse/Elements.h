// The types in which MLIR's sparse compiler passes tensors to its runtime.

#ifndef GPURUNNER_SPARSE_ELEMENTS_H
#define GPURUNNER_SPARSE_ELEMENTS_H

#include "core/Float16.h"

#include <complex>
#include <span>

namespace gpurunner::sparse {

/// The descriptor of a contiguous memref of rank 1.
template <typename T>
struct Vector {
  std::span<T> get() const { return {aligned + offset, size_t(size)}; }

  T *allocated, *aligned;
  int64_t offset, size, stride;
};

using Sizes = Vector<const uint64_t>;

/// The nearest number of a float type.
template <typename Float>
Float narrow(long double value) {
  if constexpr (std::is_same_v<Float, Half> || std::is_same_v<Float, BFloat>)
    return Float::from(double(value));
  else
    return Float(value);
}

template <typename Float>
double widen(Float value) {
  if constexpr (std::is_floating_point_v<Float>)
    return value;
  else
    return value.widen();
}

template <typename T>
concept Complex = std::same_as<T, std::complex<typename T::value_type>>;

/// Calls `visit<T>(name)`, where the name is as in the runtime's symbols.
void forEachElementType(auto visit) {
  visit.template operator()<double>("F64");
  visit.template operator()<float>("F32");
  visit.template operator()<Half>("F16");
  visit.template operator()<BFloat>("BF16");
  visit.template operator()<int64_t>("I64");
  visit.template operator()<int32_t>("I32");
  visit.template operator()<int16_t>("I16");
  visit.template operator()<int8_t>("I8");
  visit.template operator()<std::complex<double>>("C64");
  visit.template operator()<std::complex<float>>("C32");
}

} // namespace gpurunner::sparse

#endif // GPURUNNER_SPARSE_ELEMENTS_H
