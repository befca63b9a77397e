// pow and cbrt, by x^y = e^(y log x).

/// log x, with s^3/3 in twice the precision too: the exponential magnifies the
/// error by up to the logarithm of the largest number.
HELPER Pair preciseLogarithm(Real x) {
  LogArgument reduced = reduceForLog(x);
  Pair square = multiply(reduced.s, reduced.s);
  Pair series =
      add(oneThird, widen(square.high * POLYNOMIAL(atanhFit, square.high)));
  Pair tail = multiply(multiply(reduced.s, square), series);
  return assembleLog(reduced.k, add(reduced.s, tail));
}

/// x must not be negative, y not zero, and neither NaN.
HELPER Real powerOfMagnitude(Real x, Real y) {
  if (x == 1)
    return 1;
  // Such a y takes even the neighbours of 1 out of range.
  if (x == 0 || !isFinite(x) || magnitude(y) > powerOfTwo(Precision + 11))
    return (x > 1) == (y > 0) ? infinity : 0;
  return valueOf(exponential(multiply(preciseLogarithm(x), widen(y))));
}

Real EXPORTED(pow)(Real x, Real y) {
  if (isNan(x) || isNan(y))
    return x == 1 || y == 0 ? 1 : notANumber;
  if (y == 0)
    return 1;
  bool isInteger = roundDown(y) == y;
  if (x < 0 && isFinite(x) && !isInteger)
    return notANumber;
  Real power = powerOfMagnitude(magnitude(x), y);
  bool isOdd = isInteger && roundDown(y * half) != y * half;
  return isOdd ? withSignOf(power, x) : power;
}

Real EXPORTED(cbrt)(Real x) {
  if (x == 0 || !isFinite(x))
    return x;
  Pair third = multiply(logarithm(magnitude(x)), oneThird);
  return withSignOf(valueOf(exponential(third)), x);
}
