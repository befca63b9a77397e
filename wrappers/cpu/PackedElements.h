// Reads and writes elements of any width from 1 to 64 bits, packed from bit 0.

#ifndef GPURUNNER_CPU_PACKEDELEMENTS_H
#define GPURUNNER_CPU_PACKEDELEMENTS_H

#include <cstdint>
#include <cstring>
#include <type_traits>

namespace gpurunner::cpu {

template <unsigned width>
struct Packed {
  using Word = std::conditional_t<width == 64, uint64_t, uint32_t>;

  static Word read(const char *bytes, size_t index) {
    Word word = 0;
    if constexpr (width < 8)
      word = bytes[index * width / 8] >> index * width % 8 & ((1 << width) - 1);
    else
      std::memcpy(&word, bytes + index * (width / 8), width / 8);
    return word;
  }
  /// No instruction has results of under a byte.
  static void write(char *bytes, size_t index, Word word) {
    std::memcpy(bytes + index * (width / 8), &word, width / 8);
  }
};

/// Calls `body` with the Packed of `width`, so that its loops are specialized.
template <typename Body>
void withPacked(unsigned width, const Body &body) {
  // clang-format off
  switch (width) {
  case 1: return body(Packed<1>());
  case 2: return body(Packed<2>());
  case 4: return body(Packed<4>());
  case 8: return body(Packed<8>());
  case 16: return body(Packed<16>());
  case 32: return body(Packed<32>());
  default: return body(Packed<64>());
  }
  // clang-format on
}

} // namespace gpurunner::cpu

#endif // GPURUNNER_CPU_PACKEDELEMENTS_H
