// Compares two runs' output token by token, with a tolerance for numbers.

#include "Tools/Values/Printout.h"
#include "Support/Reject.h"

#include <charconv>
#include <cmath>

using namespace gpurunner;
using llvm::ArrayRef;
using llvm::StringRef;

namespace {
struct Lexeme {
  StringRef text;
  /// Nothing for a word or a mark of punctuation.
  std::optional<double> number;
};
using Lexemes = std::vector<Lexeme>;
} // namespace

static bool isWordPart(char c) { return llvm::isAlnum(c) || c == '_'; }

/// The number that `text` starts with, or else the word or the mark.
static Lexeme lex(StringRef text) {
  StringRef digits = text;
  bool isNegative = digits.consume_front("-");
  bool isHex = digits.consume_front_insensitive("0x");
  double value = 0;
  auto [end, error] = std::from_chars(digits.begin(), digits.end(), value,
                                      isHex ? std::chars_format::hex
                                            : std::chars_format::general);
  // A unit may follow a number, but "info" is no infinity.
  bool isWord = !std::isfinite(value) && end != text.end() && isWordPart(*end);
  if (error == std::errc() && !isWord && !digits.starts_with("-"))
    return {text.take_front(end - text.begin()), isNegative ? -value : value};
  StringRef word = text.take_while(isWordPart);
  return {word.empty() ? text.take_front() : word};
}

static void lexAll(StringRef text, Lexemes &lexemes) {
  while (!(text = text.ltrim()).empty()) {
    if (text.consume_front("base@ = "))
      text = text.drop_until(llvm::isSpace);
    else
      text = text.drop_front(lexemes.emplace_back(lex(text)).text.size());
  }
}

static Lexemes lexAll(StringRef text) {
  Lexemes lexemes;
  lexAll(text, lexemes);
  return lexemes;
}

/// Orders numbers by value, so that nearly equal outputs sort the same way.
static bool precedes(const Lexeme &a, const Lexeme &b) {
  auto getKey = [](const Lexeme &lexeme) {
    bool isOrdered = lexeme.number && !std::isnan(*lexeme.number);
    return std::pair(isOrdered ? lexeme.number : std::nullopt,
                     lexeme.number ? "" : lexeme.text);
  };
  return getKey(a) < getKey(b);
}

/// The unordered pieces come last, and sorted.
static Lexemes canonicalize(const Printout &printout) {
  StringRef text = printout.text;
  Lexemes lexemes;
  std::vector<Lexemes> pieces;
  size_t done = 0;
  for (auto [offset, size] : printout.unordered) {
    lexAll(text.slice(done, offset), lexemes);
    pieces.push_back(lexAll(text.substr(offset, size)));
    done = offset + size;
  }
  lexAll(text.substr(done), lexemes);
  llvm::sort(pieces, [](const Lexemes &a, const Lexemes &b) {
    return std::ranges::lexicographical_compare(a, b, precedes);
  });
  for (const Lexemes &piece : pieces)
    llvm::append_range(lexemes, piece);
  return lexemes;
}

static Status compareWords(ArrayRef<Lexeme> actual, ArrayRef<Lexeme> expected) {
  auto [got, wanted] = std::ranges::mismatch(
      actual, expected, [](const Lexeme &a, const Lexeme &b) {
        return (a.number && b.number) || a.text == b.text;
      });
  if (got == actual.end() && wanted == expected.end())
    return {};
  // The texts end in a null.
  auto quoteRestOfLine = [](const Lexeme *lexeme, ArrayRef<Lexeme> all) {
    return quoteInput(lexeme == all.end()
                          ? ""
                          : StringRef(lexeme->text.data()).split('\n').first);
  };
  return Failure(ExitStatus::Failed,
                 concat("got ", quoteRestOfLine(got, actual), ", expected ",
                        quoteRestOfLine(wanted, expected)));
}

static Result<Array> toArray(ArrayRef<Lexeme> numbers) {
  GPURUNNER_LET(array, Array::create({ElementType::Kind::Float, 64},
                                     std::ssize(numbers)));
  for (auto [i, lexeme] : llvm::enumerate(numbers))
    array.element().storeFloat(array.at(int64_t(i)), *lexeme.number);
  return std::move(array);
}

static bool isInteger(StringRef text) {
  text.consume_front("-");
  return text.consume_front_insensitive("0x")
             ? llvm::all_of(text, llvm::isHexDigit)
             : llvm::all_of(text, llvm::isDigit);
}

/// Compares the text, since a double cannot represent every integer.
static Status compareIntegers(ArrayRef<Lexeme> actual,
                              ArrayRef<Lexeme> expected) {
  for (auto [i, got, wanted] : llvm::enumerate(actual, expected))
    if (got.text != wanted.text && isInteger(got.text) &&
        isInteger(wanted.text) && (*got.number != 0 || *wanted.number != 0))
      return Failure(ExitStatus::Failed,
                     concat("at [", i, "]: got ", got.text.str(), ", expected ",
                            wanted.text.str()))
          .note("if these are floats, give --rtol");
  return {};
}

static Status compareNumbers(ArrayRef<Lexeme> actual, ArrayRef<Lexeme> expected,
                             Tolerance tolerance) {
  GPURUNNER_LET(got, toArray(actual));
  GPURUNNER_LET(wanted, toArray(expected));
  // Most of what is printed has the six digits of an f32.
  GPURUNNER_TRY(
      compare(got, wanted,
              {tolerance.atol.value_or(1e-5), tolerance.rtol.value_or(1e-4)}));
  if (tolerance.rtol.value_or(0) > 0 || tolerance.atol.value_or(0) >= 1)
    return {};
  return compareIntegers(actual, expected);
}

static Status compareLexemes(Lexemes actual, Lexemes expected,
                             Tolerance tolerance, const std::string &what) {
  std::string subject = " that the program prints are not as on " + what;
  if (Status status = compareWords(actual, expected); status.failed())
    return status.failure().about("the words" + subject);
  for (Lexemes *lexemes : {&actual, &expected})
    std::erase_if(*lexemes,
                  [](const Lexeme &lexeme) { return !lexeme.number; });
  if (Status status = compareNumbers(actual, expected, tolerance);
      status.failed())
    return status.failure().about("the numbers" + subject);
  return {};
}

Status gpurunner::compare(const Printout &actual, const Printout &expected,
                          Tolerance tolerance, const std::string &what) {
  Status status = compareLexemes(lexAll(actual.text), lexAll(expected.text),
                                 tolerance, what);
  if (!status.failed() || actual.unordered.empty())
    return status;
  return compareLexemes(canonicalize(actual), canonicalize(expected), tolerance,
                        what);
}
