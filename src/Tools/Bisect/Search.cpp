// A linear search. A binary one would miss a fault that a later pass hides, and
// most passes change nothing, so that their stages need not run.

#include "Tools/Bisect/Search.h"
#include "Support/ProgressBar.h"
#include "Support/Reject.h"

#include <chrono>
#include <cmath>

using namespace gpurunner;
using namespace gpurunner::bisect;
using Effect = Finding::Effect;

/// How often the baseline is repeated before a difference is believed.
static constexpr unsigned numRepeats = 3;

namespace {
struct Search {
  Result<Finding> run();
  Status start(const Snapshot &stage);
  void judge(const Snapshot &stage);
  void skip(const Snapshot &stage, const Failure &reason, bool isChanged);
  void convict(Effect effect, const Snapshot &stage, const Failure &evidence);
  Status checkBaselineRepeats();
  bool endsWell();

  Result<Observation> tryText(const std::string &text) const {
    return trial.run(Source::fromText(text, ""));
  }
  Result<Observation> tryBaseline() const {
    return isOriginal ? trial.run(*stages.original) : tryText(baselineText);
  }
  Status check(Result<Observation> seen) const {
    GPURUNNER_TRY(seen);
    return trial.compare(*seen, *baseline);
  }

  Stages &stages;
  Trial trial;
  bool adaptsLimit;

  Finding finding = {};
  std::optional<Observation> baseline = {};
  std::string baselineText = {};
  bool isOriginal = false;
  /// The latest stage that had a text, and the latest that was right.
  Snapshot latest = {}, good = {};
  /// The first stage since `good` that cannot run, with its reason.
  std::optional<Snapshot> firstSkipped = {};
  /// Why `latest` cannot run, if it cannot.
  std::optional<Failure> obstacle = {};
};
} // namespace

/// Without its sites, which are in a text that the user will not see.
static Failure dropSites(Failure failure) {
  failure.error.site = {};
  for (Diagnostic &note : failure.notes)
    note.site = {};
  return failure;
}

void Search::skip(const Snapshot &stage, const Failure &reason,
                  bool isChanged) {
  finding.skipped.push_back({stage.pass, stage.place, reason.error.text});
  if (isChanged)
    finding.suspects.push_back(finding.skipped.back());
  if (!firstSkipped)
    firstSkipped.emplace(stage).failure = reason;
}

void Search::convict(Effect effect, const Snapshot &stage,
                     const Failure &evidence) {
  finding.effect = effect;
  finding.before = effect == Effect::Fails ? latest : good;
  finding.after = stage;
  finding.evidence = evidence;
  if (effect == Effect::Fails || effect == Effect::BreaksCompilation)
    finding.suspects.clear();
}

/// Makes `stage` the baseline, if it can run.
Status Search::start(const Snapshot &stage) {
  baselineText = stage.text;
  isOriginal = stage.pass.empty() && stages.original;
  auto begin = std::chrono::steady_clock::now();
  Result<Observation> seen = tryBaseline();
  std::chrono::duration<double> time = std::chrono::steady_clock::now() - begin;
  if (!seen.failed()) {
    baseline = std::move(*seen);
    finding.baseline = stage.pass;
    if (adaptsLimit)
      trial.seconds = 10 + std::ceil(20 * time.count());
    return {};
  }
  Failure failure = isOriginal ? seen.failure() : dropSites(seen.failure());
  if (failure.status != ExitStatus::Failed) {
    obstacle = std::move(failure);
    return {};
  }
  failure.status = ExitStatus::Rejected;
  if (stage.pass.empty())
    return failure.note("the program fails so before any pass");
  return failure.note(concat("the first stage that runs fails so, after ",
                             stage.pass, " (", stage.place,
                             "), and there is none to compare it with"));
}

void Search::judge(const Snapshot &stage) {
  Result<Observation> seen = tryText(stage.text);
  Effect effect = seen.failed() ? Effect::BreaksRun : Effect::ChangesOutput;
  Status status = check(std::move(seen));
  if (status.failed() && status.failure().status == ExitStatus::Failed)
    convict(effect, stage, status.failure());
  else if (status.failed())
    obstacle = status.failure();
}

Status Search::checkBaselineRepeats() {
  for (unsigned i = 0; i < numRepeats; ++i)
    if (Status status = check(tryBaseline()); status.failed())
      return reject("the program is not deterministic, so no pass can be "
                    "blamed")
          .note(status.failure().error.text)
          .note("--sanitize finds races and uninitialised reads, and --atol "
                "and --rtol allow for rounding");
  return {};
}

bool Search::endsWell() {
  std::optional<Snapshot> last;
  while (std::optional<Snapshot> stage = stages.next())
    last = std::move(stage);
  return last && !last->failure && last->text != finding.after.text &&
         !check(tryText(last->text)).failed();
}

Result<Finding> Search::run() {
  size_t total = stages.countLeft();
  ProgressBar bar(stderr, total);
  for (std::optional<Snapshot> stage;
       !finding.evidence && (stage = stages.next());) {
    bar.show(total - stages.countLeft());
    if (stage->failure && stage->failure->status == ExitStatus::Failed) {
      ++finding.numRun;
      convict(Effect::Fails, *stage, *stage->failure);
      return std::move(finding);
    }
    if (stage->failure) {
      skip(*stage, *stage->failure, /*isChanged=*/true);
      continue;
    }

    bool isChanged = stage->text != latest.text;
    if (isChanged) {
      obstacle.reset();
      if (baseline)
        judge(*stage);
      else
        GPURUNNER_TRY(start(*stage));
    }
    if (obstacle)
      skip(*stage, *obstacle, isChanged);
    else
      ++(isChanged ? finding.numRun : finding.numUnchanged);
    if (isChanged && !obstacle && !finding.evidence) {
      good = *stage;
      firstSkipped.reset();
      if (!stage->isIncomplete)
        finding.suspects.clear();
    }
    latest = std::move(*stage);
  }

  if (!baseline) {
    Failure failure =
        firstSkipped ? *firstSkipped->failure : reject("there is no IR");
    return failure.note(
        concat("none of the ", finding.skipped.size(),
               " stages can run; that is why the first cannot"));
  }
  if (finding.evidence) {
    GPURUNNER_TRY(checkBaselineRepeats());
    finding.isHidden = endsWell();
  } else if (stages.endsRunnable && obstacle &&
             obstacle->status == ExitStatus::Rejected) {
    convict(Effect::BreaksCompilation, *firstSkipped, *firstSkipped->failure);
  } else {
    finding.suspects.clear();
  }
  return std::move(finding);
}

Result<Finding> bisect::search(Stages &stages, Trial trial, bool adaptsLimit) {
  trial.ignoresScript = stages.appliesScript;
  return Search{stages, std::move(trial), adaptsLimit}.run();
}
