// Encodes an observation as a header, followed by the raw data of each slot.

#include "Tools/Run/Answer.h"
#include "Cache/Serialization.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/raw_ostream.h"

using namespace gpurunner;
using llvm::StringRef;

namespace {
struct Slot {
  std::string name, element;
  std::vector<int64_t> shape;
};

struct Header {
  ExitStatus status = ExitStatus::Success;
  /// After a failure, the error and its notes.
  std::vector<Diagnostic> diagnostics;
  Printout printout;
  std::vector<Slot> slots;
};

GPURUNNER_MEMBERS(Slot, name, element, shape)
GPURUNNER_MEMBERS(Header, status, diagnostics, printout, slots)
} // namespace

namespace gpurunner {
GPURUNNER_MEMBERS(Printout::Piece, offset, size)
GPURUNNER_MEMBERS(Printout, text, unordered)
} // namespace gpurunner

Status gpurunner::writeAll(int file, llvm::ArrayRef<StringRef> parts) {
  llvm::raw_fd_ostream stream(file, /*shouldClose=*/false, /*unbuffered=*/true);
  for (StringRef part : parts)
    stream << part;
  std::error_code error = stream.error();
  stream.clear_error();
  if (error)
    return Failure(ExitStatus::Failed,
                   "cannot pass data between the two runs: " + error.message());
  return {};
}

std::unique_ptr<llvm::MemoryBuffer> gpurunner::readAll(int file) {
  auto buffer = llvm::MemoryBuffer::getOpenFile(
      file, "", /*FileSize=*/-1, /*RequiresNullTerminator=*/false);
  return buffer ? std::move(*buffer) : llvm::MemoryBuffer::getMemBuffer("");
}

Status gpurunner::writeAnswer(int file, Result<Observation> seen) {
  Header header;
  std::vector<StringRef> parts(1);
  if (seen.failed()) {
    const Failure &failure = seen.failure();
    header = {failure.status, {failure.error}};
    llvm::append_range(header.diagnostics, failure.notes);
  } else {
    header.printout = std::move(seen->printout);
    for (const auto &[name, value] : seen->values) {
      header.slots.push_back({name, value.element().spelling(), value.shape()});
      parts.emplace_back(value.data(), value.bytes());
    }
  }
  std::string encoded = serialize(header);
  parts.front() = encoded;
  return writeAll(file, parts);
}

Result<Observation> gpurunner::readAnswer(int file,
                                          const std::string &absence) {
  std::unique_ptr<llvm::MemoryBuffer> buffer = readAll(file);
  std::string_view bytes = buffer->getBuffer();
  Header header;
  if (!serialization::read(bytes, header))
    return Failure(ExitStatus::Failed, absence);
  if (header.status != ExitStatus::Success) {
    Failure failure(header.status, "");
    failure.error = header.diagnostics.front();
    failure.notes = llvm::ArrayRef(header.diagnostics).drop_front();
    return failure;
  }
  Observation seen{{}, std::move(header.printout)};
  for (const Slot &slot : header.slots) {
    GPURUNNER_LET(value,
                  Array::create(*ElementType::parse(slot.element), slot.shape));
    if (std::ssize(bytes) < value.bytes())
      return Failure(ExitStatus::Failed, absence);
    bytes.remove_prefix(bytes.copy(value.data(), value.bytes()));
    seen.values.emplace_back(slot.name, std::move(value));
  }
  return seen;
}
