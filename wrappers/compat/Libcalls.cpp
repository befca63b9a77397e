// Conversions to and from f16 and bf16, which libgcc has only from versions 12
// and 13 on. Both types are passed in the low half of a float's register.

#include "compat/Libcalls.h"
#include "core/Float16.h"

using namespace gpurunner;

template <typename Wide>
static Wide extend(float half) {
  return Wide(Half{uint16_t(std::bit_cast<uint32_t>(half))}.widen());
}

template <typename Narrow, typename Wide>
static float narrow(Wide value) {
  return std::bit_cast<float>(
      uint32_t(Narrow::from(roundToOddFloat(value)).bits));
}

/// An integer that a float cannot hold is far beyond a half's range.
template <typename Integer>
static float convertToHalf(Integer value) {
  return narrow<Half>(float(value));
}

std::vector<Libcall> gpurunner::listLibcalls() {
  return {
      {"__extendhfsf2", extend<float>},
      {"__extendhfxf2", extend<long double>},
      {"__extendhftf2", extend<__float128>},
      {"__fixhfti", extend<__int128_t>},
      {"__fixunshfti", extend<__uint128_t>},
      {"__floattihf", convertToHalf<__int128_t>},
      {"__floatuntihf", convertToHalf<__uint128_t>},
      {"__truncsfhf2", narrow<Half, float>},
      {"__truncdfhf2", narrow<Half, double>},
      {"__truncxfhf2", narrow<Half, long double>},
      {"__trunctfhf2", narrow<Half, __float128>},
      {"__truncsfbf2", narrow<BFloat, float>},
      {"__truncdfbf2", narrow<BFloat, double>},
      {"__truncxfbf2", narrow<BFloat, long double>},
      {"__trunctfbf2", narrow<BFloat, __float128>},
  };
}
