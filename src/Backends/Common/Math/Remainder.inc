// fmod, by long division of the significands, which is exact.

Real EXPORTED(fmod)(Real x, Real y) {
  if (!isFinite(x) || isNan(y) || toBits(magnitude(y)) == 0)
    return notANumber;
  if (toBits(magnitude(x)) < toBits(magnitude(y)))
    return x;
  Unpacked dividend = unpack(x), divisor = unpack(y);
  const int spareBits = 8 * (int)sizeof(Bits) - Precision;
  Bits rest = dividend.significand;
  int bitsLeft = dividend.exponent - divisor.exponent;
  do {
    int step = bitsLeft < spareBits ? bitsLeft : spareBits;
    rest = (rest << step) % divisor.significand;
    bitsLeft -= step;
  } while (bitsLeft > 0);
  return withSignOf(scale((Real)rest, divisor.exponent), x);
}
