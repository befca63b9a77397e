// An owning file descriptor, and errno as a Failure.

#ifndef GPURUNNER_SUPPORT_DESCRIPTOR_H
#define GPURUNNER_SUPPORT_DESCRIPTOR_H

#include "contracts/Status.h"

#include "llvm/Support/Errno.h"

#include <array>
#include <fcntl.h>
#include <unistd.h>
#include <utility>

namespace gpurunner {

class Descriptor {
public:
  Descriptor() = default;
  explicit Descriptor(int number) : number(number) {}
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
  int number = -1;
};

inline Failure explainErrno(const std::string &what) {
  return {ExitStatus::Failed, what + ": " + llvm::sys::StrError()};
}

struct Pipe {
  static Result<Pipe> create() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0)
      return explainErrno("cannot create a pipe");
    return Pipe{Descriptor(ends[0]), Descriptor(ends[1])};
  }

  Descriptor reader, writer;
};

} // namespace gpurunner

#endif // GPURUNNER_SUPPORT_DESCRIPTOR_H
