// The hyperbolic functions and their inverses, in forms that do not cancel.

/// e^x / 2, which is finite a little further than e^x.
HELPER Real halfExponential(Real x) {
  Exponential e = exponential(widen(x));
  --e.exponent;
  return valueOf(e);
}

/// Whether e^-x vanishes beside e^x.
HELPER bool isSaturated(Real x) { return x > HalfPrecision; }

/// Whether 1 vanishes beside x^2.
HELPER bool isHuge(Real x) { return x > powerOfTwo(HalfPrecision + 1); }

HELPER Real logOfTwice(Real x) { return narrow(add(logarithm(x), ln2)); }

Real EXPORTED(sinh)(Real x) {
  if (isNan(x) || isTiny(x))
    return x;
  Real a = magnitude(x);
  if (isSaturated(a))
    return withSignOf(halfExponential(a), x);
  Pair t = wideExpm1(a);
  return withSignOf(half * narrow(add(t, divide(t, add(t, widen(1))))), x);
}

Real EXPORTED(cosh)(Real x) {
  if (isNan(x))
    return x;
  Real a = magnitude(x);
  Real rising = halfExponential(a);
  if (isSaturated(a))
    return rising;
  return narrow(add(widen(rising), divide(widen(half * half), widen(rising))));
}

Real EXPORTED(tanh)(Real x) {
  if (isNan(x) || isTiny(x))
    return x;
  Real a = magnitude(x);
  if (isSaturated(a))
    return withSignOf(1, x);
  Pair t = wideExpm1(2 * a);
  return withSignOf(divide(t, add(t, widen(2))).high, x);
}

Real EXPORTED(asinh)(Real x) {
  if (!isFinite(x) || isTiny(x))
    return x;
  Real a = magnitude(x);
  if (isHuge(a))
    return withSignOf(logOfTwice(a), x);
  Pair excess = divide(wideProduct(a, a), wideSum(1, squareRoot(1 + a * a)));
  return withSignOf(logOfOnePlus(narrow(add(widen(a), excess))), x);
}

Real EXPORTED(acosh)(Real x) {
  if (x < 1)
    return notANumber;
  if (!isFinite(x))
    return x;
  if (isHuge(x))
    return logOfTwice(x);
  Real t = x - 1;
  return logOfOnePlus(t + squareRoot(2 * t + t * t));
}

Real EXPORTED(atanh)(Real x) {
  if (isNan(x) || isTiny(x))
    return x;
  Real a = magnitude(x);
  if (a >= 1)
    return a == 1 ? withSignOf(infinity, x) : notANumber;
  Real ratio = divide(widen(2 * a), orderedSum(1, -a)).high;
  return withSignOf(half * logOfOnePlus(ratio), x);
}
