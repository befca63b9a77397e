// exp, exp2 and expm1, by e^x = 2^k e^r with |r| <= ln(2)/2.

/// 2^MaxExponent overflows, and its inverse rounds to zero.
enum { MaxExponent = ExponentBias + Precision + 4 };

/// (1 + fraction) 2^exponent.
typedef struct {
  Pair fraction;
  int exponent;
} Exponential;

HELPER Pair expm1NearZero(Pair r) {
  Real tail = r.high * r.high * POLYNOMIAL(expFit, r.high);
  return orderedSum(r.high, tail + (r.low + r.low * r.high));
}

/// e^x, for any x but NaN.
HELPER Exponential exponential(Pair x) {
  Real limit = MaxExponent * ln2.high;
  if (magnitude(x.high) > limit)
    x = widen(withSignOf(limit, x.high));
  Real k = roundToNearest(x.high * log2OfE.high);
  Pair r = wideSum(x.high - k * ln2Parts[0], x.low - k * ln2Parts[1]);
  return (Exponential){expm1NearZero(r), (int)k};
}

HELPER Pair significandOf(Exponential e) {
  Pair sum = orderedSum(1, e.fraction.high);
  return (Pair){sum.high, sum.low + e.fraction.low};
}

HELPER Real valueOf(Exponential e) {
  return scale(narrow(significandOf(e)), e.exponent);
}

/// e^x - 1, where e^x is a normal number.
HELPER Pair wideExpm1(Real x) {
  Exponential e = exponential(widen(x));
  Real power = powerOfTwo(e.exponent);
  Pair sum = add(wideSum(power, -1),
                 (Pair){power * e.fraction.high, power * e.fraction.low});
  return orderedSum(sum.high, sum.low);
}

Real EXPORTED(exp)(Real x) {
  return isNan(x) ? x : valueOf(exponential(widen(x)));
}

Real EXPORTED(exp2)(Real x) {
  if (isNan(x))
    return x;
  if (magnitude(x) > MaxExponent)
    return x > 0 ? infinity : 0;
  Real k = roundToNearest(x);
  Pair r = multiply(widen(x - k), ln2);
  return valueOf((Exponential){expm1NearZero(r), (int)k});
}

Real EXPORTED(expm1)(Real x) {
  if (isNan(x) || magnitude(x) < powerOfTwo(-Precision))
    return x;
  if (magnitude(x) > Precision)
    return x > 0 ? valueOf(exponential(widen(x))) : -1;
  return wideExpm1(x).high;
}
