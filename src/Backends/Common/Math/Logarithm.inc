// log, log2, log10 and log1p, by x = 2^k m with 1/sqrt(2) <= m <= sqrt(2), and
// log m = 2 atanh s with s = (m - 1) / (m + 1).

typedef struct {
  Pair s;
  Real k;
} LogArgument;

/// x must be positive and finite.
HELPER LogArgument reduceForLog(Real x) {
  // Converting the significand normalizes a denormal.
  Unpacked parts = unpack(x);
  Bits bits = toBits((Real)parts.significand);
  int k = parts.exponent + (int)(bits >> FractionBits) - ExponentBias;
  Real m = fromBits((bits & (hiddenBit - 1)) | toBits(1));
  if (m > (Real)1.4142) {
    m *= half;
    ++k;
  }
  return (LogArgument){divide(widen(m - 1), wideSum(m, 1)), (Real)k};
}

HELPER Pair atanhNearZero(Pair s) {
  Real square = s.high * s.high;
  Real series = oneThird.high + square * POLYNOMIAL(atanhFit, square);
  return orderedSum(s.high, s.low + s.high * square * series);
}

/// k ln 2 + 2 atanh s.
HELPER Pair assembleLog(Real k, Pair atanhOfS) {
  Pair sum = add((Pair){k * ln2Parts[0], k * ln2Parts[1]}, twice(atanhOfS));
  return orderedSum(sum.high, sum.low);
}

/// log x, to a few bits more than `Real` has.
HELPER Pair logarithm(Real x) {
  LogArgument reduced = reduceForLog(x);
  return assembleLog(reduced.k, atanhNearZero(reduced.s));
}

/// log(1 + x), for finite x > -1.
HELPER Real logOfOnePlus(Real x) {
  if (magnitude(x) < (Real)0.25)
    return 2 * atanhNearZero(divide(widen(x), orderedSum(2, x))).high;
  Pair sum = wideSum(1, x);
  Real correction = x < powerOfTwo(Precision) ? sum.low / sum.high : 0;
  return narrow(add(logarithm(sum.high), (Pair){0, correction}));
}

HELPER bool hasFiniteLog(Real x) { return isFinite(x) && x > 0; }

HELPER Real nonFiniteLog(Real x) {
  if (x == 0)
    return -infinity;
  return x < 0 ? notANumber : x;
}

Real EXPORTED(log)(Real x) {
  return hasFiniteLog(x) ? logarithm(x).high : nonFiniteLog(x);
}

Real EXPORTED(log2)(Real x) {
  return hasFiniteLog(x) ? narrow(multiply(logarithm(x), log2OfE))
                         : nonFiniteLog(x);
}

Real EXPORTED(log10)(Real x) {
  return hasFiniteLog(x) ? narrow(multiply(logarithm(x), log10OfE))
                         : nonFiniteLog(x);
}

Real EXPORTED(log1p)(Real x) {
  if (magnitude(x) < powerOfTwo(-Precision))
    return x;
  return hasFiniteLog(1 + x) ? logOfOnePlus(x) : nonFiniteLog(1 + x);
}
