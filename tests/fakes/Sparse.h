// What the stand-ins for cuSPARSE and cuSPARSELt share. They compute on the
// simulated device, in their stream's turn, and only in f16, f32 and f64.

#ifndef GPURUNNER_TESTS_FAKES_SPARSE_H
#define GPURUNNER_TESTS_FAKES_SPARSE_H

#include "Cuda.h"
#include "contracts/SparseAbi.h"
#include "sparse/Api.h"

namespace gpurunner::sparse {

// With these, a definition that differs from the runtime's view is an error.
#define GPURUNNER_SPARSE_ENTRY(member, symbol, ...)                            \
  extern "C" int symbol(__VA_ARGS__);
#include "sparse/Cusparse.def"
#define GPURUNNER_SPARSE_ENTRY(member, symbol, ...)                            \
  extern "C" int symbol(__VA_ARGS__);
#include "sparse/CusparseLt.def"

inline constexpr int statusInvalidValue = 3;

/// Accesses the device's memory for one piece of work.
class Accessor {
public:
  template <typename T>
  T &at(const void *base, int64_t index) {
    static T nowhere;
    char *found = fake::Simulator::get().resolve(
        static_cast<const T *>(base) + index, sizeof(T));
    if (!found)
      fault = fake::Fault::IllegalAddress;
    return found ? *reinterpret_cast<T *>(found) : nowhere;
  }

  double load(Element type, const void *base, int64_t index) {
    return visit(type, base, index, [](auto &x) { return double(x); });
  }
  void store(Element type, const void *base, int64_t index, double value) {
    visit(type, base, index, [&]<typename T>(T &x) {
      x = T(value);
      return value;
    });
  }

  fake::Fault fault = fake::Fault::None;

private:
  template <typename Visitor>
  double visit(Element type, const void *base, int64_t index, Visitor visitor) {
    if (type == Element::F64)
      return visitor(at<double>(base, index));
    if (type == Element::F16)
      return visitor(at<_Float16>(base, index));
    return visitor(at<float>(base, index));
  }
};

/// Has `body(memory)` run in the turn of `stream`.
template <typename Body>
void enqueue(Handle stream, const Body &body) {
  cuda::getStream(stream).enqueue([body] {
    Accessor memory;
    body(memory);
    return memory.fault;
  });
}

inline bool isOnDevice(const void *address, size_t bytes) {
  return fake::Simulator::get().resolve(address, bytes) != nullptr;
}

} // namespace gpurunner::sparse

/// Starts an entry point of a library, which works in the current context.
#define ENTER_LIBRARY(...)                                                     \
  ENTER(__VA_ARGS__);                                                          \
  if (!cuda::current)                                                          \
  return 1

#endif // GPURUNNER_TESTS_FAKES_SPARSE_H
