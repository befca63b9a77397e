// Helpers for errors about invalid input.

#ifndef GPURUNNER_SUPPORT_REJECT_H
#define GPURUNNER_SUPPORT_REJECT_H

#include "contracts/Status.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/raw_ostream.h"

namespace gpurunner {

template <typename... Pieces>
Failure reject(const Pieces &...pieces) {
  return {ExitStatus::Rejected, concat(pieces...)};
}

/// Makes a short, printable excerpt of what may be megabytes of binary data.
inline std::string quoteInput(llvm::StringRef text) {
  constexpr size_t maxLength = 48;
  if (text.empty())
    return "nothing";
  std::string excerpt;
  llvm::raw_string_ostream stream(excerpt);
  llvm::printEscapedString(text.take_front(maxLength), stream);
  return "'" + excerpt + (text.size() > maxLength ? "...'" : "'");
}

} // namespace gpurunner

#endif // GPURUNNER_SUPPORT_REJECT_H
