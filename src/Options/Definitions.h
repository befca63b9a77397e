// The parameters of `-D NAME=VALUE`.

#ifndef GPURUNNER_OPTIONS_DEFINITIONS_H
#define GPURUNNER_OPTIONS_DEFINITIONS_H

#include "contracts/Status.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace gpurunner {

class Definitions {
public:
  /// Each text is "NAME=VALUE". The last of a name counts. A value may use the
  /// other parameters, and is then folded if it is arithmetic. With
  /// `expectsMore`, one that uses an unknown parameter is left out.
  static Result<Definitions> parse(llvm::ArrayRef<std::string> texts,
                                   bool expectsMore = false);

  /// The Cartesian product of the comma-separated values in `texts`. Each
  /// combination is evaluated by itself.
  static Result<std::vector<Definitions>>
  sweep(llvm::ArrayRef<std::string> texts);

  /// Replaces each `${NAME}` that is defined. The lines stay as they are.
  std::string apply(llvm::StringRef text) const;

  /// In the order in which they were first given.
  std::vector<std::pair<std::string, std::string>> values;
};

} // namespace gpurunner

#endif // GPURUNNER_OPTIONS_DEFINITIONS_H
