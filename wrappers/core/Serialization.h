// Binary serialization of plain structs, for the cache, worker processes and
// packaged programs. One member list per type drives both reading and writing.

#ifndef GPURUNNER_CORE_SERIALIZATION_H
#define GPURUNNER_CORE_SERIALIZATION_H

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>

namespace gpurunner {

template <typename T, typename Wanted>
concept Is = std::same_as<std::remove_const_t<T>, Wanted>;

// Binding every member by name makes a forgotten one a compile error.
#define GPURUNNER_MEMBERS(Type, ...)                                           \
  auto getMembers(Is<Type> auto &value) {                                      \
    auto &[__VA_ARGS__] = value;                                               \
    return std::tie(__VA_ARGS__);                                              \
  }

namespace serialization {

template <typename T>
void write(std::string &bytes, const T &value) {
  auto writeAll = [&](const auto &...parts) { (write(bytes, parts), ...); };
  if constexpr (std::is_scalar_v<T>) {
    bytes.append(reinterpret_cast<const char *>(&value), sizeof(value));
  } else if constexpr (std::is_same_v<T, std::string>) {
    write(bytes, value.size());
    bytes += value;
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    std::apply(writeAll, value);
  } else if constexpr (std::ranges::range<T>) {
    write(bytes, value.size());
    for (const auto &element : value)
      write(bytes, element);
  } else {
    std::apply(writeAll, getMembers(value));
  }
}

/// Returns false if `bytes` end too soon.
template <typename T>
bool read(std::string_view &bytes, T &value) {
  auto readAll = [&](auto &...parts) { return (read(bytes, parts) && ...); };
  if constexpr (std::is_scalar_v<T>) {
    if (bytes.size() < sizeof(value))
      return false;
    if (std::is_same_v<T, bool> && uint8_t(bytes.front()) > 1)
      return false;
    std::memcpy(&value, bytes.data(), sizeof(value));
    bytes.remove_prefix(sizeof(value));
    return true;
  } else if constexpr (requires { std::tuple_size<T>::value; }) {
    return std::apply(readAll, value);
  } else if constexpr (std::ranges::range<T>) {
    size_t size = 0;
    if (!read(bytes, size) || size > bytes.size())
      return false;
    if constexpr (std::is_same_v<T, std::string>) {
      value = bytes.substr(0, size);
      bytes.remove_prefix(size);
      return true;
    } else {
      value.resize(size);
      return std::ranges::all_of(value, readAll);
    }
  } else {
    return std::apply(readAll, getMembers(value));
  }
}

} // namespace serialization

template <typename... Values>
std::string serialize(const Values &...values) {
  std::string bytes;
  (serialization::write(bytes, values), ...);
  return bytes;
}

template <typename T>
std::optional<T> deserialize(std::string_view bytes) {
  T value{};
  if (!serialization::read(bytes, value) || !bytes.empty())
    return std::nullopt;
  return value;
}

} // namespace gpurunner

#endif // GPURUNNER_CORE_SERIALIZATION_H
