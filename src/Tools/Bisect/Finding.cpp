// Reports a finding, as text and as JSON.

#include "Tools/Bisect/Finding.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace gpurunner;
using namespace gpurunner::bisect;
using llvm::StringRef;
using Effect = Finding::Effect;
namespace json = llvm::json;

/// For each Effect, its name in JSON and its wording.
static constexpr std::array<std::pair<const char *, const char *>, 5> effects{{
    {"none", ""},
    {"changes-output", "changes the output"},
    {"breaks-run", "makes the program fail"},
    {"breaks-compilation", "leaves a program that is rejected"},
    {"fails", "itself fails"},
}};

static std::string getTitle(const auto &stage) {
  return stage.pass.empty() ? "the input"
                            : concat(stage.pass, " (", stage.place, ")");
}

std::string bisect::formatIR(const Finding &finding) {
  std::string text;
  for (auto [when, stage] :
       {std::pair{"Before", &finding.before}, {"After", &finding.after}})
    if (!stage->text.empty())
      text += concat("// -----// IR Dump ", when, " ", finding.after.pass,
                     " //----- //\n", stage->text, "\n");
  return text;
}

/// Has one line for each sequence of stages with the same reason.
static void listSkips(llvm::raw_ostream &out,
                      llvm::ArrayRef<Finding::Skip> skips) {
  while (!skips.empty()) {
    size_t count = skips
                       .take_while([&](const Finding::Skip &skip) {
                         return skip.reason == skips.front().reason;
                       })
                       .size();
    out << "skipped " << getTitle(skips.front());
    if (count > 1)
      out << " and " << count - 1 << " more";
    out << ": " << skips.front().reason << "\n";
    skips = skips.drop_front(count);
  }
}

std::string bisect::formatVerdict(const Finding &finding, StringRef beforeName,
                                  StringRef afterName) {
  std::string text;
  llvm::raw_string_ostream out(text);
  listSkips(out, finding.skipped);
  size_t total = finding.numRun + finding.numUnchanged + finding.skipped.size();
  out << total << (total == 1 ? " stage: " : " stages: ") << finding.numRun
      << " tried, " << finding.numUnchanged << " unchanged, "
      << finding.skipped.size() << " skipped\n";
  if (!finding.baseline.empty())
    out << "The first stage that runs is after " << finding.baseline
        << ", so a fault up to there would not be seen.\n";
  if (!finding.evidence) {
    out << "No pass changes the output"
        << (finding.skipped.empty() ? "" : " of a stage that runs") << ".\n";
    return text;
  }

  out << "\n"
      << getTitle(finding.after) << " " << effects[int(finding.effect)].second
      << ":\n";
  Source source = finding.after.text.empty()
                      ? Source::fromText(finding.before.text, beforeName)
                      : Source::fromText(finding.after.text, afterName);
  print(out, *finding.evidence, &source);
  if (!finding.suspects.empty())
    out << "The fault may also be that of a pass before it, whose stage was "
           "skipped:\n";
  for (const Finding::Skip &suspect : finding.suspects)
    out << "  " << getTitle(suspect) << "\n";
  if (finding.isHidden)
    out << "A later pass hides this: the last stage is right again.\n";
  return text;
}

static json::Array toArray(llvm::ArrayRef<Finding::Skip> skips) {
  json::Array array;
  for (const Finding::Skip &skip : skips)
    array.push_back(json::Object{{"pass", json::fixUTF8(skip.pass)},
                                 {"place", json::fixUTF8(skip.place)},
                                 {"reason", json::fixUTF8(skip.reason)}});
  return array;
}

json::Object bisect::toJson(const Finding &finding) {
  auto orNull = [](const std::string &text) {
    return text.empty() ? json::Value(nullptr) : json::fixUTF8(text);
  };
  return json::Object{
      {"effect", effects[int(finding.effect)].first},
      {"pass", orNull(finding.after.pass)},
      {"place", orNull(finding.after.place)},
      {"error", orNull(finding.evidence ? finding.evidence->error.text : "")},
      {"before", orNull(finding.before.text)},
      {"after", orNull(finding.after.text)},
      {"suspects", toArray(finding.suspects)},
      {"hidden", finding.isHidden},
      {"baseline", orNull(finding.baseline)},
      {"tried", finding.numRun},
      {"unchanged", finding.numUnchanged},
      {"skipped", toArray(finding.skipped)}};
}
