// sin, cos and tan, by x = quadrant pi/2 + r with |r| <= pi/4.

/// Only the last two bits of `quadrant` count.
typedef struct {
  Pair r;
  int quadrant;
} Angle;

/// Cody and Waite's reduction, for x below 2^(HalfPrecision - 1).
HELPER Angle reduceModerateAngle(Real x) {
  Real k = roundToNearest(x * (1 / halfPi.high));
  Pair r = widen(x - k * halfPiParts[0]);
#pragma unroll
  for (int i = 1; i < LENGTH(halfPiParts); ++i) {
    Pair sum = wideSum(r.high, -k * halfPiParts[i]);
    r = (Pair){sum.high, r.low + sum.low};
  }
  return (Angle){r, (int)k};
}

/// A significand is two digits, and the product of two digits fits in `Bits`.
/// Seven are enough for the numbers closest to a multiple of pi/2.
enum { DigitBits = HalfPrecision, DigitCount = 7 };

/// The digit of 2/pi that starts `position` >= -32 bits after the binary point.
HELPER Bits twoOverPiDigit(int position) {
  unsigned word = (unsigned)(position + 32) / 32;
  unsigned shift = (unsigned)(position + 32) % 32;
  uint32_t window = twoOverPiWords[word] << shift |
                    twoOverPiWords[word + 1] >> 1 >> (31 - shift);
  return window >> (32 - DigitBits);
}

/// Payne and Hanek's reduction: the fraction of x / (2 pi), in fixed point. The
/// leading bits of 2/pi contribute whole turns only, and are skipped.
HELPER Angle reduceLargeAngle(Real x) {
  const Bits digitMask = ((Bits)1 << DigitBits) - 1;
  Unpacked parts = unpack(x);
  Bits low = parts.significand & digitMask;
  Bits high = parts.significand >> DigitBits;
  int digits[DigitCount];
  Bits carry = 0;
#pragma unroll
  for (int i = DigitCount - 1; i >= 0; --i) {
    Bits factor = twoOverPiDigit(parts.exponent - 2 + i * DigitBits);
    Bits column = low * factor + carry;
    digits[i] = (int)(column & digitMask);
    carry = high * factor + (column >> DigitBits);
  }

  const int unit = 1 << (DigitBits - 2);
  int quadrant = (digits[0] + unit / 2) >> (DigitBits - 2);
  // From the top, the sum is exact for as long as the digits cancel.
  Real weight = powerOfTwo(2 - DigitBits);
  Pair rest = widen((Real)(digits[0] - quadrant * unit) * weight);
#pragma unroll
  for (int i = 1; i < DigitCount; ++i) {
    weight *= powerOfTwo(-DigitBits);
    Pair sum = orderedSum(rest.high, (Real)digits[i] * weight);
    rest = (Pair){sum.high, rest.low + sum.low};
  }
  return (Angle){multiply(rest, halfPi), quadrant};
}

/// |x|, which must be finite.
HELPER Angle reduceAngle(Real x) {
  Real a = magnitude(x);
  return a < powerOfTwo(HalfPrecision - 1) ? reduceModerateAngle(a)
                                           : reduceLargeAngle(a);
}

HELPER Pair sinNearZero(Pair r) {
  Real square = r.high * r.high;
  Real tail = r.high * square * POLYNOMIAL(sinFit, square);
  return orderedSum(r.high, tail + r.low * (1 - half * square));
}

HELPER Pair cosNearZero(Pair r) {
  Real square = r.high * r.high;
  Pair head = orderedSum(1, -half * square);
  Real tail = square * square * POLYNOMIAL(cosFit, square) - r.high * r.low;
  return orderedSum(head.high, head.low + tail);
}

HELPER Pair sine(Angle angle) {
  Pair value = angle.quadrant & 1 ? cosNearZero(angle.r) : sinNearZero(angle.r);
  return angle.quadrant & 2 ? negate(value) : value;
}

HELPER Pair cosine(Angle angle) {
  ++angle.quadrant;
  return sine(angle);
}

Real EXPORTED(sin)(Real x) {
  if (!isFinite(x))
    return notANumber;
  if (isTiny(x))
    return x;
  Real value = sine(reduceAngle(x)).high;
  return x < 0 ? -value : value;
}

Real EXPORTED(cos)(Real x) {
  return isFinite(x) ? cosine(reduceAngle(x)).high : notANumber;
}

Real EXPORTED(tan)(Real x) {
  if (!isFinite(x))
    return notANumber;
  if (isTiny(x))
    return x;
  Angle angle = reduceAngle(x);
  Real value = divide(sine(angle), cosine(angle)).high;
  return x < 0 ? -value : value;
}
