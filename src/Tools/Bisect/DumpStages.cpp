// Rebuilds the whole program at each section of a dump. A nested pass dumps
// only its own op, which is spliced into the latest module. That is sound in
// any order of threads, since such a pass may touch nothing outside its op.

#include "Support/Reject.h"
#include "Tools/Bisect/Splice.h"
#include "Tools/Bisect/Stages.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace gpurunner;
using namespace gpurunner::bisect;
using llvm::StringRef;
using Kind = Section::Kind;

namespace {
class DumpStages : public Stages {
public:
  DumpStages(std::vector<Section> sections, std::string start);

  std::optional<Snapshot> next() override;
  size_t countLeft() const override { return sections.size() - numDone + 1; }

private:
  Snapshot assembleStart();
  std::optional<Snapshot> assembleResult();
  bool isWhole(const Section &section) const;
  Status update(const Section &section);
  std::vector<const Section *> takeCauses(const Section &section);

  std::vector<Section> sections;
  size_t numDone = 0;
  /// The latest state of the program.
  std::string module;
  bool isIncomplete = false;
  /// A stage that comes before the sections.
  std::optional<Snapshot> first;
  /// The sections that `first` is made of.
  std::set<const Section *> assembled;
  /// The passes that have begun, and whose results have not been seen.
  std::vector<const Section *> running;
};
} // namespace

/// A stage that may be the work of any of `causes`.
static Snapshot blame(llvm::ArrayRef<const Section *> causes) {
  if (causes.empty())
    return {};
  llvm::SetVector<StringRef> passes, anchors;
  for (const Section *cause : causes) {
    passes.insert(cause->pass);
    anchors.insert(cause->anchor);
  }
  Snapshot stage{llvm::join(passes, " or "), causes.back()->place};
  if (anchors.size() == 1 && anchors.front() != "builtin.module")
    stage.place += ", on " + anchors.front().str();
  return stage;
}

DumpStages::DumpStages(std::vector<Section> dump, std::string start)
    : sections(std::move(dump)), module(std::move(start)) {
  appliesScript = llvm::any_of(sections, [](const Section &section) {
    return section.pass == "transform-interpreter";
  });
  if (!module.empty())
    first = Snapshot{.text = module};
  else if (sections.front().isNested)
    first = assembleStart();
}

/// For a dump that starts with nested ops: takes the earliest version of each,
/// and the rest of the program from the first whole module.
Snapshot DumpStages::assembleStart() {
  auto whole = llvm::find_if(sections, [](const Section &section) {
    return !section.isNested && !section.text.empty();
  });
  module = whole == sections.end() ? "module {\n}\n" : whole->text;
  std::set<StringRef> seen;
  std::vector<const Section *> causes;
  for (const Section &section : llvm::make_range(sections.begin(), whole)) {
    if (section.text.empty() || section.kind == Kind::Failed ||
        !seen.insert(section.anchor).second)
      continue;
    if (splice(module, section.text, section.parent).failed())
      define(module, section.text);
    if (section.kind == Kind::After) {
      assembled.insert(&section);
      causes.push_back(&section);
    }
  }
  Snapshot stage = blame(causes);
  stage.text = module;
  return stage;
}

/// Dumps before nested passes show the result of a module's pass in pieces,
/// which may not run until all are there. Finds it by undoing those passes in
/// the next whole module.
std::optional<Snapshot> DumpStages::assembleResult() {
  if (running.size() != 1 || !isWhole(*running.front()))
    return std::nullopt;
  auto rest = llvm::ArrayRef(sections).drop_front(numDone);
  auto pieces = rest.take_while([&](const Section &section) {
    return section.kind == Kind::Before && !isWhole(section);
  });
  if (pieces.empty() || pieces.size() == rest.size())
    return std::nullopt;
  const Section &whole = rest[pieces.size()];
  if (whole.kind != Kind::Before && whole.kind != Kind::Output)
    return std::nullopt;

  Snapshot stage = blame(running);
  stage.text = whole.text;
  for (const Section &piece : llvm::reverse(pieces))
    if (splice(stage.text, piece.text, piece.parent).failed())
      return std::nullopt;
  running.clear();
  module = stage.text;
  return stage;
}

bool DumpStages::isWhole(const Section &section) const {
  return section.isWhole ||
         (!section.isNested && !hasNestedModule(module, section.text));
}

Status DumpStages::update(const Section &section) {
  if (section.text.empty())
    return reject("its IR is cut off");
  if (isWhole(section)) {
    module = section.text;
    isIncomplete = false;
    return {};
  }
  Status status = splice(module, section.text, section.parent);
  if (status.failed())
    status.failure().error.text += "; print with --mlir-print-ir-module-scope";
  return status;
}

/// The passes whose work `section` is the first to show. A dump before one pass
/// shows the work of those before it, unless they had dumps of their own.
std::vector<const Section *> DumpStages::takeCauses(const Section &section) {
  bool showsAll = isWhole(section);
  std::vector<const Section *> causes;
  std::erase_if(running, [&](const Section *pass) {
    bool isShown = showsAll || pass->anchor == section.anchor;
    if (isShown)
      causes.push_back(pass);
    return isShown;
  });
  if (section.kind == Kind::After || section.kind == Kind::Failed)
    return {&section};
  if (causes.empty())
    llvm::copy_if(running, std::back_inserter(causes),
                  [](const Section *pass) { return !pass->isNested; });
  if (section.kind == Kind::Before)
    running.push_back(&section);
  return causes;
}

std::optional<Snapshot> DumpStages::next() {
  if (first)
    return std::exchange(first, std::nullopt);
  while (numDone < sections.size()) {
    if (std::optional<Snapshot> stage = assembleResult())
      return stage;
    const Section &section = sections[numDone++];
    bool isStart = module.empty();
    std::vector<const Section *> causes = takeCauses(section);
    if (assembled.contains(&section))
      continue;
    Snapshot stage = blame(causes);
    if (section.kind == Kind::Failed) {
      stage.failure.emplace(ExitStatus::Failed, section.error.empty()
                                                    ? "the dump gives no reason"
                                                    : section.error);
      numDone = sections.size();
      return stage;
    }
    // This repeats what is known, and a compiler may print its output with
    // other flags than its dumps.
    if (causes.empty() && section.kind == Kind::Output)
      continue;
    std::string previous = module;
    if (Status status = update(section); status.failed())
      stage.failure = status.failure();
    else
      stage.text = module;
    stage.isIncomplete = isIncomplete |= stage.failure.has_value();
    if (!causes.empty() || isStart)
      return stage;
    if (module != previous)
      return Snapshot{"whatever precedes " + section.pass, section.place,
                      module};
  }
  return std::nullopt;
}

std::unique_ptr<Stages> bisect::replay(std::vector<Section> dump,
                                       std::string start) {
  return std::make_unique<DumpStages>(std::move(dump), std::move(start));
}
