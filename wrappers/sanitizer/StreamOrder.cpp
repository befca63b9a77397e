// Greedy chain decomposition: an op extends any chain whose last op happens
// before it, so clocks stay short however many tokens a program creates.

#include "sanitizer/StreamOrder.h"

#include <algorithm>

using namespace gpurunner;
using namespace gpurunner::sanitizer;

static void merge(VectorClock &into, const VectorClock &from) {
  for (auto [chain, number] : from)
    into[chain] = std::max(into[chain], number);
}

VectorClock StreamOrder::getClock(Token token) const {
  if (token == noToken)
    return last;
  auto found = tokens.find(token);
  return found == tokens.end() ? VectorClock() : found->second;
}

void StreamOrder::issue(Command &command, Token token) {
  command.number = ++numIssued;
  command.before = awaited;
  if (command.kind == Command::Kind::Host)
    return;
  merge(command.before, getClock(token));

  auto extended =
      std::ranges::find_if(command.before, [&](const auto &covered) {
        auto end = last.find(covered.first);
        return end == last.end() || end->second == covered.second;
      });
  command.chain =
      extended == command.before.end() ? command.number : extended->first;
  last[command.chain] = command.number;
  if (token != noToken)
    tokens[token][command.chain] = command.number;
}

void StreamOrder::join(Token token, Token other) {
  // The host has waited for the token-free ops already.
  if (auto found = tokens.find(other); found != tokens.end())
    merge(tokens[token], found->second);
}

void StreamOrder::finishWait(const VectorClock &covered) {
  merge(awaited, covered);
  auto isAwaited = [&](const auto &end) {
    auto found = awaited.find(end.first);
    return found != awaited.end() && found->second >= end.second;
  };
  std::erase_if(last, isAwaited);
  std::erase_if(tokens, [&](const auto &token) {
    return std::ranges::all_of(token.second, isAwaited);
  });
  if (isIdle())
    awaited.clear();
}
