// The input file, and how diagnostics about it are shown.

#ifndef GPURUNNER_SUPPORT_SOURCE_H
#define GPURUNNER_SUPPORT_SOURCE_H

#include "contracts/Status.h"

#include "llvm/Support/MemoryBuffer.h"

namespace gpurunner {

class Source {
public:
  /// "-" is standard input.
  static Result<Source> read(const std::string &path);
  /// Takes `bytes` as read() takes those of a file.
  static Result<Source> adopt(llvm::SmallVector<char, 0> bytes,
                              const std::string &path);
  static Source fromText(llvm::StringRef text, llvm::StringRef name);

  llvm::StringRef getName() const { return buffer->getBufferIdentifier(); }
  /// Text or bytecode, followed by a null.
  llvm::StringRef getContents() const { return contents; }
  bool isBytecode() const { return contents.starts_with("ML\xefR"); }

  /// Empty if there is no such line.
  llvm::StringRef getLine(uint32_t number) const;

private:
  static Source wrap(std::unique_ptr<llvm::MemoryBuffer> buffer);

  std::unique_ptr<llvm::MemoryBuffer> buffer;
  llvm::StringRef contents;
};

/// Prints `FILE:LINE:COL: error: ...` and the source line. `source` is null if
/// no file was read.
void print(llvm::raw_ostream &stream, const Diagnostic &diagnostic,
           const Source *source);
void print(llvm::raw_ostream &stream, const Failure &failure,
           const Source *source);

/// Prints to standard error. `source` outlives the result.
DiagnosticSink makePrintingSink(const Source &source);

/// Prints a diagnostic that is about no file to standard error.
void tell(Severity severity, std::string text);

/// The message of the first error in `output`, without its location.
std::string findError(llvm::StringRef output);

} // namespace gpurunner

#endif // GPURUNNER_SUPPORT_SOURCE_H
