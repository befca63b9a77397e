// Reads a test's wishes from the environment, and writes the log.

#include "Harness.h"

#include <cstdlib>
#include <fcntl.h>
#include <unistd.h>

using namespace gpurunner;

std::string fake::getVariable(const char *name) {
  const char *value = std::getenv(name);
  return value ? value : "unset";
}

int fake::getNumber(const char *name, int otherwise) {
  const char *value = std::getenv(name);
  return value ? std::stoi(value) : otherwise;
}

void fake::writeLog(std::string line) {
  static const char *path = std::getenv("FAKE_GPU_LOG");
  if (!path)
    return;
  static const int file =
      open(path,
           O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC |
               (getNumber("FAKE_GPU_SHARES_LOG", 0) ? 0 : O_TRUNC),
           0666);
  line += '\n';
  // A log with a hole in it could pass a test that looks for no call.
  if (write(file, line.data(), line.size()) != ssize_t(line.size()))
    std::abort();
}

std::mutex &fake::Call::getMutex() {
  static std::mutex mutex;
  return mutex;
}

int fake::Call::countCall(const char *function) {
  struct Injection {
    std::string function;
    int callsLeft = 0, code = 0;
  };
  static Injection injection = [] {
    Injection wanted;
    std::istringstream text(getVariable("FAKE_GPU_FAIL"));
    char colon = 0;
    std::getline(text, wanted.function, ':');
    text >> wanted.callsLeft >> colon >> wanted.code;
    return wanted;
  }();
  return injection.function == function && --injection.callsLeft == 0
             ? injection.code
             : 0;
}
