// The kernels that the stand-ins play. They reach memory only through the
// simulator, so an address that a GPU could not use is a fault here too.

#include "Kernels.h"
#include "Harness.h"
#include "core/MessageRing.h"

#include <atomic>
#include <cstring>

using namespace gpurunner;
using namespace gpurunner::fake;

template <typename T>
static T *access(const T *address) {
  return reinterpret_cast<T *>(Simulator::get().resolve(address, sizeof(T)));
}

namespace {
struct View {
  int32_t *at(int64_t i) const { return access(aligned + offset + i * stride); }

  int32_t *allocated, *aligned;
  int64_t offset, size, stride;
};
} // namespace

/// The first `count` arguments, which are views, or none if they are missing.
static std::vector<View> readViews(const Launch &launch, size_t count) {
  std::vector<View> views(count);
  auto *bytes = reinterpret_cast<char *>(views.data());
  size_t size = count * sizeof(View);
  if (launch.argumentPointers)
    for (size_t word = 0; word < size / 8; ++word)
      std::memcpy(bytes + word * 8, launch.argumentPointers[word], 8);
  else if (launch.arguments.size() >= size)
    std::memcpy(bytes, launch.arguments.data(), size);
  else
    views.clear();
  return views;
}

/// The kernel's end of the ring, for message 0.
static Fault post(const char *channelAddress,
                  std::initializer_list<uint64_t> arguments) {
  auto *channel =
      access(reinterpret_cast<const MessageRing::Channel *>(channelAddress));
  uint64_t *head = access(channel->head), *tail = access(channel->tail);
  uint64_t *words = access(channel->words);
  if (!head || !tail || !words)
    return Fault::IllegalAddress;

  uint64_t start = std::exchange(*head, *head + 1 + arguments.size());
  while (*head - std::atomic_ref(*tail).load() > MessageRing::capacity)
    std::this_thread::yield();
  uint64_t position = start;
  for (uint64_t argument : arguments)
    words[++position % MessageRing::capacity] = argument;
  std::atomic_ref(words[start % MessageRing::capacity])
      .store(channel->tag | arguments.size());
  return Fault::None;
}

/// Work that calls `body` with the elements at each index of the first and the
/// last of `views`.
template <typename Body>
static Work forEachElement(const std::vector<View> &views, Body body) {
  if (views.empty())
    return nullptr;
  return [first = views.front(), last = views.back(), body] {
    Fault fault = Fault::None;
    for (int64_t i = 0; i < last.size && fault == Fault::None; ++i)
      fault = first.at(i) && last.at(i) ? body(*first.at(i), *last.at(i))
                                        : Fault::IllegalAddress;
    return fault;
  };
}

/// Counts a run of a kernel that is meant to fail.
static bool isStillHealthy() {
  static int runsLeft = getNumber("FAKE_GPU_HEALTHY", 0);
  return runsLeft-- > 0;
}

Work fake::prepareKernel(const std::string &symbol, const Launch &launch,
                         const char *channel) {
  std::string name = symbol.substr(0, symbol.rfind("_fast"));
  if (name == "add_one")
    return forEachElement(readViews(launch, 1), [](int32_t, int32_t &element) {
      ++element;
      return Fault::None;
    });
  if (name == "accumulate")
    return forEachElement(readViews(launch, 2), [](int32_t from, int32_t &to) {
      to += from;
      return Fault::None;
    });
  if (name == "print_each")
    return forEachElement(readViews(launch, 1), [=](int32_t element, int32_t) {
      return post(channel, {uint64_t(element)});
    });
  if (name == "fail_assertion")
    return [=] {
      if (isStillHealthy())
        return Fault::None;
      Fault fault = post(channel, {0, 0, 0, 3, 0, 0});
      return fault == Fault::None && getNumber("FAKE_GPU_STUCK", 0)
                 ? Fault::Hang
                 : fault;
    };
  return [faults = name == "fault"] {
    return faults && !isStillHealthy() ? Fault::IllegalAddress : Fault::None;
  };
}
