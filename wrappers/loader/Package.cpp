// Converts between the in-memory types and the frozen on-disk ones. Members are
// matched by name, so the in-memory types may gain or reorder members.

#include "loader/Package.h"
#include "contracts/PackageFormat1.h"
#include "core/Serialization.h"

using namespace gpurunner;

// Lists the members of `v` that a frozen type and its in-memory type share.
#define GPURUNNER_STORED(Frozen, Current, ...)                                 \
  template <typename T>                                                        \
    requires Is<T, format1::Frozen> || Is<T, Current>                          \
  static auto getStoredMembers(T &v) {                                         \
    return std::tie(__VA_ARGS__);                                              \
  }
GPURUNNER_STORED(Site, Site, v.line, v.column, v.originFile, v.originFunction,
                 v.originLine, v.originColumn)
GPURUNNER_STORED(Limits, Limits, v.block, v.threadsPerBlock, v.grid,
                 v.blocksPerCluster, v.workgroupBytes, v.staticWorkgroupBytes,
                 v.threadsPerAxis)
GPURUNNER_STORED(Kernel, KernelInfo, v.name, v.symbol, v.staticWorkgroupBytes,
                 v.requiredBlock, v.isGuarded, v.arithmetic)
GPURUNNER_STORED(Message, DeviceMessage, v.kind, v.text, v.site, v.allocation)
GPURUNNER_STORED(Image, DeviceImage, v.name, v.format, v.bytes, v.optLevel,
                 v.limits, v.kernels, v.messages, v.sites, v.hasLines)
GPURUNNER_STORED(Variant, Variant, v.kind, v.arch, v.needs, v.limits, v.images)
GPURUNNER_STORED(Package, Package, v.inputName, v.use, v.sites, v.imports,
                 v.symbols, v.variants)

namespace gpurunner::format1 {
static auto getMembers(auto &value) { return getStoredMembers(value); }
} // namespace gpurunner::format1

// Serialized enumerators must keep their values.
static_assert(int(DeviceMessage::Kind::Finding) == 2 &&
              int(ImageFormat::Linked) == 7 &&
              int(DeviceUse::SeveralStreams) == 2);

template <typename To, typename From>
static void convert(To &to, const From &from) {
  if constexpr (std::is_same_v<To, From>) {
    to = from;
  } else if constexpr (std::is_scalar_v<To>) {
    to = To(from);
  } else if constexpr (std::ranges::range<To>) {
    to.resize(from.size());
    for (size_t i = 0; i < from.size(); ++i)
      convert(to[i], from[i]);
  } else {
    std::apply(
        [&](auto &...targets) {
          std::apply(
              [&](const auto &...sources) { (convert(targets, sources), ...); },
              getStoredMembers(from));
        },
        getStoredMembers(to));
  }
}

std::string gpurunner::writePackage(const Package &package) {
  format1::Package stored{};
  convert(stored, package);
  return serialize(stored);
}

std::optional<Package> gpurunner::readPackage(int64_t format,
                                              std::string_view bytes) {
  std::optional<Package> package;
  if (auto stored =
          format == 1 ? deserialize<format1::Package>(bytes) : std::nullopt)
    convert(package.emplace(), *stored);
  return package;
}
