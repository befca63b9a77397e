// What the math functions share: access to the format, and arithmetic in twice
// the precision. Float.c and Double.c define `Real` and then include this file
// and the functions, which are thus written once.
//
// Vulkan promises correct rounding only for addition and multiplication, so
// quotients and roots are corrected by their residuals. This needs every
// operation to be done as written: neither fused nor reassociated.

#ifndef GPURUNNER_BACKENDS_COMMON_MATH_ARITHMETIC_H
#define GPURUNNER_BACKENDS_COMMON_MATH_ARITHMETIC_H

#include <stdbool.h>

/// Inlined always, so that no pointer or structure crosses a call.
#define HELPER static inline __attribute__((always_inline))
#define LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

enum {
  Precision = FractionBits + 1,
  HalfPrecision = (Precision + 1) / 2,
};

static const Real half = (Real)0.5;
static const Real infinity = (Real)__builtin_inff();
static const Real notANumber = (Real)__builtin_nanf("");
static const Bits hiddenBit = (Bits)1 << FractionBits;

HELPER Bits toBits(Real x) { return __builtin_bit_cast(Bits, x); }
HELPER Real fromBits(Bits bits) { return __builtin_bit_cast(Real, bits); }
HELPER Real magnitude(Real x) { return BUILTIN(fabs)(x); }
HELPER Real withSignOf(Real x, Real sign) { return BUILTIN(copysign)(x, sign); }
HELPER Real roundDown(Real x) { return BUILTIN(floor)(x); }
HELPER Real roundToNearest(Real x) { return roundDown(x + half); }
HELPER bool hasSignBit(Real x) { return toBits(x) >> (8 * sizeof(Bits) - 1); }
HELPER bool isNan(Real x) { return toBits(magnitude(x)) > toBits(infinity); }
HELPER bool isFinite(Real x) { return toBits(magnitude(x)) < toBits(infinity); }

/// The result must be a normal number.
HELPER Real powerOfTwo(int exponent) {
  return fromBits((Bits)(exponent + ExponentBias) << FractionBits);
}

/// x 2^exponent, in two steps so as to reach the denormals and infinity.
HELPER Real scale(Real x, int exponent) {
  int first = exponent >> 1;
  return x * powerOfTwo(first) * powerOfTwo(exponent - first);
}

/// Whether x^2 vanishes beside 1, so that x + O(x^3) rounds to x.
HELPER bool isTiny(Real x) {
  return magnitude(x) < powerOfTwo(-HalfPrecision - 1);
}

/// significand 2^exponent.
typedef struct {
  Bits significand;
  int exponent;
} Unpacked;

/// |x|, which must be finite. Flushing of denormals does not affect this.
HELPER Unpacked unpack(Real x) {
  Bits bits = toBits(magnitude(x));
  int biased = bits < hiddenBit ? 1 : (int)(bits >> FractionBits);
  return (Unpacked){bits - ((Bits)(biased - 1) << FractionBits),
                    biased - ExponentBias - FractionBits};
}

HELPER Real horner(Real x, const Real *coefficients, int count) {
  Real sum = coefficients[count - 1];
#pragma unroll
  for (int i = count - 2; i >= 0; --i)
    sum = sum * x + coefficients[i];
  return sum;
}

#define POLYNOMIAL(fit, x) horner(x, fit, LENGTH(fit))

/// The unevaluated sum of a number and a much smaller one.
typedef struct {
  Real high, low;
} Pair;

HELPER Pair widen(Real x) { return (Pair){x, 0}; }
HELPER Real narrow(Pair x) { return x.high + x.low; }
HELPER Pair negate(Pair x) { return (Pair){-x.high, -x.low}; }
HELPER Pair twice(Pair x) { return (Pair){2 * x.high, 2 * x.low}; }

/// a + b exactly, if |a| >= |b| or a is zero.
HELPER Pair orderedSum(Real a, Real b) {
  Real sum = a + b;
  return (Pair){sum, b - (sum - a)};
}

/// a + b exactly.
HELPER Pair wideSum(Real a, Real b) {
  Real sum = a + b;
  Real fromB = sum - a;
  return (Pair){sum, (a - (sum - fromB)) + (b - fromB)};
}

/// Halves whose products are exact, but for that of two low halves of doubles.
HELPER Pair split(Real x) {
  Real high = fromBits(toBits(x) >> HalfPrecision << HalfPrecision);
  return (Pair){high, x - high};
}

/// a b, by Dekker's method.
HELPER Pair wideProduct(Real a, Real b) {
  Pair x = split(a), y = split(b);
  Real product = a * b;
  return (Pair){product, x.high * y.high - product + x.high * y.low +
                             x.low * y.high + x.low * y.low};
}

HELPER Pair add(Pair a, Pair b) {
  Pair sum = wideSum(a.high, b.high);
  return (Pair){sum.high, sum.low + (a.low + b.low)};
}

HELPER Pair multiply(Pair a, Pair b) {
  Pair product = wideProduct(a.high, b.high);
  return (Pair){product.high, product.low + (a.high * b.low + a.low * b.high)};
}

HELPER Pair divide(Pair a, Pair b) {
  Real inverse = 1 / b.high;
  Real quotient = a.high * inverse;
  Pair back = wideProduct(quotient, b.high);
  Real residual = (a.high - back.high - back.low) + (a.low - quotient * b.low);
  return orderedSum(quotient, residual * inverse);
}

/// x must be finite and not negative.
HELPER Real squareRoot(Real x) {
  if (x == 0)
    return 0;
  Real root = BUILTIN(sqrt)(x);
  Pair back = wideProduct(root, root);
  return root + (x - back.high - back.low) / (2 * root);
}

#endif // GPURUNNER_BACKENDS_COMMON_MATH_ARITHMETIC_H
