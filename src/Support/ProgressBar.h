// A line on a terminal that shows how far a job has come.

#ifndef GPURUNNER_SUPPORT_PROGRESSBAR_H
#define GPURUNNER_SUPPORT_PROGRESSBAR_H

#include "contracts/Status.h"

#include <cstdio>
#include <cstdlib>
#include <unistd.h>

namespace gpurunner {

class ProgressBar {
public:
  ProgressBar(std::FILE *stream, size_t total) : stream(stream), total(total) {
    const char *terminal = std::getenv("TERM");
    isLive = isatty(fileno(stream)) &&
             !(terminal && std::string_view(terminal) == "dumb");
  }
  ProgressBar(const ProgressBar &) = delete;
  ~ProgressBar() { show(total); }

  /// Writes `lasting` in the place of the bar, and a new bar after it unless
  /// the job is done.
  void show(size_t done, const std::string &remark = "",
            const std::string &lasting = "") {
    constexpr size_t width = 30;
    std::string text = (isLive ? "\r\033[K" : "") + lasting;
    if (isLive && done < total)
      text += concat("[", std::string(done * width / total, '='),
                     std::string(width - done * width / total, ' '), "] ", done,
                     " of ", total, remark);
    std::fwrite(text.data(), 1, text.size(), stream);
    std::fflush(stream);
  }

  /// If not, there is no bar.
  bool isLive;

private:
  std::FILE *stream;
  size_t total;
};

} // namespace gpurunner

#endif // GPURUNNER_SUPPORT_PROGRESSBAR_H
