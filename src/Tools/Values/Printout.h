// A run's captured output, and its comparison with another run's.

#ifndef GPURUNNER_TOOLS_VALUES_PRINTOUT_H
#define GPURUNNER_TOOLS_VALUES_PRINTOUT_H

#include "Tools/Values/Compare.h"

namespace gpurunner {

struct Printout {
  struct Piece {
    size_t offset = 0, size = 0;
  };

  std::string text;
  /// The parts of `text` that concurrent threads printed, and that another run
  /// may therefore print in another order. Their offsets rise.
  std::vector<Piece> unordered;
};

/// Words must be equal, and so must integers unless a tolerance is given. Other
/// numbers have the defaults of f32. White space and the addresses that
/// `printMemref` shows do not count. `what` says where `expected` is from.
Status compare(const Printout &actual, const Printout &expected,
               Tolerance tolerance, const std::string &what);

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_VALUES_PRINTOUT_H
