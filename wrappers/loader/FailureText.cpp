// Formats an error and its notes as "file:line:col: severity: text" lines.

#include "loader/FailureText.h"
#include "contracts/Status.h"

using namespace gpurunner;

std::string gpurunner::formatFailure(const Failure &failure,
                                     const std::string &inputName) {
  auto format = [&](const Diagnostic &diagnostic, const char *severity) {
    const Site &site = diagnostic.site;
    return concat(
        site.line        ? concat(inputName, ":", site.line, ":", site.column)
        : site.isKnown() ? concat(site.originFile, ":", site.originLine)
                         : inputName,
        ": ", severity, ": ", diagnostic.text);
  };
  std::string text = format(failure.error, "error");
  for (const Diagnostic &note : failure.notes)
    text += "\n" + format(note, "note");
  return text;
}
