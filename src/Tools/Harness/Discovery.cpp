// Finds test files. Symbolic links are followed, since Bazel's inputs are
// links.

#include "Tools/Harness/Discovery.h"
#include "Support/Reject.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

#include <set>

using namespace gpurunner;
namespace fs = llvm::sys::fs;

namespace {
struct Search {
  Status add(const std::string &path, bool isNamed);

  std::vector<std::string> files;
  std::set<fs::UniqueID> seen;
};
} // namespace

Status Search::add(const std::string &path, bool isNamed) {
  auto cannotRead = [&](std::error_code error) {
    return reject("cannot read '", path, "': ", error.message());
  };
  llvm::StringRef name = llvm::sys::path::filename(path);
  bool isWanted =
      isNamed || (name.ends_with(".mlir") && !name.starts_with("."));
  fs::file_status status;
  if (std::error_code error = fs::status(path, status)) {
    // A test that is a broken link fails when it is read.
    if (isWanted && !isNamed)
      files.push_back(path);
    return isNamed ? cannotRead(error) : Status();
  }
  if (!fs::is_directory(status)) {
    if (isWanted && seen.insert(status.getUniqueID()).second)
      files.push_back(path);
    return {};
  }
  if ((!isNamed && (name == "Inputs" || name.starts_with("."))) ||
      !seen.insert(status.getUniqueID()).second)
    return {};

  std::set<std::string> entries;
  std::error_code error;
  for (fs::directory_iterator it(path, error), end; it != end && !error;
       it.increment(error))
    entries.insert(it->path());
  if (error)
    return cannotRead(error);
  for (const std::string &entry : entries)
    GPURUNNER_TRY(add(entry, /*isNamed=*/false));
  return {};
}

Result<std::vector<std::string>>
gpurunner::findTests(const std::vector<std::string> &paths,
                     const std::string &filter) {
  llvm::Regex wanted(filter.empty() ? "^" : filter, llvm::Regex::IgnoreCase);
  if (std::string problem; !wanted.isValid(problem))
    return reject("--filter is no regular expression: " + problem);
  Search search;
  for (const std::string &path : paths)
    GPURUNNER_TRY(search.add(path, /*isNamed=*/true));
  std::erase_if(search.files,
                [&](const std::string &file) { return !wanted.match(file); });
  return std::move(search.files);
}

std::vector<std::string>
gpurunner::takeShard(const std::vector<std::string> &tests, size_t first,
                     size_t count) {
  std::vector<std::string> shard;
  for (size_t i = first; i < tests.size(); i += count)
    shard.push_back(tests[i]);
  return shard;
}
