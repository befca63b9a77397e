// Parses the two formats, whose entries look alike: a line has coordinates that
// count from 1, and then a value. Matrix Market's `array` has the values alone,
// column by column.

#include "sparse/TensorParser.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <clocale>
#include <cmath>
#include <istream>
#include <locale>
#include <map>
#include <optional>
#include <span>

using namespace gpurunner;
using namespace gpurunner::sparse;

using Field = TensorFile::Field;
using Number = TensorFile::Number;

namespace {
/// How the triangle of a matrix that is not stored follows from the other.
enum class Symmetry : uint8_t { General, Symmetric, Skew, Hermitian };

class Parser {
public:
  Parser(std::istream &input, TensorFile &file, bool wantsComplex)
      : input(input), file(file), wantsComplex(wantsComplex) {}

  Status parse();

private:
  Status parseBanner();
  /// These return the number of entries.
  Result<uint64_t> parseMatrixMarketHeader();
  Result<uint64_t> parseFrosttHeader();

  Status parsePlace();
  void advanceInArray();
  Status parseEntry();
  Status mirror(Number real, Number imaginary);
  void add(std::span<const uint64_t> coordinates, Number real,
           Number imaginary);

  bool nextLine();
  std::string_view nextWord();
  /// Whether no more than a comment is left of the line.
  bool isAtLineEnd() const;
  Status expectLineEnd(const char *after);
  Result<uint64_t> parseCount(const char *what);
  Result<Number> parseValue();
  Failure error(const std::string &text) const {
    return {ExitStatus::Failed, concat(file.path, ":", lineNumber, ": ", text)};
  }

  std::istream &input;
  TensorFile &file;
  bool wantsComplex;
  std::string line;
  std::string_view rest;
  uint64_t lineNumber = 0;

  bool isFrostt = false, isArray = false;
  Symmetry symmetry = Symmetry::General;
  /// Which triangle is stored, once an entry has shown it.
  std::optional<bool> isLower;
  /// The coordinates of the current entry.
  std::vector<uint64_t> place;
};
} // namespace

static constexpr std::string_view spaces = " \t\r";
static constexpr std::string_view commentMarks = "%#";
static constexpr std::string_view banner = "%%matrixmarket";
static constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";

bool Parser::isAtLineEnd() const {
  size_t start = rest.find_first_not_of(spaces);
  return start == std::string::npos ||
         commentMarks.find(rest[start]) != std::string::npos;
}

/// Skips comments and blank lines.
bool Parser::nextLine() {
  while (std::getline(input, line)) {
    if (++lineNumber == 1 && line.starts_with(byteOrderMark))
      line.erase(0, byteOrderMark.size());
    for (char &c : line)
      c = std::tolower(c, std::locale::classic());
    rest = line;
    rest.remove_prefix(std::min(rest.find_first_not_of(spaces), rest.size()));
    bool isInHeader = !isFrostt && file.field == Field::Unknown;
    if (!isAtLineEnd() || (isInHeader && rest.starts_with(banner)))
      return true;
  }
  rest = {};
  return false;
}

std::string_view Parser::nextWord() {
  rest.remove_prefix(std::min(rest.find_first_not_of(spaces), rest.size()));
  std::string_view word = rest.substr(0, rest.find_first_of(spaces));
  rest.remove_prefix(word.size());
  return word;
}

Status Parser::expectLineEnd(const char *after) {
  if (isAtLineEnd())
    return {};
  return error(concat("expected the line to end after ", after, ", but got '",
                      nextWord().substr(0, 40), "'"));
}

Result<uint64_t> Parser::parseCount(const char *what) {
  std::string_view word = nextWord();
  int64_t count = 0;
  auto [end, status] = std::from_chars(word.begin(), word.end(), count);
  if (status != std::errc() || end != word.end() || count < 0)
    return error(concat("expected ", what));
  return uint64_t(count);
}

Result<Number> Parser::parseValue() {
  std::string word(nextWord());
  // A program that calls a compiled library may have a decimal comma.
  static locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
  char *end = nullptr;
  errno = 0;
  double value = strtod_l(word.c_str(), &end, plain);
  if (word.empty())
    return error("expected a value");
  if (end != word.c_str() + word.size())
    return error(
        concat("expected a value, but got '", word.substr(0, 40), "'"));
  if (errno == ERANGE && std::fpclassify(value) != FP_SUBNORMAL)
    return error(concat("the value ", word, " is out of the range of f64"));
  if (file.field == Field::Integer && value != std::trunc(value))
    return error(concat("the banner says 'integer', but got ", word));
  // Only large integers need the wider type, which would round others twice.
  bool isLarge = std::abs(value) >= 0x1p53 && std::abs(value) <= 0x1p64;
  return isLarge ? strtold_l(word.c_str(), nullptr, plain) : value;
}

Status Parser::parseBanner() {
  static const std::map<std::string_view, Field> fields = {
      {"pattern", Field::Pattern},
      {"integer", Field::Integer},
      {"real", Field::Real},
      {"complex", Field::Complex}};
  static const std::map<std::string_view, Symmetry> symmetries = {
      {"general", Symmetry::General},
      {"symmetric", Symmetry::Symmetric},
      {"skew-symmetric", Symmetry::Skew},
      {"hermitian", Symmetry::Hermitian}};
  nextWord();
  std::string_view object = nextWord(), format = nextWord();
  isArray = format == "array";
  if (object != "matrix" || (!isArray && format != "coordinate"))
    return error("expected 'matrix coordinate' or 'matrix array'");
  auto field = fields.find(nextWord());
  if (field == fields.end())
    return error("expected 'real', 'integer', 'complex' or 'pattern'");
  file.field = field->second;
  auto kind = symmetries.find(nextWord());
  if (kind == symmetries.end())
    return error(
        "expected 'general', 'symmetric', 'skew-symmetric' or 'hermitian'");
  symmetry = kind->second;
  if (file.field == Field::Pattern && (isArray || symmetry == Symmetry::Skew))
    return error("a 'pattern' can be neither an 'array' nor 'skew-symmetric'");
  return expectLineEnd("the symmetry");
}

Result<uint64_t> Parser::parseMatrixMarketHeader() {
  GPURUNNER_TRY(parseBanner());
  nextLine();
  GPURUNNER_LET(rows, parseCount("the number of rows"));
  GPURUNNER_LET(columns, parseCount("the number of columns"));
  file.sizes = {rows, columns};
  if (symmetry != Symmetry::General && rows != columns)
    return error(concat("a matrix of ", rows, "x", columns,
                        " is not square, so it must be 'general'"));
  place = {symmetry == Symmetry::Skew, 0};
  if (!isArray) {
    GPURUNNER_LET(entries, parseCount("the number of entries"));
    GPURUNNER_TRY(expectLineEnd("the number of entries"));
    return entries;
  }

  GPURUNNER_TRY(expectLineEnd("the sizes of an 'array'"));
  if (columns && rows > INT64_MAX / columns)
    return error("the number of elements does not fit 64 bits");
  if (symmetry == Symmetry::General)
    return rows * columns;
  return rows * (symmetry == Symmetry::Skew ? rows - 1 : rows + 1) / 2;
}

Result<uint64_t> Parser::parseFrosttHeader() {
  const char *header = "a Matrix Market banner, or as in extended FROSTT, a "
                       "line with the rank and the number of entries";
  isFrostt = true;
  file.field = wantsComplex ? Field::Complex : Field::Unknown;
  GPURUNNER_LET(rank, parseCount(header));
  GPURUNNER_LET(entries, parseCount(header));
  if (!isAtLineEnd())
    return error(concat("expected ", header));
  nextLine();
  while (file.sizes.size() < rank) {
    GPURUNNER_LET(size, parseCount("the size of each dimension"));
    file.sizes.push_back(size);
  }
  GPURUNNER_TRY(expectLineEnd("the size of each dimension"));
  return entries;
}

Status Parser::parsePlace() {
  place.clear();
  for (uint64_t size : file.sizes) {
    GPURUNNER_LET(coordinate, parseCount("a coordinate"));
    if (coordinate < 1 || coordinate > size)
      return error(
          concat("the coordinate ", coordinate, " is not from 1 to ", size));
    place.push_back(coordinate - 1);
  }
  return {};
}

/// An array with a symmetry holds its lower triangle, and a skew-symmetric one
/// not even the diagonal.
void Parser::advanceInArray() {
  uint64_t &row = place[0], &column = place[1];
  if (++row < file.sizes[0])
    return;
  ++column;
  row =
      symmetry == Symmetry::General ? 0 : column + (symmetry == Symmetry::Skew);
}

void Parser::add(std::span<const uint64_t> coordinates, Number real,
                 Number imaginary) {
  file.coordinates.insert(file.coordinates.end(), coordinates.begin(),
                          coordinates.end());
  file.reals.push_back(real);
  if (file.field == Field::Complex)
    file.imaginaries.push_back(imaginary);
  file.lines.push_back(lineNumber);
}

/// Adds the current entry's mirror image across the diagonal.
Status Parser::mirror(Number real, Number imaginary) {
  uint64_t row = place[0], column = place[1];
  if (row == column) {
    if (symmetry == Symmetry::Skew && (real != 0 || imaginary != 0))
      return error("the diagonal of a skew-symmetric matrix must be zero");
    if (symmetry == Symmetry::Hermitian && imaginary != 0)
      return error("the diagonal of a hermitian matrix must be real");
    return {};
  }
  // A whole matrix under such a banner would come out doubled.
  if (isLower.value_or(row > column) != (row > column))
    return error("there are entries on both sides of the diagonal; store one "
                 "triangle, or make the banner say 'general'");
  isLower = row > column;
  // Subtracting keeps a zero positive.
  add(std::array{column, row}, symmetry == Symmetry::Skew ? 0 - real : real,
      symmetry == Symmetry::Symmetric ? imaginary : 0 - imaginary);
  return {};
}

Status Parser::parseEntry() {
  bool isComplex = file.field == Field::Complex;
  // `sparse_tensor.out` writes a complex number as "(1,2)".
  if (isFrostt && isComplex && line.find('(') != std::string::npos)
    std::ranges::replace_if(
        line, [](char c) { return c == '(' || c == ',' || c == ')'; }, ' ');
  if (!isArray)
    GPURUNNER_TRY(parsePlace());
  bool isPattern = file.field == Field::Pattern;
  GPURUNNER_LET(real, isPattern ? 1 : parseValue());
  bool hasTwoParts = isComplex && !(isFrostt && isAtLineEnd());
  GPURUNNER_LET(imaginary, hasTwoParts ? parseValue() : 0);
  GPURUNNER_TRY(expectLineEnd(isPattern ? "the coordinates of a 'pattern'"
                                        : "the value"));

  if (!isArray || real != 0 || imaginary != 0) {
    add(place, real, imaginary);
    if (symmetry != Symmetry::General)
      GPURUNNER_TRY(mirror(real, imaginary));
  }
  if (isArray)
    advanceInArray();
  return {};
}

Status Parser::parse() {
  nextLine();
  if (rest.find('\0') != std::string::npos)
    return error("expected UTF-8 text, but got UTF-16 or binary data");
  if (lineNumber == 1 && line.find('\r') < line.find_last_not_of(spaces))
    return error("expected lines that end in LF or CRLF, but got CR alone");
  GPURUNNER_LET(entries, rest.starts_with(banner) ? parseMatrixMarketHeader()
                                                  : parseFrosttHeader());
  for (uint64_t i = 0; i < entries; ++i) {
    if (!nextLine())
      return error(
          concat("the file ends after ", i, " of its ", entries, " entries"));
    GPURUNNER_TRY(parseEntry());
  }
  if (nextLine())
    return error(concat("the file goes on after its ", entries, " entries"));
  return {};
}

Status sparse::parseTensorFile(std::istream &input, TensorFile &file,
                               bool wantsComplex) {
  return Parser(input, file, wantsComplex).parse();
}
