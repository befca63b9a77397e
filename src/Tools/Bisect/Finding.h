// The result of `bisect`, and its reports.

#ifndef GPURUNNER_TOOLS_BISECT_FINDING_H
#define GPURUNNER_TOOLS_BISECT_FINDING_H

#include "Tools/Bisect/Stages.h"

#include "llvm/Support/JSON.h"

namespace gpurunner::bisect {

struct Finding {
  /// What the culprit does.
  enum class Effect : uint8_t {
    None,
    ChangesOutput,
    BreaksRun,
    BreaksCompilation,
    Fails,
  };

  /// A stage that cannot run.
  struct Skip {
    std::string pass, place, reason;
  };

  Effect effect = Effect::None;
  /// The culprit's stage, and the last good one. If the culprit itself fails,
  /// `before` is its input.
  Snapshot before, after;
  /// Its sites are in the last of those two that has a text.
  std::optional<Failure> evidence;
  /// The other passes that changed the IR between the two.
  std::vector<Skip> suspects;
  /// Whether the last stage of all is good again.
  bool isHidden = false;

  /// The pass before the first stage that ran, or empty.
  std::string baseline;
  /// Up to the culprit, each stage is counted in one of these.
  size_t numRun = 0, numUnchanged = 0;
  std::vector<Skip> skipped;
};

/// The IR on either side of the culprit, in the form of a dump.
std::string formatIR(const Finding &finding);
/// The verdict. It calls the two texts of IR by the given names.
std::string formatVerdict(const Finding &finding, llvm::StringRef beforeName,
                          llvm::StringRef afterName);
llvm::json::Object toJson(const Finding &finding);

} // namespace gpurunner::bisect

#endif // GPURUNNER_TOOLS_BISECT_FINDING_H
