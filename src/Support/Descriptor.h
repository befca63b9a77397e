// An owning file descriptor, and errno as a Failure.

#ifndef GPURUNNER_SUPPORT_DESCRIPTOR_H
#define GPURUNNER_SUPPORT_DESCRIPTOR_H

#include "contracts/Diagnostic.h"

#include "llvm/Support/Errno.h"

#include <unistd.h>
#include <utility>

namespace gpurunner {

class Descriptor {
public:
  explicit Descriptor(int number = -1) : number(number) {}
  Descriptor(Descriptor &&other) noexcept
      : number(std::exchange(other.number, -1)) {}
  Descriptor &operator=(Descriptor other) noexcept {
    std::swap(number, other.number);
    return *this;
  }
  ~Descriptor() {
    if (number >= 0)
      close(number);
  }

  int get() const { return number; }
  explicit operator bool() const { return number >= 0; }

private:
  int number;
};

inline Failure explainErrno(const std::string &what) {
  return {ExitStatus::Failed, what + ": " + llvm::sys::StrError()};
}

} // namespace gpurunner

#endif // GPURUNNER_SUPPORT_DESCRIPTOR_H
