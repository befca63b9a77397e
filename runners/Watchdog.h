// Background threads for long runs: the `--timeout` watchdog and a flusher.

#ifndef GPURUNNER_RUNNERS_WATCHDOG_H
#define GPURUNNER_RUNNERS_WATCHDOG_H

#include <string>
#include <thread>

namespace gpurunner {

/// Exits with an error about `file` unless the thread is destroyed within
/// `seconds` (0: no limit). Nothing short of exiting stops a running kernel.
std::jthread startWatchdog(double seconds, std::string file);

/// Flushes stdout periodically until the thread is destroyed, so that a hung
/// run still shows its output. Exits if a write fails.
std::jthread startFlusher();

} // namespace gpurunner

#endif // GPURUNNER_RUNNERS_WATCHDOG_H
