// Parses `-D` and substitutes its values. Substitution is textual and not
// recursive.

#include "Options/Definitions.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace gpurunner;
using llvm::StringRef;

static constexpr size_t maxCombinations = 100'000;

Result<Definitions> Definitions::parse(llvm::ArrayRef<std::string> texts) {
  Definitions all;
  for (StringRef text : texts) {
    auto [name, value] = text.split('=');
    if (!text.contains('=') || name.empty() ||
        !llvm::all_of(name,
                      [](char c) { return llvm::isAlnum(c) || c == '_'; }) ||
        value.find_first_of("\r\n") != StringRef::npos)
      return Failure(
          ExitStatus::Rejected,
          concat("-D takes NAME=VALUE, with a name of letters, digits and "
                 "underscores and a value of one line, not '",
                 text.str(), "'"));
    auto old =
        llvm::find_if(all.values, [&](auto &one) { return one.first == name; });
    if (old == all.values.end())
      all.values.emplace_back(name, value);
    else
      old->second = value;
  }
  return all;
}

std::string Definitions::apply(StringRef text) const {
  std::string result;
  for (size_t start = 0; (start = text.find("${")) != StringRef::npos;) {
    result += text.take_front(start);
    text = text.drop_front(start + 2);
    auto found = llvm::find_if(values, [&](auto &one) {
      return text.starts_with(one.first) &&
             text.substr(one.first.size(), 1) == "}";
    });
    result += found == values.end() ? "${" : found->second;
    text = text.drop_front(found == values.end() ? 0 : found->first.size() + 1);
  }
  return result += text;
}

Result<std::vector<Definitions>> Definitions::sweep() const {
  std::vector<Definitions> combinations(1);
  for (const auto &[name, list] : values) {
    if (combinations.size() * (StringRef(list).count(',') + 1) >
        maxCombinations)
      return Failure(ExitStatus::Rejected,
                     concat("a sweep can have at most ", maxCombinations,
                            " combinations"));
    for (const Definitions &shorter : std::exchange(combinations, {}))
      for (StringRef value : llvm::split(list, ','))
        combinations.emplace_back(shorter).values.emplace_back(name,
                                                               value.trim());
  }
  return combinations;
}
