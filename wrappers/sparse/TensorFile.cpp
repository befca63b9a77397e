// Reads a tensor file, and merges entries with equal coordinates.

#include "sparse/TensorFile.h"
#include "sparse/TensorParser.h"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <span>
#include <unordered_set>

using namespace gpurunner;
using namespace gpurunner::sparse;

using Field = TensorFile::Field;
using Number = TensorFile::Number;

/// MLIR's sparse storage allows no duplicates. They are summed, as is usual for
/// these formats, into the first occurrence.
static void mergeRepeats(TensorFile &file) {
  size_t rank = file.sizes.size(), kept = 0;
  auto place = [&](size_t i) {
    return std::span(file.coordinates).subspan(i * rank, rank);
  };
  auto hash = [&](size_t i) {
    return std::hash<std::string_view>()(
        {reinterpret_cast<char *>(place(i).data()), place(i).size_bytes()});
  };
  auto equal = [&](size_t i, size_t j) {
    return std::ranges::equal(place(i), place(j));
  };
  std::unordered_set<size_t, decltype(hash), decltype(equal)> seen(
      file.countEntries(), hash, equal);
  for (size_t i = 0; i < file.countEntries(); ++i) {
    if (kept != i)
      std::ranges::copy(place(i), place(kept).begin());
    file.lines[kept] = file.lines[i];
    auto [first, isNew] = seen.insert(kept);
    kept += isNew;
    for (std::vector<Number> *parts : {&file.reals, &file.imaginaries})
      if (!parts->empty() && (isNew || file.field != Field::Pattern))
        (*parts)[*first] = isNew ? (*parts)[i] : (*parts)[*first] + (*parts)[i];
  }
  file.coordinates.resize(kept * rank);
  file.reals.resize(kept);
  file.lines.resize(kept);
  file.imaginaries.resize(std::min(kept, file.imaginaries.size()));
}

Result<TensorFile> TensorFile::read(const std::string &path,
                                    bool wantsComplex) {
  TensorFile file{path};
  std::ifstream input(path);
  Status status = input ? parseTensorFile(input, file, wantsComplex) : Status();
  if (!input.is_open() || input.bad())
    return Failure(ExitStatus::Failed,
                   concat("cannot read '", path, "': ", std::strerror(errno)));
  GPURUNNER_TRY(status);
  mergeRepeats(file);
  return file;
}
