// Reads and writes whole files, with failures in the user's terms.

#ifndef GPURUNNER_SUPPORT_FILES_H
#define GPURUNNER_SUPPORT_FILES_H

#include "contracts/Status.h"

#include "llvm/ADT/Twine.h"

#include <optional>
#include <span>

namespace gpurunner {

Result<std::string> readFile(const llvm::Twine &path);
/// Atomically replaces whatever is at `path`. Without `mode`, the file gets the
/// default permissions.
Status replaceFile(const std::string &path, llvm::StringRef bytes,
                   std::optional<unsigned> mode = {});

/// Writes to a place that the user has named. "-" is standard output, and a
/// device or a pipe is written to. A file is replaced, but keeps its
/// permissions and the symbolic links to it.
Status writeFile(const llvm::Twine &path, llvm::StringRef bytes,
                 bool isExecutable = false);
/// Fails if `path` is a pipe or a device. `reader` names the feature that would
/// read it more than once.
Status requireRereadable(const std::string &path, const char *reader);

/// The first of `names` that exists in the first of `folders` that has any.
/// Appends each path that it looks at to `tried`, unless that is null.
std::optional<std::string> findFile(std::span<const std::string> folders,
                                    const std::vector<std::string> &names,
                                    std::vector<std::string> *tried);

Status createDirectory(const llvm::Twine &path);

} // namespace gpurunner

#endif // GPURUNNER_SUPPORT_FILES_H
