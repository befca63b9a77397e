// Searches the install layouts of the vendors, Debian and conda.

#include "loader/Toolkits.h"

#include <cstdlib>
#include <filesystem>
#include <sstream>
#include <unistd.h>

using namespace gpurunner;

std::vector<std::string>
gpurunner::readVariables(std::initializer_list<const char *> names) {
  std::vector<std::string> values;
  for (const char *name : names)
    if (const char *value = std::getenv(name); value && *value)
      values.emplace_back(value);
  return values;
}

std::vector<std::string> gpurunner::listCudaRoots(const std::string &named) {
  if (!named.empty())
    return {named};
  std::vector<std::string> roots =
      readVariables({"CUDA_ROOT", "CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"});
  const char *variable = std::getenv("PATH");
  std::istringstream path(variable ? variable : "");
  for (std::string folder; std::getline(path, folder, ':');) {
    std::string ptxas = folder + "/ptxas";
    if (std::error_code error; access(ptxas.c_str(), X_OK) == 0) {
      roots.push_back(
          std::filesystem::canonical(ptxas, error).parent_path().parent_path());
      break;
    }
  }
  roots.insert(roots.end(), {"/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda"});
  return roots;
}

std::vector<std::string> gpurunner::listRocmRoots(const std::string &named) {
  if (!named.empty())
    return {named};
  std::vector<std::string> roots = readVariables(
      {"HIP_DEVICE_LIB_PATH", "ROCM_PATH", "ROCM_ROOT", "CONDA_PREFIX"});
  roots.insert(roots.end(), {"/opt/rocm", "/usr"});
  return roots;
}
