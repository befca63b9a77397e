// What a program that was compiled ahead of time hands the runtime.

#ifndef GPURUNNER_LOADER_PACKAGE_H
#define GPURUNNER_LOADER_PACKAGE_H

#include "contracts/CompiledProgram.h"
#include "contracts/Status.h"

namespace gpurunner {

struct Package {
  std::string inputName;
  DeviceUse use = DeviceUse::None;
  std::vector<Site> sites;
  /// The names that go with Embedded::imports and Embedded::symbols.
  std::vector<std::string> imports, symbols;
  std::vector<Variant> variants;
};

/// The format that writePackage() writes.
inline constexpr int64_t packageFormat = 1;

std::string writePackage(const Package &package);
/// Users keep their programs, so this reads every format that was released.
std::optional<Package> readPackage(int64_t format, std::string_view bytes);

} // namespace gpurunner

#endif // GPURUNNER_LOADER_PACKAGE_H
