// Queries about this process's memory pages.

#ifndef GPURUNNER_CORE_PAGES_H
#define GPURUNNER_CORE_PAGES_H

#include <cstdint>
#include <fstream>
#include <string>
#include <unistd.h>

namespace gpurunner {

inline size_t getPageSize() { return sysconf(_SC_PAGESIZE); }

/// Whether `address` is in a page that can be read and not written. It is slow.
inline bool isReadOnly(const void *address) {
  auto wanted = reinterpret_cast<uintptr_t>(address);
  std::ifstream maps("/proc/self/maps");
  // "7f00-7f80 r--p ..."
  uintptr_t begin = 0, end = 0;
  std::string rest;
  while ((maps >> std::hex >> begin).ignore() >> end &&
         std::getline(maps, rest))
    if (begin <= wanted && wanted < end)
      return rest.starts_with(" r-");
  return false;
}

} // namespace gpurunner

#endif // GPURUNNER_CORE_PAGES_H
