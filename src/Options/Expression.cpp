// A recursive-descent evaluator for the arithmetic in option values.

#include "Options/Expression.h"
#include "Support/Reject.h"

#include <charconv>
#include <cmath>

using namespace gpurunner;
using llvm::StringRef;

namespace {
struct Evaluator {
  /// Nothing for a syntax error.
  std::optional<double> run() {
    double value = parseSum();
    return isValid && rest.empty() ? std::optional(value) : std::nullopt;
  }

  bool take(StringRef symbol) {
    return (rest = rest.ltrim()).consume_front(symbol);
  }

  double parseFactor() {
    constexpr unsigned maxDepth = 64;
    double value = 0;
    if (depth < maxDepth && take("(")) {
      ++depth;
      value = parseSum();
      --depth;
      isValid &= take(")");
      return value;
    }
    auto [end, error] = std::from_chars(rest.begin(), rest.end(), value);
    isValid &= error == std::errc();
    rest = rest.drop_front(end - rest.begin());
    return value;
  }

  double parseProduct() {
    for (double value = parseFactor();; ++numOperators) {
      largest = std::max(largest, std::abs(value));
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
    for (double value = parseProduct();; ++numOperators) {
      largest = std::max(largest, std::abs(value));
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
  bool isValid = true;
  unsigned depth = 0, numOperators = 0;
  /// The greatest magnitude among the intermediate results.
  double largest = 0;
};
} // namespace

Result<double> gpurunner::evaluate(StringRef expression, bool roundsUp) {
  std::optional<double> value = Evaluator{expression, roundsUp}.run();
  if (value && std::isfinite(*value) && *value >= 0)
    return *value;
  return reject("'", expression.str(), "' is not a number from 0 on",
                expression.contains("${")
                    ? "; give its parameters with -D NAME=VALUE"
                    : ", nor a sum or product of numbers");
}

/// The shortest text that reads back as `value`, with the point that MLIR
/// needs in a float.
static std::string toFloatLiteral(double value) {
  std::array<char, 32> buffer{};
  std::string text(buffer.data(),
                   std::to_chars(buffer.begin(), buffer.end(), value).ptr);
  if (!StringRef(text).contains('.'))
    text.insert(std::min(text.find('e'), text.size()), ".0");
  return text;
}

Result<std::string> gpurunner::fold(StringRef text) {
  bool isFloat = text.find_first_of(".eE") != StringRef::npos;
  Evaluator evaluator{text, /*roundsUp=*/!isFloat};
  std::optional<double> value = evaluator.run();
  if (!value || !evaluator.numOperators ||
      text.find_first_not_of("0123456789.eE+-*/() \t") != StringRef::npos)
    return text.str();
  if (!std::isfinite(*value))
    return reject("'", text.str(), "' divides by zero, or overflows");
  if (isFloat)
    return toFloatLiteral(*value);
  if (evaluator.largest >= 0x1p53)
    return reject("'", text.str(),
                  "' is not exact, since it reaches 2^53; give its value");
  return std::to_string(int64_t(*value));
}
