// The search for CUDA toolkits among Python's packages.

#include "loader/Toolkits.h"

#include <gmock/gmock.h>

#include <filesystem>
#include <map>

using namespace gpurunner;
using testing::ElementsAre;
namespace fs = std::filesystem;

namespace {
class Toolkits : public testing::Test {
protected:
  Toolkits() {
    std::string pattern = testing::TempDir() + "odd [{*,}] XXXXXX";
    top = fs::canonical(mkdtemp(pattern.data()));
  }
  ~Toolkits() override {
    fs::remove_all(top);
    for (const auto &[name, values] : earlier)
      values.empty() ? unsetenv(name) : setenv(name, values[0].c_str(), 1);
  }

  std::string create(const std::string &folder) {
    fs::create_directories(top / folder);
    return top / folder;
  }
  void set(const char *name, const std::string &value) {
    earlier.try_emplace(name, readVariables({name}));
    setenv(name, value.c_str(), 1);
  }
  /// Those of the roots that the test has made.
  std::vector<std::string> listOwnRoots() {
    std::vector<std::string> roots = listCudaRoots("");
    std::erase_if(roots, [&](const std::string &root) {
      return !root.starts_with(top.native());
    });
    return roots;
  }

  fs::path top;
  std::map<const char *, std::vector<std::string>> earlier;
};
} // namespace

TEST_F(Toolkits, AreFoundInEachKindOfEnvironment) {
  std::string onPath = create("extra/nvidia/cu13");
  std::string inVenv =
      create("venv/lib64/python3.12/site-packages/nvidia/cuda_nvcc");
  std::string inConda =
      create("conda/lib/python3.13t/site-packages/nvidia/cu13");
  std::string inSystem =
      create("usr/local/lib/python3.11/dist-packages/triton/backends/nvidia");
  std::string inHome =
      create("home/.local/lib/python3.11/site-packages/nvidia/cu13");
  fs::create_symlink("/bin/sh", create("usr/bin") + "/python3");
  set("PYTHONPATH", create("empty") + ":" + create("extra"));
  set("VIRTUAL_ENV", create("venv"));
  set("CONDA_PREFIX", create("conda"));
  set("PATH", create("empty") + ":" + create("usr/bin"));
  set("HOME", create("home"));
  EXPECT_THAT(listOwnRoots(), ElementsAre(create("conda"), onPath, inVenv,
                                          inConda, inSystem, inHome));
  EXPECT_THAT(listCudaRoots("named"), ElementsAre("named"));
}

TEST_F(Toolkits, AreListedOnce) {
  std::string root = create("lib/python3.12/site-packages/nvidia/cu13");
  fs::create_symlink("lib", top / "lib64");
  set("VIRTUAL_ENV", top);
  set("PYTHONPATH", create("lib/python3.12/site-packages"));
  EXPECT_THAT(listOwnRoots(), ElementsAre(root));
}
