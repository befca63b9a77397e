// Implements `--timing` and `--dump-dir`.

#include "Support/Stages.h"
#include "Support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace gpurunner;
using llvm::StringRef;

static constexpr std::array<const char *, numStages> stageNames = {
    "look-up",       "parse",       "prepare",
    "lower-host",    "host-llvm",   "host-object",
    "lower-kernels", "kernel-llvm", "kernel-code",
    "kernel-binary", "lowered",     "link",
    "device",        "load",        "run"};

const char *gpurunner::getName(Stage stage) {
  return stageNames[size_t(stage)];
}

/// A symbol can be any text. Names that had to change are kept apart by a hash.
static std::string toFileName(StringRef name) {
  constexpr size_t maxLength = 100;
  std::string safe = name.take_front(maxLength).str();
  std::ranges::replace_if(safe, [](char c) { return !llvm::isAlnum(c); }, '_');
  return safe == name ? safe
                      : safe + "-" + llvm::utohexstr(llvm::xxh3_64bits(name));
}

Status StageLog::record(Stage stage, StringRef unit, StringRef extension,
                        llvm::function_ref<void(llvm::raw_ostream &)> write) {
  if (!writes(stage))
    return {};
  Output output{toFileName(unit) + "." + extension.str()};
  llvm::raw_string_ostream stream(output.bytes);
  write(stream);

  if (!options.dumpDirectory.empty()) {
    GPURUNNER_TRY(createDirectory(options.dumpDirectory));
    GPURUNNER_TRY(
        writeFile(llvm::formatv("{0}/{1,0+2}-{2}{3}{4}", options.dumpDirectory,
                                unsigned(stage), stageNames[size_t(stage)],
                                unit.empty() ? "" : "-", output.fileName),
                  output.bytes));
  }
  if (options.captured == stage)
    captured.push_back(std::move(output));
  return {};
}

void StageLog::join(StageLog other) {
  llvm::append_range(spans, other.spans);
  llvm::move(other.remarks, std::back_inserter(remarks));
  llvm::move(other.captured, std::back_inserter(captured));
}

void StageLog::printTiming(llvm::raw_ostream &stream) const {
  auto printLine = [&](const char *name, Clock::duration duration) {
    stream << llvm::formatv(
        "{0,-14}{1,9:F2} ms\n", name,
        std::chrono::duration<double, std::milli>(duration).count());
  };
  std::array<Clock::duration, numStages> elapsed{};
  for (const Span &span : spans)
    elapsed[size_t(span.stage)] += span.end - span.begin;
  for (auto [name, duration] : llvm::zip_equal(stageNames, elapsed))
    if (duration.count())
      printLine(name, duration);
  printLine("total", Clock::now() - start);
  for (const std::string &text : remarks)
    stream << text << '\n';
}
