// A test's directives (ARGS, ENV, EXIT, REQUIRES, ...), and checks against
// them.

#ifndef GPURUNNER_TOOLS_HARNESS_TESTFILE_H
#define GPURUNNER_TOOLS_HARNESS_TESTFILE_H

#include "Options/Definitions.h"
#include "Support/Source.h"
#include "Tools/Harness/Condition.h"
#include "Tools/Worker/Channel.h"

namespace gpurunner {

struct TestFile {
  /// A failure in a directive has the directive's site.
  Status readDirectives();
  /// Puts the values of `-D` into the check lines and the environment.
  void substitute(const Definitions &definitions);

  /// Why the test is not for a device with these features, or nothing.
  std::string findSkipReason(const Features &features) const;
  bool isExpectedToFail(const Features &features) const;
  /// Whether standard error is checked along with standard output.
  bool checksErrors() const { return exitStatus || errorLine; }

  /// Describes how the run violates EXIT or EXPECT-ERROR-LINE, or returns "".
  std::string findFault(const Outcome &outcome, llvm::StringRef output) const;

  Source source;
  std::vector<std::string> arguments, environment;
  /// If there are any, a run that passes is followed by `analyze` with these.
  std::vector<std::string> analysisArguments;
  std::vector<std::string> required, unsupported, expectedToFail;
  std::optional<int> exitStatus;
  std::optional<uint32_t> errorLine;
};

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_HARNESS_TESTFILE_H
