// The JSON that users keep: whatever is accepted is written, and reads back
// equal.

#include "Parsers.h"
#include "Target/TargetJson.h"
#include "Target/Targets.h"
#include "Tools/Bench/Measurement.h"

using namespace gpurunner;
using namespace gpurunner::fuzz;

static std::string write(const auto &value) {
  std::string text;
  llvm::raw_string_ostream(text) << llvm::json::Value(toJson(value));
  return text;
}

template <auto parse>
static Verdict checkJson(std::string_view input) {
  auto value = parse(input);
  if (value.failed())
    return Verdict::Refused;
  auto again = parse(write(*value));
  return acceptIf(!again.failed() && toJson(*again) == toJson(*value));
}

Parser fuzz::getTargetParser() {
  Parser parser{"target",
                checkJson<parseTarget>,
                {R"({"arch": "sm_80", "limits": {"block": [64, 8, 1]}})",
                 R"({"arch": "gfx90a", "api": "hip", "subgroup_size": 64,
                     "extras": {"a": [1.5e30, null, {"b": "\u00e9"}]}})"}};
  for (const char *name : {"h100", "gfx942", "vulkan1.2", "cpu"})
    parser.samples.push_back(write(*findTarget(name)));
  return parser;
}

Parser fuzz::getBaselineParser() {
  Measurement timed{.kernel = "k",
                    .defines = {{"N", "4"}},
                    .grid = {8, 1, 1},
                    .medianSeconds = 1.5e-6,
                    .flops = 1e30};
  Measurement failed{.status = Measurement::failed, .reason = "why"};
  return {"baseline",
          checkJson<parseBenchResult>,
          {write(BenchResult{"cpu", "CPU", true, {timed, failed}})}};
}
