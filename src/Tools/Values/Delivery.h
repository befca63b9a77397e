// What is done with the values that a run leaves: `--output`, `--expect` and
// `--compare-with`.

#ifndef GPURUNNER_TOOLS_VALUES_DELIVERY_H
#define GPURUNNER_TOOLS_VALUES_DELIVERY_H

#include "Tools/Values/EntryCall.h"
#include "Tools/Values/Printout.h"

namespace gpurunner {

/// All that two runs of a program are compared by.
struct Observation {
  NamedValues values;
  Printout printout;
};

struct Delivery {
  /// Checks the slot names and file formats before the run.
  Status validate(const Signature &signature) const;
  /// Prints the results, unless some output or expectation is named.
  Status write(const Signature &signature, const NamedValues &values) const;
  Status check(const NamedValues &values) const;

  /// `what` says where the `reference` is from.
  Status compare(const Observation &own, const Observation &reference,
                 const std::string &what) const;

  /// Each is "SLOT:...".
  std::vector<std::string> outputs, expectations;
  Tolerance tolerance;
};

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_VALUES_DELIVERY_H
