// Vulkan's entry points, its errors, and ownership of what a device makes.

#ifndef GPURUNNER_VULKAN_API_H
#define GPURUNNER_VULKAN_API_H

#include "contracts/Status.h"

#include <algorithm>
#include <utility>
#include <volk.h>

namespace gpurunner::vulkan {

/// `action` completes "Vulkan could not". Codes such as VK_INCOMPLETE are
/// failures too, so a caller that expects one deals with it first.
Status check(VkResult result, const char *action);

/// Collects what `function(arguments..., &count, items)` lists. `blank` is an
/// item with its `sType` set, if it has one.
template <typename T, typename Function, typename... Arguments>
Result<std::vector<T>> enumerate(const char *action, T blank, Function function,
                                 Arguments... arguments) {
  // The list may grow between the two calls.
  while (true) {
    uint32_t count = 0;
    GPURUNNER_TRY(check(function(arguments..., &count, nullptr), action));
    std::vector<T> items(count, blank);
    VkResult result = function(arguments..., &count, items.data());
    if (result == VK_INCOMPLETE)
      continue;
    GPURUNNER_TRY(check(result, action));
    // For an empty vector, that call has only counted again.
    items.resize(std::min<size_t>(count, items.size()));
    return items;
  }
}

/// Puts `link` into the `pNext` chain of `head`.
template <typename Head, typename Link>
void chain(Head &head, Link &link) {
  link.pNext = const_cast<void *>(std::exchange(head.pNext, &link));
}

/// `alignment` is a power of two.
inline size_t alignUp(size_t bytes, size_t alignment) {
  return (bytes + alignment - 1) & ~(alignment - 1);
}

/// An RAII handle that is destroyed with the entry point `Destroy`.
template <typename T, auto &Destroy>
class Owned {
public:
  Owned() = default;
  Owned(Owned &&other) noexcept
      : device(other.device), value(std::exchange(other.value, nullptr)) {}
  ~Owned() {
    if (value)
      Destroy(device, value, nullptr);
  }

  /// Fills an empty holder through one of the `vkCreate` entry points.
  template <typename Create, typename... Arguments>
  VkResult create(Create function, VkDevice owner, Arguments... arguments) {
    // A call that fails may leave anything in its result.
    T made = nullptr;
    VkResult result = function(owner, arguments..., nullptr, &made);
    if (result == VK_SUCCESS) {
      device = owner;
      value = made;
    }
    return result;
  }

  T get() const { return value; }
  /// For the entry points that take an array.
  const T *address() const { return &value; }

private:
  VkDevice device = nullptr;
  T value = nullptr;
};

} // namespace gpurunner::vulkan

#endif // GPURUNNER_VULKAN_API_H
