// Tabulates each small float format with APFloat, and rounds by binary search.

#include "Support/SmallFloat.h"

#include "llvm/ADT/APFloat.h"

#include <algorithm>
#include <cmath>

using namespace gpurunner;
using llvm::APFloat;

SmallFloat::SmallFloat(llvm::StringRef name,
                       const llvm::fltSemantics &semantics)
    : name(name), bits(APFloat::getSizeInBits(semantics)),
      isSigned(APFloat::semanticsHasSignedRepr(semantics)),
      largest(APFloat::getLargest(semantics).bitcastToAPInt().getZExtValue()) {
  for (unsigned pattern = 0; pattern < 1U << bits; ++pattern) {
    APFloat value(semantics, llvm::APInt(bits, pattern));
    // APFloat would turn a NaN without a fraction into an infinity.
    values.push_back(value.isNaN() ? NAN : value.convertToDouble());
  }
  if (APFloat::semanticsHasNaN(semantics))
    nan = APFloat::getNaN(semantics).bitcastToAPInt().getZExtValue();
}

const SmallFloat *SmallFloat::find(llvm::StringRef name) {
  if (!name.starts_with("f") || !name.contains('E'))
    return nullptr;
  static const SmallFloat formats[] = {
      {"f8E4M3FN", APFloat::Float8E4M3FN()},
      {"f8E5M2", APFloat::Float8E5M2()},
      {"f8E4M3FNUZ", APFloat::Float8E4M3FNUZ()},
      {"f8E5M2FNUZ", APFloat::Float8E5M2FNUZ()},
      {"f8E4M3B11FNUZ", APFloat::Float8E4M3B11FNUZ()},
      {"f8E4M3", APFloat::Float8E4M3()},
      {"f8E3M4", APFloat::Float8E3M4()},
      {"f8E8M0FNU", APFloat::Float8E8M0FNU()},
      {"f6E2M3FN", APFloat::Float6E2M3FN()},
      {"f6E3M2FN", APFloat::Float6E3M2FN()},
      {"f4E2M1FN", APFloat::Float4E2M1FN()}};
  const auto *found = std::ranges::find(formats, name, &SmallFloat::name);
  return found == std::end(formats) ? nullptr : found;
}

uint8_t SmallFloat::encode(double value) const {
  double magnitude = std::abs(value);
  if (std::isnan(value) || (!isSigned && value <= values[0] / 2))
    return nan;
  auto first = values.begin();
  size_t pattern =
      std::upper_bound(first + 1, first + largest + 1, magnitude) - first - 1;
  double step = pattern < largest ? values[pattern + 1] - values[pattern]
                                  : values[pattern] - values[pattern - 1];
  double middle = values[pattern] + step / 2;
  // The unsigned format has no fraction, so each of its significands is odd.
  bool isOdd = pattern % 2 || !isSigned;
  pattern += magnitude > middle || (magnitude == middle && isOdd);
  if (pattern > largest && values[largest + 1] != magnitude)
    return nan;

  // The FNUZ formats have their NaN in the place of negative zero.
  size_t negated = pattern | 1U << (bits - 1);
  return std::signbit(value) && negated != nan ? negated : pattern;
}
