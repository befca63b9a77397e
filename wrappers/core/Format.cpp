// Splits a format into conversions, and hands each to the C library.

#include "core/Format.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstdio>

using namespace gpurunner;

namespace {
/// One `%...` of a format.
struct Conversion {
  /// Flags, width and precision.
  std::string_view options;
  std::string_view length;
  /// 0 if the format ends too early.
  char letter = 0;
};
} // namespace

/// The largest width or precision. Each field is formatted in memory.
static constexpr int maxField = 99'999;

static bool isOneOf(char letter, std::string_view letters) {
  return letters.find(letter) != std::string_view::npos;
}

static std::string_view take(std::string_view &text, size_t count) {
  std::string_view front = text.substr(0, count);
  text.remove_prefix(front.size());
  return front;
}

static void takeAll(std::string_view &text, std::string_view letters) {
  take(text, text.find_first_not_of(letters));
}

/// Takes a width or a precision, unless it is too large.
static void takeNumber(std::string_view &text) {
  unsigned number = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (text.starts_with('*'))
    take(text, 1);
  else if (error == std::errc() && number <= maxField)
    take(text, end - text.begin());
}

/// Whether they are flags, a width and a precision, in that order.
static bool areInOrder(std::string_view options) {
  takeAll(options, "-+ #0");
  takeNumber(options);
  if (options.starts_with('.')) {
    take(options, 1);
    takeNumber(options);
  }
  return options.empty();
}

/// Takes the conversion at the start of `format`, and its `%`.
static Conversion takeConversion(std::string_view &format) {
  take(format, 1);
  Conversion conversion;
  conversion.options =
      take(format, format.find_first_not_of("-+ #.*0123456789"));
  conversion.length = take(format, format.find_first_not_of("hlLjzt"));
  if (!format.empty())
    conversion.letter = take(format, 1).front();
  return conversion;
}

Result<std::vector<FormatArgument>>
gpurunner::parseFormat(std::string_view format) {
  std::vector<FormatArgument> arguments;
  while (take(format, format.find('%')), !format.empty()) {
    auto [options, length, letter] = takeConversion(format);
    if (letter == '%')
      continue;
    if (!areInOrder(options))
      return Failure(ExitStatus::Rejected,
                     concat("'%", options,
                            "' is no conversion; it takes flags, a width and "
                            "a precision, in that order, each up to ",
                            maxField));
    arguments.insert(arguments.end(), std::ranges::count(options, '*'),
                     FormatArgument::Signed);
    if (isOneOf(letter, "di"))
      arguments.push_back(FormatArgument::Signed);
    else if (isOneOf(letter, "ouxXcp"))
      arguments.push_back(FormatArgument::Unsigned);
    else if (isOneOf(letter, "fFeEgGaA"))
      arguments.push_back(FormatArgument::Float);
    else
      return Failure(ExitStatus::Rejected,
                     concat("'%", options, length,
                            std::string(letter ? 1 : 0, letter),
                            "' is no conversion for a number; write '%%' to "
                            "print a percent sign"));
  }
  return arguments;
}

template <typename T>
static void append(std::string &text, const std::string &format, T value) {
  size_t size = std::max(std::snprintf(nullptr, 0, format.c_str(), value), 0);
  text.resize(text.size() + size);
  std::snprintf(&text[text.size() - size], size + 1, format.c_str(), value);
}

void gpurunner::appendFormatted(std::string &text, std::string_view format,
                                std::span<const uint64_t> arguments) {
  size_t taken = 0;
  auto next = [&] { return taken < arguments.size() ? arguments[taken++] : 0; };
  while (text += take(format, format.find('%')), !format.empty()) {
    auto [options, length, letter] = takeConversion(format);
    if (letter == '%') {
      text += '%';
      continue;
    }
    std::string single = "%";
    for (char option : options) {
      int number = option == '*' ? std::clamp(static_cast<int>(next()),
                                              -maxField, maxField)
                                 : 0;
      // A negative precision counts as none.
      if (number < 0 && single.ends_with('.'))
        single.pop_back();
      else
        single +=
            option == '*' ? std::to_string(number) : std::string(1, option);
    }
    if (isOneOf(letter, "fFeEgGaA"))
      append(text, single + letter, std::bit_cast<double>(next()));
    else if (letter == 'p')
      append(text, single + letter, std::bit_cast<void *>(next()));
    else if (letter == 'c')
      append(text, single + letter, static_cast<int>(next()));
    else if (!isOneOf(letter, "diouxX"))
      continue;
    else if (length == "h" || length == "hh")
      append(text, single.append(length) + letter, static_cast<int>(next()));
    else
      append(text, single + "ll" + letter, static_cast<long long>(next()));
  }
}
