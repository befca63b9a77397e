// What the compiler and the runtime tell the user, as plain data.

#ifndef GPURUNNER_CONTRACTS_DIAGNOSTIC_H
#define GPURUNNER_CONTRACTS_DIAGNOSTIC_H

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace gpurunner {

enum class ExitStatus : uint8_t {
  Success = 0,
  /// The program ran and failed.
  Failed = 1,
  /// The command line or the program was rejected before anything ran.
  Rejected = 2,
  /// This machine lacks a device or a library, or the device lacks an op.
  Unavailable = 3,
};

/// A source location. It omits the input's file name, so that a cached program
/// serves every copy of a file.
struct Site {
  /// Both count from 1, and are 0 if the input has no text for the place.
  uint32_t line = 0;
  uint32_t column = 0;

  /// What an explicit `loc(...)` on the op says, if it has one.
  std::string originFile;
  std::string originFunction;
  uint32_t originLine = 0;
  uint32_t originColumn = 0;

  bool isKnown() const { return line || !originFile.empty(); }
  bool operator==(const Site &) const = default;
};

/// An index into a table of sites. Entry 0 of every table is the unknown site.
using SiteId = uint32_t;

enum class Severity : uint8_t { Error, Warning, Note };

struct Diagnostic {
  Severity severity = Severity::Error;
  Site site;
  std::string text;
  /// False for a problem with the machine or the command line.
  bool isAboutSource = true;
};

/// Takes the warnings and notes that do not end in a Failure.
using DiagnosticSink = std::function<void(const Diagnostic &)>;

/// One error with its notes, and the exit status that it leads to.
struct Failure {
  Failure(ExitStatus status, std::string text, Site site = {})
      : status(status),
        error{Severity::Error, std::move(site), std::move(text)} {}

  Failure &note(std::string text, Site site = {}) {
    notes.push_back({Severity::Note, std::move(site), std::move(text)});
    return *this;
  }

  /// Puts `subject`, such as a file or an option, in front of the error.
  Failure &about(const std::string &subject) {
    error.text.insert(0, subject + ": ");
    return *this;
  }

  Failure &overLimit() {
    exceedsLimit = true;
    return *this;
  }

  /// Sets the error's site, unless it has one already.
  Failure &locate(const Site &site) {
    if (!error.site.isKnown())
      error.site = site;
    return *this;
  }

  ExitStatus status;
  Diagnostic error;
  std::vector<Diagnostic> notes;
  /// The cause is some kernel in flight, and not the call that noticed it.
  bool isKernelFault = false;
  /// The cause is a size that is too large for the device.
  bool exceedsLimit = false;
};

} // namespace gpurunner

#endif // GPURUNNER_CONTRACTS_DIAGNOSTIC_H
