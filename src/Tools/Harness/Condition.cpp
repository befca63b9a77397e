// A recursive-descent evaluator for lit's boolean feature expressions.

#include "Tools/Harness/Condition.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace gpurunner;
using llvm::StringRef;

namespace {
struct Evaluator {
  bool take(StringRef token) {
    rest = rest.ltrim();
    return rest.consume_front(token);
  }

  bool evaluateName() {
    auto isNamePart = [](char c) {
      return llvm::isAlnum(c) || StringRef("-+=._:").contains(c);
    };
    std::string pattern;
    while (rest.starts_with("{{") ||
           (!rest.empty() && isNamePart(rest.front()))) {
      if (rest.consume_front("{{")) {
        isValid &= rest.contains("}}");
        auto [regex, after] = rest.split("}}");
        pattern += "(" + regex.str() + ")";
        rest = after;
      } else {
        pattern += llvm::Regex::escape(rest.take_front());
        rest = rest.drop_front();
      }
    }
    llvm::Regex name("^" + pattern + "$");
    isValid &= !pattern.empty() && name.isValid();
    return pattern == "true" ||
           llvm::any_of(features, [&](const std::string &one) {
             return name.match(one);
           });
  }

  bool evaluateFactor() {
    bool isNegated = false;
    while (take("!"))
      isNegated = !isNegated;
    if (take("*"))
      return !isNegated;
    if (!take("("))
      return evaluateName() != isNegated;
    bool value = evaluateAny();
    isValid &= take(")");
    return value != isNegated;
  }

  bool evaluateAll() {
    bool value = evaluateFactor();
    while (take("&&"))
      value &= evaluateFactor();
    return value;
  }

  bool evaluateAny() {
    bool value = evaluateAll();
    while (take("||"))
      value |= evaluateAll();
    return value;
  }

  StringRef rest;
  const Features &features;
  bool isValid = true;
};
} // namespace

Result<bool> gpurunner::evaluateCondition(StringRef condition,
                                          const Features &features) {
  constexpr size_t maxParentheses = 100;
  Evaluator evaluator{condition, features};
  if (condition.count('(') <= maxParentheses) {
    bool value = evaluator.evaluateAny();
    if (evaluator.isValid && evaluator.rest.trim().empty())
      return value;
  }
  return Failure(ExitStatus::Rejected,
                 concat("'", condition.str(),
                        "' is no condition; join names of "
                        "features with commas, &&, || and !"));
}
