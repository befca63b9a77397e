// The options that several subcommands share.

#ifndef GPURUNNER_RUNNERS_FLAGS_H
#define GPURUNNER_RUNNERS_FLAGS_H

#include "Cache/Cache.h"
#include "Jit/DeviceStart.h"
#include "Options/Options.h"
#include "Support/Source.h"

#include <CLI/CLI.hpp>

namespace gpurunner {

struct CacheFlags {
  void addTo(CLI::App &command);
  Cache open() const;

  std::string directory;
  uint64_t maxBytes = Cache::defaultMaxBytes;
  bool isOff = false;
  /// A temporary folder that stands in for the cache while that is off.
  std::string scratchDirectory;
};

/// The options of the subcommands that take a program.
struct ProgramFlags {
  void addTo(CLI::App &command);
  /// Substitutes the `-D` values, unless `asWritten` is set.
  Result<Source> readSource(bool asWritten = false) const;
  Result<Source> substitute(const Source &asWritten) const;
  Result<DeviceChoice> getDeviceChoice() const;
  Result<CompileOptions> getCompileOptions(const Source &source) const;

  std::string file;
  std::vector<std::string> definitions, probes;
  std::string device = "auto";
  std::string target;
  std::string format = "isa";
  std::string cpuMode = "auto";
  std::string sparse;
  CompileOptions compile;
  std::string dumpDirectory;
  bool showTiming = false;
  bool wantsLines = false;
  bool contractsFloats = false;
  bool usesFastMath = false;
};

/// Whether `--format` can name it.
bool isNVIDIAFormat(ImageFormat format);

/// CLI11 validators: each returns an error message, or "" if the value is
/// valid.
std::string checkNonNegative(const std::string &text);
/// Rejects an empty name, which usually comes from an unset shell variable.
std::string checkFileName(const std::string &path);

/// Adds an option that takes one value each time that it is given.
CLI::Option *addRepeated(CLI::App &command, const char *name,
                         std::vector<std::string> &values,
                         const std::string &help = "");
/// Like addRepeated(), but also splits each value at commas.
CLI::Option *addList(CLI::App &command, const char *name,
                     std::vector<std::string> &values,
                     const std::string &help = "");

/// Adds an option that names a file for a report.
CLI::Option *addReport(CLI::App &command, const char *name, std::string &path,
                       const std::string &help);
/// Adds `--json FILE`, and returns where its value will be.
std::shared_ptr<std::string> addJsonOption(CLI::App &command);

} // namespace gpurunner

#endif // GPURUNNER_RUNNERS_FLAGS_H
