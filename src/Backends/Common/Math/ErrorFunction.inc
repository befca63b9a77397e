// erf and erfc. Below 1/2 erf is fitted, above it erfc, and each is 1 minus the
// other where that does not cancel.

HELPER Pair erfNearZero(Real x) {
  return orderedSum(x, x * POLYNOMIAL(erfFit, x * x));
}

/// erfc x for x >= 1/2. What is left of it without the factor
/// e^(-x^2) / (x + 1/2) is so flat that one polynomial covers the range.
HELPER Real erfcTail(Real x) {
  if (x > erfcLimit)
    return 0;
  Real t = (x - 3) / (x + 3);
  Pair factor = divide(widen(POLYNOMIAL(erfcFit, t)), wideSum(x, half));
  Exponential e = exponential(wideProduct(x, -x));
  return scale(narrow(multiply(factor, significandOf(e))), e.exponent);
}

Real EXPORTED(erf)(Real x) {
  if (isNan(x))
    return x;
  Real a = magnitude(x);
  // The second term of erfNearZero would be a denormal, which may be flushed.
  if (a < powerOfTwo(Precision - ExponentBias))
    return x * (1 + erfFit[0]);
  return withSignOf(a < half ? erfNearZero(a).high : 1 - erfcTail(a), x);
}

Real EXPORTED(erfc)(Real x) {
  if (isNan(x))
    return x;
  if (magnitude(x) < half)
    return narrow(add(widen(1), negate(erfNearZero(x))));
  Real tail = erfcTail(magnitude(x));
  return x > 0 ? tail : 2 - tail;
}
