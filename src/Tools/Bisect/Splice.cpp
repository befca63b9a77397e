// Finds ops in printed IR. MLIR prints an op's regions between a line that ends
// in `{` and the next at the same indentation that starts with `}`.

#include "Tools/Bisect/Splice.h"
#include "Support/Reject.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace gpurunner;
using namespace gpurunner::bisect;
using llvm::StringRef;

static StringRef getFirstLine(StringRef text) { return text.split('\n').first; }

static size_t getIndent(StringRef line) {
  return line.size() - line.ltrim(' ').size();
}

static bool opensRegion(StringRef line) { return line.ends_with("{"); }

/// The identifier or the quoted name that `text` starts with.
static StringRef takeName(StringRef text) {
  if (text.consume_front("\""))
    return text.split('"').first;
  return text.take_while(
      [](char c) { return llvm::isAlnum(c) || StringRef("_$.").contains(c); });
}

OpHead::OpHead(StringRef text) {
  StringRef line = getFirstLine(text).ltrim();
  name = takeName(line);
  if (name == "module")
    name = "builtin.module";
  if (!line.starts_with("\"")) {
    symbol = takeName(line.split('{').first.split('@').second);
    return;
  }
  // Properties come before the regions, and other attributes after them.
  constexpr StringRef key = "sym_name = ";
  if (!line.contains(key))
    line = takeOp(text).rtrim().rsplit('\n').second;
  symbol = takeName(line.split(key).second);
}

std::string OpHead::str() const {
  return concat(name.str(), symbol.empty() ? "" : " @", symbol.str());
}

static bool isAlias(StringRef text) {
  return (text.starts_with("#") || text.starts_with("!")) &&
         text.drop_until(llvm::isSpace).starts_with(" = ");
}

StringRef bisect::dropAliases(StringRef text) {
  while (isAlias(text))
    text = text.split('\n').second;
  return text;
}

StringRef bisect::takeOp(StringRef text) {
  auto [line, rest] = text.split('\n');
  std::string closer = std::string(getIndent(line), ' ') + "}";
  for (bool isOpen = opensRegion(line); isOpen;) {
    if (rest.empty())
      return "";
    std::tie(line, rest) = rest.split('\n');
    isOpen = !line.starts_with(closer) || opensRegion(line);
  }
  return text.take_front(line.end() - text.begin() + 1);
}

namespace {
struct Definition {
  StringRef text;
  OpHead head, parent;
};
} // namespace

/// The ops of `module` that may be the anchor of a pass: itself first, and then
/// all within it that no function encloses.
static std::vector<Definition> listDefinitions(StringRef module) {
  std::vector<Definition> all;
  if (StringRef root = takeOp(dropAliases(module)); !root.empty())
    all.push_back({root, OpHead(root), OpHead("")});
  for (size_t i = 0; i < all.size(); ++i) {
    if (i && all[i].head.name.ends_with("func"))
      continue;
    StringRef body = all[i].text.split('\n').second;
    for (StringRef op; !(op = takeOp(body)).empty();
         body = body.drop_front(op.size()))
      if (getIndent(op) > getIndent(all[i].text))
        all.push_back({op, OpHead(op), all[i].head});
  }
  return all;
}

static std::string indent(StringRef op, size_t columns) {
  std::string text;
  for (StringRef line : llvm::split(op.rtrim('\n'), '\n'))
    text.append(line.empty() ? 0 : columns, ' ').append(line).append("\n");
  return text;
}

static void replace(std::string &module, StringRef old, StringRef op) {
  module.replace(old.data() - module.data(), old.size(),
                 indent(op, getIndent(old)));
}

/// Modules often have no names, so they are told apart by the symbols that they
/// share, and then by their attributes.
static std::pair<size_t, bool> rateLikeness(StringRef module, StringRef other) {
  auto listSymbols = [](StringRef text) {
    llvm::StringSet<> symbols;
    for (const Definition &one : listDefinitions(text))
      if (getIndent(one.text) == getIndent(text) + 2 &&
          !one.head.symbol.empty())
        symbols.insert(one.head.symbol);
    return symbols;
  };
  llvm::StringSet<> symbols = listSymbols(module);
  return {llvm::count_if(listSymbols(other).keys(),
                         [&](StringRef one) { return symbols.contains(one); }),
          getFirstLine(module).trim() == getFirstLine(other).trim()};
}

bool bisect::hasNestedModule(StringRef module, StringRef op) {
  std::vector<Definition> all = listDefinitions(module);
  OpHead head(op);
  return llvm::any_of(all, [&](const Definition &one) {
    return one.head == head &&
           (all.front().head != head ||
            rateLikeness(one.text, op) > rateLikeness(all.front().text, op));
  });
}

static std::string getFolderName(const OpHead &head) {
  return concat(llvm::join(llvm::split(head.name, '.'), "_"), "_",
                head.symbol.empty() ? "no-symbol-name" : head.symbol.str());
}

Status bisect::splice(std::string &module, StringRef op, StringRef parent) {
  OpHead head(op);
  std::vector<Definition> places = listDefinitions(module);
  std::erase_if(places, [&](const Definition &one) {
    return one.head != head || one.parent.name.empty();
  });
  if (places.empty())
    return reject("the dump shows only ", head.str(),
                  ", which the last whole module lacks");

  // Each clue narrows the choice, unless it would leave none.
  auto prefer = [&](auto isLikely) {
    if (llvm::any_of(places, isLikely))
      std::erase_if(places, std::not_fn(isLikely));
  };
  prefer([&](auto &one) { return getFolderName(one.parent) == parent; });
  if (llvm::any_of(places, [&](auto &one) {
        return one.text == indent(op, getIndent(one.text));
      }))
    return {};
  size_t outermost = getIndent(places.front().text);
  prefer([&](auto &one) { return getIndent(one.text) == outermost; });
  if (head.isModule()) {
    std::pair<size_t, bool> best;
    for (const Definition &one : places)
      best = std::max(best, rateLikeness(one.text, op));
    prefer([&](auto &one) { return rateLikeness(one.text, op) == best; });
  }
  if (places.size() > 1)
    return reject("the dump shows only ", head.str(), ", and the module has ",
                  places.size(), " of that name");
  replace(module, places.front().text, op);
  return {};
}

void bisect::define(std::string &module, StringRef op) {
  std::vector<Definition> all = listDefinitions(module);
  if (all.empty())
    return;
  StringRef root = all.front().text;
  for (const Definition &one : llvm::drop_begin(all))
    if (one.head.symbol == OpHead(op).symbol && getIndent(one.text) == 2)
      return replace(module, one.text, op);
  module.insert(root.data() - module.data() + root.drop_back().rfind('\n') + 1,
                indent(op, 2));
}
