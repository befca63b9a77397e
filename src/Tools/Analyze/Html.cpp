// Lays out the page: the kernels, their worst lines, and the whole source. All
// text that is not a literal here goes through escapeHtml().

#include "Tools/Analyze/Html.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace gpurunner;
using namespace gpurunner::analysis;
using llvm::formatv;
using llvm::raw_ostream;
using llvm::StringRef;

static constexpr char styleSheet[] = {
#include "PageStyle.inc"
};

/// Of the lines that get a picture, and of a line's text, which may be weights.
static constexpr size_t maxPictures = 12, maxLineLength = 400;

std::string analysis::escapeHtml(StringRef text) {
  std::string valid = llvm::json::fixUTF8(text);
  std::ranges::replace_if(
      valid, [](uint8_t c) { return c < ' ' && c != '\t'; }, ' ');
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printHTMLEscaped(valid, stream);
  return escaped;
}

static std::string escapeLine(StringRef text) {
  return escapeHtml(text.take_front(maxLineLength)) +
         (text.size() > maxLineLength ? "&hellip;" : "");
}

static void writeSentences(raw_ostream &out,
                           llvm::ArrayRef<std::string> sentences) {
  for (const std::string &sentence : sentences)
    if (!sentence.empty())
      out << "<p>" << escapeHtml(sentence) << "</p>\n";
}

static void writeBar(raw_ostream &out, double share) {
  out << formatv(R"(<span class="bar" style="width:{0:P1}"></span>)", share);
}

static void writeKernel(raw_ostream &out, const KernelReport &kernel) {
  out << formatv(
      R"(<section><div><h3><a href="#L{0}"><code>{1}</code></a></h3>)"
      R"(<p class="quiet">For {2}</p>)",
      kernel.site.line, escapeHtml(kernel.name),
      escapeHtml(describeLaunch(kernel)));
  writeSentences(out, describeKernel(kernel));
  out << R"(<table class="roofs">)";
  for (const Roof &roof : kernel.roofs) {
    out << "<tr><th>" << escapeHtml(roof.name) << "</th><td>";
    writeBar(out, roof.seconds / kernel.roofs.front().seconds);
    out << "</td><th>" << formatAmount(roof.seconds, "s") << "</th></tr>\n";
  }
  out << "</table></div>\n";
  drawRoofline(out, kernel);
  out << "</section>\n";
}

static void writeFinding(raw_ostream &out, const KernelReport &kernel,
                         const LineReport &line, const Source &source) {
  out << formatv(R"(<section><div><h3><a href="#L{0}">Line {0}</a>: {1}</h3>)"
                 R"(<p class="quiet">About {2:P1} of the cost of {3}</p>)",
                 getLine(line.site), getNames(line.kind).fault,
                 line.cost / kernel.cycles, escapeHtml(kernel.name));
  if (StringRef text = source.getLine(line.site.line).trim(); !text.empty())
    out << "<pre>" << escapeLine(text) << "</pre>\n";
  writeSentences(out, {describeCounts(line) + ".", line.pattern});
  if (!line.remedy.empty())
    out << R"(<p class="remedy">)" << escapeHtml(line.remedy) << "</p>\n";
  out << "</div>\n";
  drawAccess(out, kernel.core, line);
  out << "</section>\n";
}

namespace {
/// What all kernels have counted for one line.
struct Annotation {
  double cost = 0;
  std::string html;
};
} // namespace

static std::map<uint32_t, Annotation> annotate(const Report &report) {
  std::map<uint32_t, Annotation> annotations;
  for (const KernelReport &kernel : report.kernels) {
    for (const LineReport &line : kernel.lines) {
      // Idle lanes are shown at the branch that is their cause.
      if (line.kind == Kind::Divergence && line.cost <= 0)
        continue;
      Annotation &annotation = annotations[line.site.line];
      annotation.cost += line.cost;
      llvm::raw_string_ostream out(annotation.html);
      out << formatv(R"(<details><summary class="{0}">{1}{2}</summary>)",
                     line.cost > 0 ? "excess" : "quiet",
                     report.kernels.size() > 1 ? escapeHtml(kernel.name + ": ")
                                               : "",
                     escapeHtml(describeCounts(line)));
      writeSentences(out, {concat("In ", line.requests, " request",
                                  line.requests == 1 ? "." : "s."),
                           line.pattern, line.remedy});
      drawAccess(out, kernel.core, line);
      out << "</details>";
    }
  }
  return annotations;
}

static void writeSource(raw_ostream &out, const Report &report,
                        const Source &source) {
  std::map<uint32_t, Annotation> annotations = annotate(report);
  double hottest = 0;
  for (const auto &[number, annotation] : annotations)
    hottest = std::max(hottest, annotation.cost);

  out << R"(<h2>Source</h2><p class="quiet">A bar shows what a line costs )"
         R"(beyond its ideal. Click a count for more.</p><table class="source">)";
  uint32_t number = 0;
  for (StringRef text : llvm::split(source.getContents().rtrim(), '\n')) {
    Annotation annotation = annotations[++number];
    out << formatv(R"(<tr id="L{0}"{1}><td>)", number,
                   annotation.cost > 0 ? R"( class="hot")" : "");
    if (annotation.cost > 0)
      writeBar(out, annotation.cost / hottest);
    out << "</td><th>" << number << "</th><td><code>"
        << escapeLine(text.rtrim()) << "</code></td><td>" << annotation.html
        << "</td></tr>\n";
  }
  out << "</table>\n";
}

std::string analysis::toHtml(const Report &report, const Source &source) {
  std::string page;
  llvm::raw_string_ostream out(page);
  out << formatv(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Analysis of {0}</title>
<style>
{1}</style></head><body>
<h1>Analysis of <code>{0}</code></h1>
)",
                 escapeHtml(source.getName()), styleSheet);
  writeSentences(out, report.notes);

  out << "<h2>Kernels</h2>\n";
  for (const KernelReport &kernel : report.kernels)
    writeKernel(out, kernel);

  out << "<h2>Worst lines</h2>\n";
  auto ranking = rankLines(report);
  for (auto [kernel, line] : llvm::ArrayRef(ranking).take_front(maxPictures))
    writeFinding(out, *kernel, *line, source);
  if (ranking.empty())
    out << "<p>Every line is at its ideal.</p>\n";

  if (!source.isBytecode())
    writeSource(out, report, source);
  out << "</body></html>\n";
  return page;
}
