// Vectors of eight elements, in code that is compiled with and without AVX2.

#ifndef GPURUNNER_TENSORCORE_LANES_H
#define GPURUNNER_TENSORCORE_LANES_H

#include <cstdint>
#include <cstring>

/// Marks what `runVectorized` must inline to compile it for each kind of host.
#define GPURUNNER_INLINE [[gnu::always_inline]] inline

namespace gpurunner::matrix {

constexpr unsigned numLanes = 8;

using Words [[gnu::vector_size(4 * numLanes)]] = uint32_t;
using Ints [[gnu::vector_size(4 * numLanes)]] = int32_t;
using Floats [[gnu::vector_size(4 * numLanes)]] = float;

/// Loads at most `count` words. The other lanes are zero.
GPURUNNER_INLINE Words load(const uint32_t *from, unsigned count) {
  Words whole, part = {};
  if (count >= numLanes) {
    std::memcpy(&whole, from, sizeof(whole));
    return whole;
  }
  std::memcpy(&part, from, count * sizeof(*from));
  return part;
}

/// Stores at most `count` words.
GPURUNNER_INLINE void store(Words words, uint32_t *to, unsigned count) {
  if (count >= numLanes) {
    std::memcpy(to, &words, sizeof(words));
    return;
  }
  for (unsigned lane = 0; lane < count; ++lane)
    to[lane] = words[lane];
}

GPURUNNER_INLINE Ints splat(int32_t value) { return Ints{} + value; }
GPURUNNER_INLINE Ints min(Ints a, Ints b) { return a < b ? a : b; }
GPURUNNER_INLINE Ints max(Ints a, Ints b) { return a > b ? a : b; }

GPURUNNER_INLINE bool any(Ints mask) {
  int32_t all = 0;
  for (unsigned lane = 0; lane < numLanes; ++lane)
    all |= mask[lane];
  return all != 0;
}

GPURUNNER_INLINE Floats toFloats(Ints values) {
  return __builtin_convertvector(values, Floats);
}

GPURUNNER_INLINE Ints truncate(Floats values) {
  return __builtin_convertvector(values, Ints);
}

/// `exponent` is at most 127. Powers beneath the normal range are zero.
GPURUNNER_INLINE Floats powerOfTwo(Ints exponent) {
  return Floats(max(exponent + 127, splat(0)) << 23);
}

#ifdef __x86_64__
template <auto function, typename... Args>
[[gnu::target("avx2,fma")]] void runWithAvx2(const Args &...args) {
  function(args...);
}
#endif

/// Calls `function`, compiled for the host's vectors. `target_clones` would do
/// so by an ifunc, whose resolver runs before the sanitizers are ready.
template <auto function, typename... Args>
void runVectorized(const Args &...args) {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    return runWithAvx2<function>(args...);
#endif
  function(args...);
}

} // namespace gpurunner::matrix

#endif // GPURUNNER_TENSORCORE_LANES_H
