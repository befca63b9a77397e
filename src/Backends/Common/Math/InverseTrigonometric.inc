// asin, acos, atan and atan2, each as the angle of a point in the plane.

HELPER Pair atanNearZero(Pair t) {
  Real square = t.high * t.high;
  return (Pair){t.high, t.low + t.high * square * POLYNOMIAL(atanFit, square)};
}

/// The angle of (x, y) for y >= 0, measured from the nearest multiple of pi/4.
/// The greater coordinate must be far from zero and from overflow.
HELPER Real angleOf(Real x, Real y) {
  const Real tanOfEighthPi = (Real)0.4142;
  Real a = magnitude(x);
  Real rightAngles = 0;
  Pair across = widen(y), along = widen(a);
  if (a < tanOfEighthPi * y) {
    rightAngles = 1;
    across = widen(-a);
    along = widen(y);
  } else if (y > tanOfEighthPi * a) {
    rightAngles = half;
    across = wideSum(y, -a);
    along = wideSum(y, a);
  }
  Pair base = {rightAngles * halfPi.high, rightAngles * halfPi.low};
  Pair angle = add(base, atanNearZero(divide(across, along)));
  return narrow(x < 0 ? add(twice(halfPi), negate(angle)) : angle);
}

/// sqrt(1 - x^2).
HELPER Real otherLeg(Real x) {
  return squareRoot(narrow(add(widen(1), wideProduct(x, -x))));
}

Real EXPORTED(asin)(Real x) {
  if (isNan(x) || isTiny(x))
    return x;
  Real a = magnitude(x);
  return a > 1 ? notANumber : withSignOf(angleOf(otherLeg(a), a), x);
}

Real EXPORTED(acos)(Real x) {
  return isNan(x) || magnitude(x) > 1 ? notANumber : angleOf(x, otherLeg(x));
}

Real EXPORTED(atan)(Real x) {
  if (isNan(x) || isTiny(x))
    return x;
  Real a = magnitude(x);
  Real angle = a > powerOfTwo(2 * Precision) ? halfPi.high : angleOf(1, a);
  return withSignOf(angle, x);
}

Real EXPORTED(atan2)(Real y, Real x) {
  if (isNan(x) || isNan(y))
    return notANumber;
  Real a = magnitude(x), b = magnitude(y);
  Real greater = a > b ? a : b;
  if (greater == 0) {
    a = 1;
  } else if (!isFinite(greater)) {
    a = isFinite(a) ? 0 : 1;
    b = isFinite(b) ? 0 : 1;
  } else {
    // Keeps the sum and the inverse in range, and the residual of the division
    // above the denormals.
    Real factor = greater < powerOfTwo(ExponentBias / 3)
                      ? powerOfTwo(ExponentBias / 2)
                      : powerOfTwo(-4);
    a *= factor;
    b *= factor;
  }
  // The low half of so small a quotient is a denormal, which may be flushed.
  if (!hasSignBit(x) && b < a * powerOfTwo(Precision - ExponentBias))
    return withSignOf(b / a, y);
  return withSignOf(angleOf(hasSignBit(x) ? -a : a, b), y);
}
