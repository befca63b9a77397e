// Splits a compiler's log into dumps of IR. A header is one of
//
//   // -----// IR Dump Before CSE (cse) //----- //
//   // -----// IR Dump After CSE Failed (cse) //----- //
//   // -----// IR Dump After CSE (cse) ('func.func' operation: @f) //----- //
//
// and the last, of `--mlir-print-ir-module-scope`, precedes the whole module.

#include "Tools/Bisect/Sections.h"
#include "Support/Reject.h"
#include "Support/Source.h"
#include "Tools/Bisect/Splice.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace gpurunner;
using namespace gpurunner::bisect;
using llvm::StringRef;

static constexpr llvm::StringLiteral opening = "// -----// IR Dump ";

static Section parseHeader(StringRef line) {
  Section section;
  auto [when, title] = line.split(" //----- //").first.split(' ');
  auto [pass, scope] = title.split(" ('");
  if (!scope.empty()) {
    section.isWhole = true;
    StringRef symbol = scope.drop_back().split(": ").second;
    section.anchor = concat(scope.split('\'').first.str(),
                            symbol.empty() ? "" : " ", symbol.str());
  }
  StringRef argument;
  if (pass.consume_back(")"))
    std::tie(pass, argument) = pass.rsplit(" (");
  section.kind = when == "Before"               ? Section::Kind::Before
                 : pass.consume_back(" Failed") ? Section::Kind::Failed
                                                : Section::Kind::After;
  section.pass = argument.empty() ? pass : argument;
  return section;
}

/// The op that `text` starts with, with the aliases on both sides of it and its
/// resources.
static StringRef takeIR(StringRef text) {
  StringRef rest = dropAliases(text), op = takeOp(rest);
  if (op.trim().empty())
    return "";
  rest = dropAliases(rest.drop_front(op.size()));
  if (rest.ltrim().starts_with("{-#"))
    rest = rest.split("\n#-}\n").second;
  return text.drop_back(rest.size());
}

/// The last module in `log` that is not a part of a diagnostic.
static StringRef findOutput(StringRef log) {
  StringRef found;
  for (StringRef previous; !log.empty();) {
    StringRef op = dropAliases(log);
    bool isQuoted = previous.contains("current operation:") ||
                    op.split('\n').second.ltrim().starts_with("^\n");
    if (!op.starts_with(" ") && OpHead(op).isModule() && !isQuoted &&
        !takeIR(log).empty())
      found = takeIR(log);
    std::tie(previous, log) = op.split('\n');
  }
  return found;
}

/// Undoes what pasting does to the ends of lines, and to spaces in comments.
static std::string normalize(StringRef dump) {
  std::string text;
  for (StringRef line : llvm::split(dump, '\n')) {
    line = line.rtrim();
    text += line.starts_with("//")
                ? llvm::join(llvm::split(line, "\u00a0"), " ")
                : line.str();
    text += '\n';
  }
  return text;
}

std::vector<Section> bisect::readDump(StringRef original) {
  std::vector<Section> sections;
  if (!original.contains("-----//"))
    return sections;
  std::string text = normalize(original);

  llvm::SmallVector<StringRef> parts;
  StringRef(text).split(parts, opening);
  // What the compiler printed since the last IR.
  StringRef log = parts.front();
  size_t line = 1 + log.count('\n');
  for (StringRef part : llvm::drop_begin(parts)) {
    auto [header, body] = part.split('\n');
    Section &section = sections.emplace_back(parseHeader(header));
    section.place = concat("line ", line);
    section.text = takeIR(body);
    if (!section.isWhole) {
      OpHead head(dropAliases(body));
      section.anchor = head.str();
      section.isNested = !head.isModule();
    }
    StringRef earlier =
        std::exchange(log, body.drop_front(section.text.size()));
    if (section.kind == Section::Kind::Failed) {
      // A pass manager with threads holds its diagnostics back.
      section.error = findError(earlier);
      if (section.error.empty())
        section.error = findError(StringRef(log.data()));
    }
    line += part.count('\n');
  }

  if (sections.empty())
    return sections;
  Section last = sections.back();
  if (last.kind == Section::Kind::Before && log.contains("\nStack dump:")) {
    last.kind = Section::Kind::Failed;
    last.error = "the compiler crashed";
    sections.push_back(last);
  } else if (StringRef output = findOutput(log); !output.empty()) {
    sections.push_back({.kind = Section::Kind::Output,
                        .place = "the compiler's output",
                        .text = output.str(),
                        .isWhole = true});
  }
  return sections;
}

/// A file's name starts with a counter for each op from the top-level module
/// down to its own: how often that has been printed so far.
static std::vector<unsigned> parseCounters(StringRef name) {
  std::vector<unsigned> counters;
  for (unsigned counter = 0;
       !name.consumeInteger(10, counter) && name.consume_front("_");)
    counters.push_back(counter);
  return counters;
}

Result<std::vector<Section>> bisect::readDumpTree(const std::string &folder) {
  namespace path = llvm::sys::path;
  std::vector<std::pair<std::vector<unsigned>, std::string>> files;
  std::error_code error;
  for (llvm::sys::fs::recursive_directory_iterator
           entry(folder, error, /*follow_symlinks=*/false),
       end;
       !error && entry != end; entry.increment(error))
    if (auto counters = parseCounters(path::filename(entry->path()));
        !counters.empty() && entry->path().ends_with(".mlir"))
      files.emplace_back(std::move(counters), entry->path());
  if (error)
    return reject("cannot read '", folder, "': ", error.message());
  llvm::sort(files);

  std::vector<Section> sections;
  for (const auto &[counters, name] : files) {
    GPURUNNER_LET(file, Source::read(name));
    for (Section &section : readDump(file.getContents())) {
      section.place = name;
      section.isWhole |= counters.size() == 1;
      section.isNested = !section.isWhole;
      section.parent =
          path::filename(path::parent_path(path::parent_path(name)));
      sections.push_back(std::move(section));
    }
  }
  return sections;
}
