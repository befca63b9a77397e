// Captures an output stream in a size-limited memfd.

#ifndef GPURUNNER_SUPPORT_CAPTURE_H
#define GPURUNNER_SUPPORT_CAPTURE_H

#include "Support/Descriptor.h"

#include <algorithm>
#include <fcntl.h>
#include <sys/mman.h>

namespace gpurunner {

class Capture {
public:
  static constexpr off_t maxBytes = off_t(256) << 20;

  Capture() : file(memfd_create("output", MFD_CLOEXEC | MFD_ALLOW_SEALING)) {
    if (ftruncate(get(), maxBytes) == 0)
      fcntl(get(), F_ADD_SEALS, F_SEAL_GROW);
  }

  int get() const { return file.get(); }

  /// Allows some slack, since a write that overflows may stop short of the
  /// limit.
  bool isFull() const {
    return lseek(get(), 0, SEEK_CUR) > maxBytes - (1 << 16);
  }

  std::string read() const {
    std::string bytes(std::max<off_t>(lseek(get(), 0, SEEK_CUR), 0), '\0');
    bytes.resize(
        std::max<ssize_t>(pread(get(), bytes.data(), bytes.size(), 0), 0));
    return bytes;
  }

private:
  Descriptor file;
};

} // namespace gpurunner

#endif // GPURUNNER_SUPPORT_CAPTURE_H
