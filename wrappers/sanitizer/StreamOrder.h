// The order that tokens and waits promise. A device keeps more than this, since
// it waits for reasons of its own, and a program must not count on that.

#ifndef GPURUNNER_SANITIZER_STREAMORDER_H
#define GPURUNNER_SANITIZER_STREAMORDER_H

#include "sanitizer/History.h"

namespace gpurunner::sanitizer {

/// All the threads of the host count as one.
class StreamOrder {
public:
  /// Gives `work` its place. That of the host has no token.
  void issue(Work &work, Token token);
  void join(Token token, Token other);

  /// What a wait for `token` covers if it begins now. With none, that is all.
  VectorClock getClock(Token token) const;
  void finishWait(const VectorClock &covered);
  /// Whether the host has waited for all work.
  bool isIdle() const { return last.empty(); }

private:
  VectorClock awaited;
  /// The end of every chain that the host has not waited for.
  VectorClock last;
  std::map<Token, VectorClock> tokens;
  uint64_t numIssued = 0;
};

} // namespace gpurunner::sanitizer

#endif // GPURUNNER_SANITIZER_STREAMORDER_H
