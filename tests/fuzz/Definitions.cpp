// The parameters of -D, and the arithmetic that options do on them.

#include "Options/Definitions.h"
#include "Options/Expression.h"
#include "Parsers.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace gpurunner;
using namespace gpurunner::fuzz;
using llvm::StringRef;

/// Takes definitions between semicolons, a '|', and a text, whose lines must
/// stay where they are.
static Verdict checkDefinitions(std::string_view input) {
  auto [list, text] = StringRef(input).split('|');
  std::vector<std::string> texts;
  for (StringRef one : llvm::split(list, ';'))
    texts.push_back(one.str());
  Result<Definitions> definitions = Definitions::parse(texts);
  if (definitions.failed())
    return Verdict::Refused;
  auto keepsLines = [&](const Definitions &one) {
    return StringRef(one.apply(text)).count('\n') == text.count('\n');
  };
  // A long sweep would only slow the search.
  if (list.count(',') > 10)
    return acceptIf(keepsLines(*definitions));
  Result<std::vector<Definitions>> combinations = Definitions::sweep(texts);
  return combinations.failed()
             ? Verdict::Refused
             : acceptIf(llvm::all_of(*combinations, keepsLines));
}

static Verdict checkExpression(std::string_view input) {
  Verdict verdict = Verdict::Refused;
  for (bool roundsUp : {false, true}) {
    Result<double> value = evaluate(input, roundsUp);
    if (value.failed())
      continue;
    if (!std::isfinite(*value) || *value < 0)
      return Verdict::Wrong;
    verdict = Verdict::Accepted;
  }
  return verdict;
}

Parser fuzz::getDefinitionParser() {
  return {"definition",
          checkDefinitions,
          {"N=1, 2;TILE_M=${N}/2;N=4,8|${N}x${TILE_M}\n${other} ${"}};
}

Parser fuzz::getExpressionParser() {
  return {"expression", checkExpression, {"(1000 + 24) / 256 * 2 - 1.5e-1"}};
}
