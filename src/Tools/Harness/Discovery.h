// Which files a run of `test` takes.

#ifndef GPURUNNER_TOOLS_HARNESS_DISCOVERY_H
#define GPURUNNER_TOOLS_HARNESS_DISCOVERY_H

#include "contracts/Status.h"

namespace gpurunner {

/// The files among `paths`, and the .mlir files under the folders, but for
/// those under a folder called Inputs. Each comes once, if `filter` matches its
/// path, and a folder's are sorted.
Result<std::vector<std::string>>
findTests(const std::vector<std::string> &paths, const std::string &filter);

/// Every `count`th of the tests, from the one with the index `first`.
std::vector<std::string> takeShard(const std::vector<std::string> &tests,
                                   size_t first, size_t count);

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_HARNESS_DISCOVERY_H
