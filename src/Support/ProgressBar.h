// A one-line progress bar for terminals.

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

  /// Erases the bar, prints `lasting` permanently, and redraws the bar unless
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

  /// False if the stream is not a capable terminal, so no bar is drawn.
  bool isLive;

private:
  std::FILE *stream;
  size_t total;
};

} // namespace gpurunner

#endif // GPURUNNER_SUPPORT_PROGRESSBAR_H
