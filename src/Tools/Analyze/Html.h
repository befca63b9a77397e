// A report as one page that needs no other file, and runs no script.

#ifndef GPURUNNER_TOOLS_ANALYZE_HTML_H
#define GPURUNNER_TOOLS_ANALYZE_HTML_H

#include "Tools/Analyze/Report.h"

namespace gpurunner::analysis {

std::string toHtml(const Report &report, const Source &source);

/// Makes any bytes the text of an element or of a quoted attribute.
std::string escapeHtml(llvm::StringRef text);

// These write a <figure>, or nothing if there is nothing to show.
void drawAccess(llvm::raw_ostream &out, const CoreModel &core,
                const LineReport &line);
void drawRoofline(llvm::raw_ostream &out, const KernelReport &kernel);

} // namespace gpurunner::analysis

#endif // GPURUNNER_TOOLS_ANALYZE_HTML_H
