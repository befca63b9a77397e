// Parses `-D`, evaluates the parameters in the order of their dependences, and
// substitutes their values as text.

#include "Options/Definitions.h"
#include "Options/Expression.h"
#include "Support/Reject.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace gpurunner;
using llvm::StringRef;

static constexpr size_t maxCombinations = 100'000;
/// Values that use others twice grow exponentially.
static constexpr size_t maxValueBytes = 1 << 24;

static bool isNamePart(char c) { return llvm::isAlnum(c) || c == '_'; }

/// Removes the first `${NAME}` from `text`, and moves all before it to `done`.
/// Returns NAME, or the empty string once `text` is used up.
static StringRef takeReference(StringRef &text, std::string &done) {
  while (!text.empty()) {
    StringRef plain = text.take_front(text.find("${"));
    done += plain;
    text = text.drop_front(plain.size());
    StringRef name = text.substr(2).take_while(isNamePart);
    if (!name.empty() && text.substr(2 + name.size()).starts_with("}")) {
      text = text.drop_front(name.size() + 3);
      return name;
    }
    done += text.take_front(2);
    text = text.substr(2);
  }
  return "";
}

static auto *findValue(auto &values, StringRef name) {
  auto found =
      llvm::find_if(values, [&](auto &one) { return one.first == name; });
  return found == values.end() ? nullptr : &found->second;
}

/// The values as they were written.
static Result<Definitions> split(llvm::ArrayRef<std::string> texts) {
  Definitions all;
  for (StringRef text : texts) {
    auto [name, value] = text.split('=');
    if (!text.contains('=') || name.empty() ||
        !llvm::all_of(name, isNamePart) ||
        value.find_first_of("\r\n") != StringRef::npos)
      return reject("-D takes NAME=VALUE, with a name of letters, digits and "
                    "underscores and a value of one line, not '",
                    text.str(), "'");
    if (std::string *old = findValue(all.values, name))
      *old = value;
    else
      all.values.emplace_back(name, value);
  }
  return all;
}

/// Folds each element of a list of numbers.
static Result<std::string> foldList(StringRef list) {
  if (list.find_first_not_of("0123456789.eE+-*/(), \t") != StringRef::npos)
    return list.str();
  std::vector<std::string> elements;
  for (StringRef element : llvm::split(list, ',')) {
    GPURUNNER_LET(folded, fold(element));
    elements.push_back(std::move(folded));
  }
  return llvm::join(elements, ",");
}

namespace {
/// A memoised depth-first evaluation.
struct Resolver {
  Result<std::string> resolve(StringRef name);

  const Definitions &written;
  Definitions known = {};
  /// The parameters that are being evaluated, outermost first.
  std::vector<StringRef> path = {};
  bool lacksName = false;
};
} // namespace

Result<std::string> Resolver::resolve(StringRef name) {
  if (const std::string *value = findValue(known.values, name))
    return *value;
  if (auto first = llvm::find(path, name); first != path.end())
    return reject("-D ", name.str(), " depends on itself: ",
                  llvm::join(first, path.end(), " uses "), " uses ",
                  name.str());
  const std::string *text = findValue(written.values, name);
  if ((lacksName = !text))
    return reject("-D ", path.back().str(), " uses ${", name.str(),
                  "}, which is not defined; give it a value with -D ",
                  name.str(), "=VALUE");

  path.push_back(name);
  std::string expanded;
  for (StringRef rest = *text, used;
       !(used = takeReference(rest, expanded)).empty();) {
    GPURUNNER_LET(value, resolve(used));
    if ((expanded += value).size() > maxValueBytes)
      return reject("-D ", name.str(), " is longer than ", maxValueBytes >> 20,
                    " MiB");
  }
  path.pop_back();
  Result<std::string> value = foldList(expanded);
  if (value.failed())
    return value.failure().about("-D " + name.str());
  return known.values.emplace_back(name, *value).second;
}

static Result<Definitions> resolveAll(const Definitions &written,
                                      bool expectsMore = false) {
  Resolver resolver{written};
  Definitions all;
  for (const std::string &name : llvm::make_first_range(written.values)) {
    resolver.path.clear();
    Result<std::string> value = resolver.resolve(name);
    if (!value.failed())
      all.values.emplace_back(name, std::move(*value));
    else if (!expectsMore || !std::exchange(resolver.lacksName, false))
      return value.failure();
  }
  return all;
}

Result<Definitions> Definitions::parse(llvm::ArrayRef<std::string> texts,
                                       bool expectsMore) {
  GPURUNNER_LET(written, split(texts));
  return resolveAll(written, expectsMore);
}

Result<std::vector<Definitions>>
Definitions::sweep(llvm::ArrayRef<std::string> texts) {
  GPURUNNER_LET(lists, split(texts));
  std::vector<Definitions> combinations(1);
  for (const auto &[name, list] : lists.values) {
    if (combinations.size() * (StringRef(list).count(',') + 1) >
        maxCombinations)
      return reject("a sweep can have at most ", maxCombinations,
                    " combinations");
    for (const Definitions &shorter : std::exchange(combinations, {}))
      for (StringRef value : llvm::split(list, ','))
        combinations.emplace_back(shorter).values.emplace_back(name,
                                                               value.trim());
  }
  for (Definitions &combination : combinations) {
    GPURUNNER_LET(resolved, resolveAll(combination));
    combination = std::move(resolved);
  }
  return combinations;
}

std::string Definitions::apply(StringRef text) const {
  std::string result;
  for (StringRef name; !(name = takeReference(text, result)).empty();) {
    const std::string *value = findValue(values, name);
    result += value ? *value : concat("${", name.str(), "}");
  }
  return result;
}
