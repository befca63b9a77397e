// The destination of a program's printed output.

#ifndef GPURUNNER_CORE_OUTPUT_H
#define GPURUNNER_CORE_OUTPUT_H

#include <cstdio>
#include <string_view>

namespace gpurunner {

/// A sink for the host's code and for kernels alike. Any thread may write to
/// it. By default it is the C library's `stdout` and `stderr`.
class Output {
public:
  static Output &getStandard() {
    static auto *standard = new Output;
    return *standard;
  }

  virtual ~Output() = default;
  virtual void print(std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stdout);
  }
  virtual void printError(std::string_view text) {
    std::fflush(stdout);
    std::fwrite(text.data(), 1, text.size(), stderr);
  }
};

} // namespace gpurunner

#endif // GPURUNNER_CORE_OUTPUT_H
