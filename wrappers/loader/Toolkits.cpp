// Searches the install layouts of the vendors, Debian, conda and pip.

#include "loader/Toolkits.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <filesystem>
#include <glob.h>
#include <link.h>
#include <set>
#include <sstream>
#include <unistd.h>

using namespace gpurunner;
namespace fs = std::filesystem;

std::vector<std::string>
gpurunner::readVariables(std::initializer_list<const char *> names) {
  std::vector<std::string> values;
  for (const char *name : names)
    if (const char *value = std::getenv(name); value && *value)
      values.emplace_back(value);
  return values;
}

/// The folders of a variable such as PATH.
static std::vector<fs::path> splitVariable(const char *name) {
  const char *value = std::getenv(name);
  std::istringstream stream(value ? value : "");
  std::vector<fs::path> folders;
  for (std::string folder; std::getline(stream, folder, ':');)
    folders.emplace_back(folder);
  return folders;
}

/// These give an empty path if there is none.
static fs::path resolve(const fs::path &path) {
  std::error_code error;
  return fs::canonical(path, error);
}

static fs::path findOnPath(const char *name) {
  for (const fs::path &folder : splitVariable("PATH"))
    if (access((folder / name).c_str(), X_OK) == 0)
      return folder / name;
  return {};
}

/// The installation that this code belongs to, whether it is part of the runner
/// or of the Python package.
static fs::path findOwnPrefix() {
  Dl_info info;
  void *map = nullptr;
  if (!dladdr1(std::bit_cast<void *>(&findOwnPrefix), &info, &map,
               RTLD_DL_LINKMAP))
    return {};
  const char *library = static_cast<link_map *>(map)->l_name;
  for (fs::path path = resolve(*library ? library : "/proc/self/exe");
       path.has_relative_path(); path = path.parent_path())
    if (access((path / "bin/mlir-gpu-runner").c_str(), X_OK) == 0)
      return path;
  return {};
}

/// The folders of packages under a prefix, for every version of Python.
static void addSites(std::vector<fs::path> &sites, const std::string &prefix) {
  std::string pattern;
  for (char letter : prefix)
    pattern += std::strchr("*?[{\\", letter) ? std::string{'\\', letter}
                                             : std::string{letter};
  pattern += "/{,local/}lib{,64}/python3*/{site,dist}-packages";
  glob_t found{};
  if (glob(pattern.c_str(), GLOB_BRACE, nullptr, &found) == 0)
    sites.insert(sites.end(), found.gl_pathv, found.gl_pathv + found.gl_pathc);
  globfree(&found);
}

/// Where pip may have installed packages. Asking Python would take longer than
/// a whole cached run.
static std::vector<fs::path> listPythonSites() {
  std::vector<std::string> prefixes =
      readVariables({"VIRTUAL_ENV", "CONDA_PREFIX", "PYTHONUSERBASE"});
  prefixes.insert(prefixes.begin(), findOwnPrefix());
  // The python3 of a virtual environment is a link to one outside it.
  prefixes.push_back(
      resolve(findOnPath("python3").parent_path()).parent_path());
  for (const std::string &home : readVariables({"HOME"}))
    prefixes.push_back(home + "/.local");

  std::vector<fs::path> sites = splitVariable("PYTHONPATH");
  for (std::set<std::string> seen = {""}; const std::string &prefix : prefixes)
    if (seen.insert(prefix).second)
      addSites(sites, prefix);
  return sites;
}

std::vector<std::string> gpurunner::listCudaRoots(const std::string &named) {
  if (!named.empty())
    return {named};
  std::vector<std::string> roots =
      readVariables({"CUDA_ROOT", "CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"});
  if (fs::path ptxas = resolve(findOnPath("ptxas")); !ptxas.empty())
    roots.push_back(ptxas.parent_path().parent_path());
  roots.insert(roots.end(), {"/usr/local/cuda", "/opt/cuda", "/usr/lib/cuda"});
  for (const fs::path &site : listPythonSites())
    for (const char *package :
         {"nvidia/cu13", "nvidia/cuda_nvcc", "triton/backends/nvidia"})
      if (std::string root = resolve(site / package);
          !root.empty() && std::ranges::find(roots, root) == roots.end())
        roots.push_back(root);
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
