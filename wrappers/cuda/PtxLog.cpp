// Maps a line of PTX back to its site.

#include "cuda/PtxLog.h"
#include "contracts/Status.h"

#include <charconv>

using namespace gpurunner;

/// What follows the first `needle` in `text`, or nothing.
static std::string_view after(std::string_view text, std::string_view needle) {
  size_t at = text.find(needle);
  return at == std::string_view::npos ? "" : text.substr(at + needle.size());
}

static std::string_view before(std::string_view text, std::string_view needle) {
  return text.substr(0, text.find(needle));
}

static bool contains(std::string_view text, std::string_view needle) {
  return text.find(needle) != std::string_view::npos;
}

static uint32_t leadingNumber(std::string_view text) {
  uint32_t number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

Failure cuda::explainPtxLog(const DeviceImage &image, std::string_view log) {
  // "ptxas FILE, line 12; error   : Unknown modifier '.x'"
  std::string_view line = before(log, "\n");
  for (std::string_view rest = log; !rest.empty(); rest = after(rest, "\n")) {
    if (!contains(before(rest, "\n"), "warning")) {
      line = before(rest, "\n");
      break;
    }
  }
  std::string_view reason = contains(line, " : ") ? after(line, " : ") : line;

  SiteId site = 0;
  if (uint32_t number = leadingNumber(after(line, ", line "))) {
    std::string_view ptx = image.bytes;
    while (--number && !ptx.empty())
      ptx = after(ptx, "\n");
    site =
        leadingNumber(after(before(ptx, "// begin inline asm"), ptxSiteMarker));
  }

  bool isLacking = contains(reason, "requires") ||
                   contains(reason, "not supported") ||
                   contains(reason, "Unsupported .version") ||
                   contains(reason, "cannot be compiled") ||
                   contains(reason, "higher than") ||
                   contains(reason, "is not defined for option");
  return {isLacking ? ExitStatus::Unavailable : ExitStatus::Rejected,
          concat("NVIDIA's assembler refuses the kernel: ", reason),
          image.site(site ? site : 1)};
}
