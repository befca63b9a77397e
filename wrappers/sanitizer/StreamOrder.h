// Vector clocks for the order that tokens and waits guarantee. A device may
// order more than this, but a program must not rely on that.

#ifndef GPURUNNER_SANITIZER_STREAMORDER_H
#define GPURUNNER_SANITIZER_STREAMORDER_H

#include "sanitizer/History.h"

namespace gpurunner::sanitizer {

/// All the threads of the host count as one.
class StreamOrder {
public:
  /// Assigns `command` its number, chain and clock. Host code has no token.
  void issue(Command &command, Token token);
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
