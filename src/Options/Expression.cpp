// A recursive-descent evaluator for the arithmetic in option values.

#include "Options/Expression.h"

#include <charconv>
#include <cmath>

using namespace gpurunner;
using llvm::StringRef;

namespace {
/// A syntax error yields NaN.
struct Evaluator {
  bool take(StringRef symbol) {
    return (rest = rest.ltrim()).consume_front(symbol);
  }

  double parseFactor() {
    constexpr unsigned maxDepth = 64;
    double value = NAN;
    if (depth < maxDepth && take("(")) {
      ++depth;
      value = parseSum();
      --depth;
      return take(")") ? value : NAN;
    }
    rest = rest.drop_front(
        std::from_chars(rest.begin(), rest.end(), value).ptr - rest.begin());
    return value;
  }

  double parseProduct() {
    for (double value = parseFactor();;) {
      if (take("*"))
        value *= parseFactor();
      else if (take("/"))
        value =
            roundsUp ? std::ceil(value / parseFactor()) : value / parseFactor();
      else
        return value;
    }
  }

  double parseSum() {
    for (double value = parseProduct();;) {
      if (take("+"))
        value += parseProduct();
      else if (take("-"))
        value -= parseProduct();
      else
        return value;
    }
  }

  StringRef rest;
  bool roundsUp;
  unsigned depth = 0;
};
} // namespace

Result<double> gpurunner::evaluate(StringRef expression, bool roundsUp) {
  Evaluator evaluator{expression, roundsUp};
  double value = evaluator.parseSum();
  if (evaluator.rest.empty() && std::isfinite(value) && value >= 0)
    return value;
  return Failure(ExitStatus::Rejected,
                 concat("'", expression.str(), "' is not a number from 0 on",
                        expression.contains("${")
                            ? "; give its parameters with -D NAME=VALUE"
                            : ", nor a sum or product of numbers"));
}
