// Turns the frames of a stack into notes.

#include "core/Callers.h"

#include <algorithm>

using namespace gpurunner;

/// Each call is listed once, however deep a recursion is.
static std::vector<Diagnostic> describeCalls(std::span<const Site> calls) {
  std::vector<Diagnostic> notes;
  for (const Site &call : calls)
    if (auto same = std::ranges::find(notes, call, &Diagnostic::site);
        same == notes.end())
      notes.push_back({Severity::Note, call, "called from here"});
    else
      same->text = "called from here, recursively";
  return notes;
}

void gpurunner::noteCallers(Failure &failure, std::span<const SiteId> frames,
                            std::span<const Site> sites, const Site &launch) {
  std::vector<Site> stack;
  for (SiteId frame : frames)
    if (frame < sites.size() && sites[frame].isKnown())
      stack.push_back(sites[frame]);
  if (stack.empty())
    return;

  // The error may be at the call of a stub, which is then the innermost frame.
  std::vector<Diagnostic> &notes = failure.notes;
  auto op = std::ranges::find(stack, failure.error.site);
  auto place = notes.begin();
  if (op == stack.end()) {
    op = stack.begin();
    place = std::ranges::find(notes, *op, &Diagnostic::site);
    if (place == notes.end())
      return;
    ++place;
  }

  std::vector<Diagnostic> calls = describeCalls({op + 1, stack.end()});
  if (!calls.empty() && launch.isKnown() && launch != failure.error.site &&
      !std::ranges::count(notes, launch, &Diagnostic::site))
    calls.push_back({Severity::Note, launch, "the kernel was launched here"});
  notes.insert(place, calls.begin(), calls.end());
}
