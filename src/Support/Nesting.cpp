// Measures bracket nesting before parsing. Mismatches are left to the parser.

#include "Support/Nesting.h"

using namespace gpurunner;
using llvm::StringRef;

Failure gpurunner::refuseNesting(const char *what, Site site) {
  return {ExitStatus::Rejected,
          concat(what, " are nested too deeply: the limit is ", maxNesting,
                 " levels"),
          std::move(site)};
}

/// The position of the quote that ends the string at `start`.
static size_t findEndOfString(StringRef text, size_t start) {
  // A string may hold a model's weights, and memchr is fast.
  for (size_t i = start;;) {
    i = text.find('"', i + 1);
    if (i == StringRef::npos)
      return text.size();
    size_t numBackslashes = i - text.take_front(i).rtrim('\\').size();
    if (numBackslashes % 2 == 0)
      return i;
  }
}

/// Where the last character of `text` is.
static Site locateEnd(StringRef text) {
  size_t lineStart = text.rfind('\n') + 1;
  return {uint32_t(text.count('\n') + 1), uint32_t(text.size() - lineStart)};
}

Status gpurunner::checkBrackets(StringRef text) {
  std::string open;
  for (size_t i = 0; i < text.size(); ++i) {
    switch (text[i]) {
    case '"':
      i = findEndOfString(text, i);
      break;
    case '/':
      if (text.substr(i).starts_with("//"))
        i = std::min(text.find_first_of("\r\n", i), text.size());
      break;
    case '(':
    case '[':
    case '{':
    case '<':
      open += text[i];
      if (open.size() > maxNesting)
        return refuseNesting("brackets", locateEnd(text.take_front(i + 1)));
      break;
    case '>':
      if (open.ends_with('<') && text[i - 1] != '-')
        open.pop_back();
      break;
    case ')':
    case ']':
    case '}':
      // A '<' that is still open was a comparison.
      open.resize(StringRef(open).rtrim('<').size());
      if (!open.empty())
        open.pop_back();
      break;
    default:
      break;
    }
  }
  return {};
}
