// Writes /tmp/perf-PID.map. Unlike a jitdump, it needs no option of `perf
// record` and no `perf inject`.

#include "Jit/PerfMap.h"
#include "contracts/Status.h"

#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FormatVariadic.h"

#include <fcntl.h>
#include <mutex>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;
using namespace gpurunner;

/// Anyone may have made a file of that name, and an earlier process may have
/// had this one's id.
static int openMap() {
  static pid_t writer = 0;
  constexpr int flags =
      O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC;
  int map = open(gpurunner::concat("/tmp/perf-", getpid(), ".map").c_str(),
                 flags, 0600);
  struct stat status{};
  if (map < 0 ||
      (fstat(map, &status) == 0 && status.st_uid == geteuid() &&
       status.st_nlink == 1 &&
       (std::exchange(writer, getpid()) == getpid() || !ftruncate(map, 0))))
    return map;
  close(map);
  return -1;
}

void gpurunner::addToPerfMap(const object::ObjectFile &file, const char *code) {
  static std::mutex mutex;
  std::scoped_lock lock(mutex);
  int descriptor = openMap();
  if (descriptor < 0)
    return;
  raw_fd_ostream map(descriptor, /*shouldClose=*/true);
  for (object::ELFSymbolRef symbol : file.symbols()) {
    if (symbol.getELFType() != ELF::STT_FUNC || !symbol.getSize())
      continue;
    map << formatv("{0:x-} {1:x-} ",
                   reinterpret_cast<uintptr_t>(code) +
                       cantFail(symbol.getValue()),
                   symbol.getSize());
    map.write_escaped(cantFail(symbol.getName())) << '\n';
  }
  map.close();
  map.clear_error();
}
