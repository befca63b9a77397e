// Wraps llvm::json::parse with checks for deep nesting and infinite numbers.

#include "Support/Json.h"

#include "llvm/ADT/STLExtras.h"

#include <cmath>

using namespace llvm;

/// How deep the lists and objects of `text` nest.
static int64_t measureNesting(StringRef text) {
  int64_t depth = 0, deepest = 0;
  bool isInString = false;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '"')
      isInString = !isInString;
    else if (isInString)
      i += text[i] == '\\';
    else if (text[i] == '[' || text[i] == '{')
      deepest = std::max(deepest, ++depth);
    else if (text[i] == ']' || text[i] == '}')
      --depth;
  }
  return deepest;
}

static bool hasOnlyFiniteNumbers(const json::Value &value) {
  if (const json::Array *array = value.getAsArray())
    return all_of(*array, hasOnlyFiniteNumbers);
  if (const json::Object *object = value.getAsObject())
    return all_of(make_second_range(*object), hasOnlyFiniteNumbers);
  return std::isfinite(value.getAsNumber().value_or(0));
}

Expected<json::Value> gpurunner::parseJson(StringRef text) {
  constexpr int maxNesting = 100;
  text.consume_front("\xEF\xBB\xBF");
  if (measureNesting(text) > maxNesting)
    return createStringError("lists and objects nest more than %d deep",
                             maxNesting);
  Expected<json::Value> value = json::parse(text);
  if (value && !hasOnlyFiniteNumbers(*value))
    return createStringError("a number is too large");
  return value;
}
