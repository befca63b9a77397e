// The functions that MLIR's sparse compiler calls for `sparse_tensor.out`.

#include "core/Run.h"
#include "sparse/Elements.h"
#include "sparse/Symbols.h"

#include <charconv>
#include <cstring>

using namespace gpurunner;
using namespace gpurunner::sparse;

namespace {
/// A tensor is written as it is visited, so that its text is never held whole.
struct Writer {
  void write(const std::string &text) const {
    file ? void(std::fputs(text.c_str(), file)) : Run::print(text);
  }

  /// Empty and null for the run's output.
  std::string path;
  FILE *file;
};
} // namespace

static void failToWrite(const std::string &path) {
  Run::current().fail({ExitStatus::Failed, concat("cannot write '", path, "': ",
                                                  std::strerror(errno))});
}

static Writer *openWriter(const char *path) {
  FILE *file = *path ? std::fopen(path, "we") : nullptr;
  if (*path && !file) {
    failToWrite(path);
    return nullptr;
  }
  auto *writer = new Writer{path, file};
  writer->write("# extended FROSTT format\n");
  return writer;
}

static void closeWriter(Writer *opened) {
  std::unique_ptr<Writer> writer(opened);
  if (writer->path.empty())
    return;
  bool hasFailed = std::ferror(writer->file);
  if (std::fclose(writer->file) || hasFailed)
    failToWrite(writer->path);
}

static void writeHeader(Writer *writer, uint64_t rank, uint64_t entries,
                        const Sizes *sizes) {
  std::string text = concat(rank, " ", entries, "\n");
  for (uint64_t size : sizes->get())
    text += concat(size, " ");
  text.back() = '\n';
  writer->write(text);
}

/// As `%g`, with more than its six digits where reading it back needs them.
template <typename T>
static std::string format(T value) {
  if constexpr (Complex<T>) {
    return concat("(", format(value.real()), ",", format(value.imag()), ")");
  } else if constexpr (std::is_integral_v<T>) {
    return std::to_string(value);
  } else {
    for (int digits = 6;; ++digits) {
      char text[32];
      char *end = std::to_chars(text, std::end(text), widen(value),
                                std::chars_format::general, digits)
                      .ptr;
      double read = 0;
      std::from_chars(text, end, read);
      if (narrow<T>(read) == value ||
          digits == std::numeric_limits<double>::max_digits10)
        return {text, end};
    }
  }
}

template <typename T>
static void writeEntry(Writer *writer, uint64_t /*rank*/,
                       const Sizes *coordinates, const MemRefHeader *value) {
  std::ostringstream text;
  for (uint64_t coordinate : coordinates->get())
    text << coordinate + 1 << ' ';
  text << format(reinterpret_cast<const T *>(value->aligned)[value->offset])
       << '\n';
  writer->write(text.str());
}

void sparse::addWriterSymbols(SymbolTable &table) {
  table.add("createSparseTensorWriter", openWriter);
  table.add("_mlir_ciface_outSparseTensorWriterMetaData", writeHeader);
  table.add("delSparseTensorWriter", closeWriter);

  forEachElementType([&]<typename T>(const char *name) {
    table.add(concat("_mlir_ciface_outSparseTensorWriterNext", name),
              writeEntry<T>);
  });
}
