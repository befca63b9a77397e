// The device library apart from math: address translation, message posting,
// float conversions, 64-bit division, and correctly rounded division, square
// root and fma.

#include <stdint.h>

#define AS(type, value) __builtin_bit_cast(type, value)

// These three are from contracts/VulkanAbi.h.
typedef struct {
  uint32_t head;
  uint32_t firstDropped;
  uint64_t words[];
} Messages;

typedef struct {
  uint64_t host, device, bytes;
} AddressRange;

extern const struct {
  Messages *messages;
  uint32_t capacity;
  uint32_t tag;
  uint64_t globals;
  const AddressRange *addressRanges;
} __spirv_launch[] __attribute__((aligned(16)));

/// The offset from `address` to its device address, or INT64_MIN if it has
/// none.
int64_t __gpurunner_shift_to_device(uint64_t address) {
  // Objects.cpp synthesizes such addresses for private and workgroup memory.
  if (address == 0 || address >> 56 == 0x7f)
    return 0;
  for (const AddressRange *in = __spirv_launch->addressRanges; in->bytes; ++in) {
    if (address - in->host <= in->bytes)
      return in->device - in->host;
    if (address - in->device <= in->bytes)
      return 0;
  }
  return INT64_MIN;
}

void __gpurunner_post(uint32_t message, const uint64_t *words, uint32_t count) {
  Messages *to = __spirv_launch->messages;
  if (__atomic_load_n(&to->firstDropped, __ATOMIC_RELAXED) != UINT32_MAX)
    return;
  uint32_t start = __atomic_fetch_add(&to->head, 1 + count, __ATOMIC_RELAXED);
  if (start + 1 + count > __spirv_launch->capacity) {
    __atomic_fetch_min(&to->firstDropped, start, __ATOMIC_RELAXED);
    return;
  }
  to->words[start] = (uint64_t)(__spirv_launch->tag + count) << 32 | message;
  for (uint32_t i = 0; i < count; ++i)
    to->words[start + 1 + i] = words[i];
}

//===----------------------------------------------------------------------===//
// Conversions. They make no subnormal float, which a device may flush to zero.
//===----------------------------------------------------------------------===//

enum { Sign = INT32_MIN, Infinity = 0x7f800000, HalfRebias = 112 << 23 };

/// Drops the low `bits` bits, rounding to the nearest and ties to even.
static uint32_t roundOff(uint32_t value, uint32_t bits) {
  return (value + (1U << (bits - 1)) - 1 + (value >> bits & 1)) >> bits;
}

float __gpurunner_from_bf16(uint32_t bits) { return AS(float, bits << 16); }

uint32_t __gpurunner_to_bf16(float x) {
  uint32_t bits = AS(uint32_t, x);
  return (bits & ~Sign) > Infinity ? bits >> 16 | 0x40 : roundOff(bits, 16);
}

float __gpurunner_from_f16(uint32_t half) {
  uint32_t magnitude = half & 0x7fff;
  uint32_t bits = magnitude < 0x400    ? AS(uint32_t, magnitude * 0x1p-24f)
                  : magnitude < 0x7c00 ? (magnitude << 13) + HalfRebias
                                       : magnitude << 13 | Infinity;
  return AS(float, bits | (half & 0x8000) << 16);
}

uint32_t __gpurunner_to_f16(float x) {
  uint32_t bits = AS(uint32_t, x), magnitude = bits & ~Sign;
  // The last bit of 0.5 is worth one subnormal step, so the sum rounds to
  // those.
  uint32_t subnormal =
      AS(uint32_t, AS(float, magnitude) + 0.5f) - AS(uint32_t, 0.5f);
  uint32_t half = magnitude < AS(uint32_t, 0x1p-14f) ? subnormal
                  : magnitude < AS(uint32_t, 0x1p16f)
                      ? roundOff(magnitude - HalfRebias, 13)
                  : magnitude <= Infinity ? 0x7c00
                                          : 0x7e00;
  return half | (bits >> 16 & 0x8000);
}

/// Rounds to odd, which makes a second rounding to a narrower type correct.
float __gpurunner_narrow(double x) {
  const uint64_t one = (uint64_t)1 << 52, rebias = 1023 - 127;
  uint64_t bits = AS(uint64_t, x), magnitude = bits & INT64_MAX;
  uint64_t exponent = magnitude >> 52, kept = magnitude - rebias * one;
  uint32_t dropped = 29;
  if (exponent <= rebias) {
    kept = magnitude % one + (exponent ? one : 0);
    dropped = exponent > rebias - 33 ? 30 + rebias - exponent : 63;
  }
  uint32_t rounded = kept >> dropped | (kept << (64 - dropped) != 0);
  if (exponent >= rebias + 255)
    rounded = magnitude > 2047 * one    ? Infinity | 1 << 22
              : magnitude == 2047 * one ? Infinity
                                        : Infinity - 1;
  return AS(float, rounded | ((uint32_t)(bits >> 32) & Sign));
}

/// The bits of a double, for printing on a device that has no such type.
uint64_t __gpurunner_to_f64(float x) {
  uint32_t bits = AS(uint32_t, x), magnitude = bits & ~Sign;
  uint64_t rebias = magnitude >= Infinity ? 2047 - 255 : 1023 - 127;
  if (magnitude < 1 << 23) {
    rebias = magnitude ? rebias - 149 : 0;
    magnitude = AS(uint32_t, (float)magnitude);
  }
  return (uint64_t)(bits & Sign) << 32 |
         (((uint64_t)magnitude << 29) + (rebias << 52));
}

//===----------------------------------------------------------------------===//
// Division in 64 bits. Given several, NVIDIA's driver 580 may use the result of
// the first for all. It has no loop, since lavapipe caps loop iterations.
//===----------------------------------------------------------------------===//

static uint64_t multiplyHigh(uint64_t x, uint64_t y) {
  return (unsigned __int128)x * y >> 64;
}

/// A step of Newton's method, which stays below 2^64 / y.
static uint64_t refineInverse(uint64_t inverse, uint64_t y) {
  return inverse + multiplyHigh(inverse, -y * inverse);
}

uint64_t __gpurunner_divide_u64(uint64_t x, uint64_t y) {
  if ((x | y) >> 32 == 0)
    return (uint32_t)x / (uint32_t)y;
  // The top 16 bits of y give 14 of its inverse, and each step doubles that.
  int zeros = __builtin_clzll(y);
  uint64_t guess = UINT32_MAX / (uint32_t)((y << zeros >> 48) + 1);
  uint64_t inverse = guess << 47 >> (63 - zeros);
  inverse = refineInverse(refineInverse(refineInverse(inverse, y), y), y);
  // It is now short by less than 2, and so the quotient by at most 2.
  uint64_t quotient = multiplyHigh(x, inverse), rest = x - quotient * y;
  return quotient + (rest >= y) + (rest >= y && rest - y >= y);
}

int64_t __gpurunner_divide_i64(int64_t x, int64_t y) {
  uint64_t size = __gpurunner_divide_u64(x < 0 ? -(uint64_t)x : x,
                                         y < 0 ? -(uint64_t)y : y);
  return (x ^ y) < 0 ? -size : size;
}

//===----------------------------------------------------------------------===//
// Vulkan lets a quotient or a root be a few ulps off, and an fma round twice.
// A device with a fused fma can correct the first two from the exact residual.
//===----------------------------------------------------------------------===//

static float mendIfFinite(float estimate, float remainder, float slope) {
  float mended = __builtin_fmaf(remainder, slope, estimate);
  return remainder != 0 && __builtin_isfinite(mended) ? mended : estimate;
}

float __gpurunner_divide(float x, float y) {
  // Vulkan promises a quotient only if y and its inverse are normal numbers.
  float size = __builtin_fabsf(y);
  float factor = size > 0x1p126f ? 0x1p-2f : size < 0x1p-126f ? 0x1p24f : 1;
  x *= factor;
  y *= factor;
  float quotient = x / y;
  return mendIfFinite(quotient, __builtin_fmaf(-quotient, y, x), 1 / y);
}

float __gpurunner_root(float x) {
  float root = __builtin_sqrtf(x);
  return mendIfFinite(root, __builtin_fmaf(-root, root, x), 0.5f / root);
}

/// For operands that were 16-bit floats, whose product is exact. Rounds to odd.
float __gpurunner_fuse_narrow(float x, float y, float z) {
  float product = x * y, sum = __builtin_fmaf(x, y, z), kept = sum - product;
  float error = (product - (sum - kept)) + (z - kept);
  if (!__builtin_islessgreater(error, 0) || !__builtin_isfinite(error))
    return sum;
  return AS(float, (AS(uint32_t, sum) - ((error < 0) != (sum < 0))) | 1);
}

static double upperHalf(double x) {
  double scaled = x * (0x1p27 + 1);
  return scaled - (scaled - x);
}

/// The rounding error of `sum`, which is x + y (Knuth's TwoSum).
static double errorOfSum(double x, double y, double sum) {
  double kept = sum - x;
  return (x - (sum - kept)) + (y - kept);
}

/// x + y, rounded to odd.
static double addToOdd(double x, double y) {
  double sum = x + y, error = errorOfSum(x, y, sum);
  uint64_t bits = AS(uint64_t, sum);
  if (!__builtin_islessgreater(error, 0))
    return sum;
  return AS(double, (bits - ((error < 0) != (sum < 0))) | 1);
}

float __gpurunner_fuse_f32(float x, float y, float z) {
  return (float)addToOdd((double)x * y, z);
}

double __gpurunner_fuse_f64(double x, double y, double z) {
  double xHigh = upperHalf(x), xLow = x - xHigh;
  double yHigh = upperHalf(y), yLow = y - yHigh;
  double product = x * y, sum = product + z;
  double rest =
      xHigh * yHigh - product + xHigh * yLow + xLow * yHigh + xLow * yLow;
  rest = addToOdd(rest, errorOfSum(product, z, sum));
  return rest != 0 && __builtin_isfinite(rest) ? sum + rest : sum;
}
