// What kernels need beside math: the translation of addresses, the posting of messages, the conversions that
// a device may lack, and the last bit of divisions and roots.

#include <stdint.h>

#define AS(type, value) __builtin_bit_cast(type, value)

// These three are from gpurunner/VulkanAbi.h.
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

/// What makes a device address of `address`, or INT64_MIN if nothing does.
int64_t __gpurunner_shift_to_device(uint64_t address) {
  // Objects.cpp makes up such addresses for private and workgroup memory.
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

/// Rounds to odd, after which a second rounding is as good as the only one.
float __gpurunner_narrow(double x) {
  float nearest = (float)x;
  uint32_t bits = AS(uint32_t, nearest);
  if (__builtin_fabs(nearest) > __builtin_fabs(x))
    return AS(float, (bits - 1) | 1);
  return AS(float, bits | (__builtin_fabs(nearest) < __builtin_fabs(x)));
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
// Vulkan lets a quotient or a root be a few units off, and an fma round twice.
// A device that fuses can mend the first two from the exact remainder.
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

/// What rounding took from `sum`, which is x + y.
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
