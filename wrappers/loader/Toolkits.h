// Where the vendors' toolkits may be installed.

#ifndef GPURUNNER_LOADER_TOOLKITS_H
#define GPURUNNER_LOADER_TOOLKITS_H

#include <string>
#include <vector>

namespace gpurunner {

/// Each gives the folders to look in, in order, or just `named` unless that is
/// empty.
std::vector<std::string> listCudaRoots(const std::string &named);
std::vector<std::string> listRocmRoots(const std::string &named);

/// The values of those that are set and not empty.
std::vector<std::string>
readVariables(std::initializer_list<const char *> names);

} // namespace gpurunner

#endif // GPURUNNER_LOADER_TOOLKITS_H
