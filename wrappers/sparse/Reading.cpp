// The functions that MLIR's sparse compiler calls for `sparse_tensor.new`.
// Where upstream's end the process, these fail the run.

#include "core/Run.h"
#include "sparse/Elements.h"
#include "sparse/Symbols.h"
#include "sparse/TensorFile.h"

#include "mlir/Dialect/SparseTensor/IR/Enums.h"

#include <iomanip>

using namespace gpurunner;
using namespace gpurunner::sparse;
namespace upstream = mlir::sparse_tensor;

using Field = TensorFile::Field;
using Number = TensorFile::Number;

static void fail(std::string text) {
  Run::current().fail({ExitStatus::Failed, std::move(text)});
}

static const char *getFilename(uint64_t number) {
  std::string name = concat("TENSOR", number);
  const char *path = std::getenv(name.c_str());
  if (!path)
    fail(concat("the variable ", name,
                " is not set; set it to the path of a "
                "Matrix Market or FROSTT file"));
  return path;
}

/// In `sizes`, 0 is a size that is left open.
static std::string formatShape(std::span<const uint64_t> sizes) {
  std::string text;
  for (uint64_t size : sizes)
    text += concat(text.empty() ? "" : "x", size ? concat(size) : "?");
  return text;
}

static Status checkType(const TensorFile &file, std::span<const uint64_t> shape,
                        upstream::PrimaryType type) {
  auto fits = [](uint64_t wanted, uint64_t size) {
    return !wanted || wanted == size;
  };
  if (!std::ranges::equal(shape, file.sizes, fits))
    return Failure(ExitStatus::Failed,
                   concat("'", file.path, "' holds a tensor of ",
                          formatShape(file.sizes), ", and not of ",
                          formatShape(shape)));
  bool isComplex = file.field == Field::Complex;
  if (isComplex ? !isComplexPrimaryType(type)
                : file.field == Field::Real && isIntegralPrimaryType(type))
    return Failure(ExitStatus::Failed,
                   concat("'", file.path, "' holds ",
                          isComplex ? "complex" : "real",
                          " numbers, which this type of element cannot"));
  return {};
}

static TensorFile *openReader(const char *path, const Sizes *shape,
                              upstream::PrimaryType type) {
  Result<TensorFile> file = TensorFile::read(path, isComplexPrimaryType(type));
  Status status =
      file.failed() ? file.failure() : checkType(*file, shape->get(), type);
  if (!status.failed())
    return new TensorFile(std::move(*file));
  Run::current().fail(std::move(status.failure()));
  return nullptr;
}

/// Nothing if `T` cannot represent `value`. Integers may be signed or unsigned.
/// Floats are rounded, but must not underflow to zero or overflow.
template <typename T>
static std::optional<T> convert(Number value) {
  if constexpr (std::is_integral_v<T>) {
    using Unsigned = std::make_unsigned_t<T>;
    if (value != std::trunc(value) || value < std::numeric_limits<T>::min() ||
        value > std::numeric_limits<Unsigned>::max())
      return std::nullopt;
    return value < 0 ? T(value) : T(Unsigned(value));
  } else {
    T rounded = narrow<T>(value);
    if (std::fpclassify(Number(widen(rounded))) != std::fpclassify(value))
      return std::nullopt;
    return rounded;
  }
}

template <typename T>
static Result<T> getPart(const TensorFile &file, size_t i, Number part) {
  if (std::optional<T> converted = convert<T>(part))
    return *converted;
  const char *kind = std::is_integral_v<T>       ? "i"
                     : std::is_same_v<T, BFloat> ? "bf"
                                                 : "f";
  return Failure(ExitStatus::Failed,
                 concat(file.path, ":", file.lines[i], ": the value ",
                        std::setprecision(part == std::trunc(part) ? 20 : 15),
                        part, " does not fit ", kind, 8 * sizeof(T)));
}

template <typename T>
static Result<T> getValue(const TensorFile &file, size_t i) {
  if constexpr (Complex<T>) {
    using Part = T::value_type;
    Number second = file.field == Field::Complex ? file.imaginaries[i] : 0;
    GPURUNNER_LET(real, getPart<Part>(file, i, file.reals[i]));
    GPURUNNER_LET(imaginary, getPart<Part>(file, i, second));
    return T(real, imaginary);
  } else {
    return getPart<T>(file, i, file.reals[i]);
  }
}

/// The coordinate of an entry at `level`, which is encoded as in Enums.h.
static uint64_t toLevel(const uint64_t *coordinates, uint64_t level) {
  uint64_t coordinate = coordinates[upstream::decodeIndex(level)];
  if (upstream::isEncodedFloor(level))
    return coordinate / upstream::decodeConst(level);
  return upstream::isEncodedMod(level)
             ? coordinate % upstream::decodeConst(level)
             : coordinate;
}

/// Fails the run unless the storage has a place for every entry.
static bool checkLevels(const TensorFile &file,
                        std::span<const uint64_t> levels, uint64_t largest) {
  for (uint64_t level : levels) {
    size_t dimension = upstream::decodeIndex(level);
    uint64_t size = file.sizes[dimension];
    uint64_t block = upstream::decodeConst(level);
    if (block && size % block) {
      fail(concat("'", file.path, "' holds a tensor of ",
                  formatShape(file.sizes), ", which blocks of ", block,
                  " do not divide"));
      return false;
    }
    for (size_t i = 0; i < file.coordinates.size(); i += file.sizes.size()) {
      if (toLevel(&file.coordinates[i], level) > largest) {
        fail(concat("'", file.path,
                    "' has coordinates that need a larger crdWidth"));
        return false;
      }
    }
  }
  return true;
}

/// Returns whether the entries are in the order of the levels.
template <typename Coordinate, typename T>
static bool readEntries(const TensorFile *file, const Sizes *levelMap,
                        const Sizes * /*inverse*/,
                        const Vector<Coordinate> *coordinates,
                        const Vector<T> *values) {
  std::span levels = levelMap->get();
  if (!checkLevels(*file, levels, std::numeric_limits<Coordinate>::max()))
    return false;
  bool isSorted = true;
  Coordinate *next = coordinates->get().data();
  for (size_t i = 0, rank = levels.size(); i < file->countEntries(); ++i) {
    for (uint64_t level : levels)
      *next++ = toLevel(&file->coordinates[i * file->sizes.size()], level);
    isSorted &= !i || !std::lexicographical_compare(
                          next - rank, next, next - 2 * rank, next - rank);
    Result<T> value = getValue<T>(*file, i);
    if (value.failed()) {
      Run::current().fail(std::move(value.failure()));
      return false;
    }
    values->get()[i] = *value;
  }
  return isSorted;
}

template <typename T>
static void addElementSymbols(SymbolTable &table, const char *type) {
  auto addReader = [&](const char *width, auto function) {
    table.add(
        concat("_mlir_ciface_getSparseTensorReaderReadToBuffers", width, type),
        function);
  };
  addReader("0", readEntries<uint64_t, T>);
  addReader("64", readEntries<uint64_t, T>);
  addReader("32", readEntries<uint32_t, T>);
  addReader("16", readEntries<uint16_t, T>);
  addReader("8", readEntries<uint8_t, T>);
}

void sparse::addReaderSymbols(SymbolTable &table) {
  table.add("getTensorFilename", getFilename);
  table.add("_mlir_ciface_createCheckedSparseTensorReader", openReader);
  table.add(
      "_mlir_ciface_getSparseTensorReaderDimSizes",
      +[](Sizes *sizes, const TensorFile *file) {
        const uint64_t *data = file->sizes.data();
        *sizes = {data, data, 0, std::ssize(file->sizes), 1};
      });
  table.add(
      "getSparseTensorReaderNSE",
      +[](const TensorFile *file) { return file->countEntries(); });
  table.add("delSparseTensorReader", +[](TensorFile *file) { delete file; });

  forEachElementType(
      [&]<typename T>(const char *name) { addElementSymbols<T>(table, name); });
}
