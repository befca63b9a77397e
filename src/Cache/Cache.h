// A content-addressed disk cache, keyed by a hash of the compiler's inputs.

#ifndef GPURUNNER_CACHE_CACHE_H
#define GPURUNNER_CACHE_CACHE_H

#include "Cache/Serialization.h"
#include "contracts/Device.h"

namespace gpurunner {

/// Safe to share between processes. An I/O error or a corrupt entry causes a
/// miss or a dropped store, never a failure.
class Cache : public BlobCache {
public:
  static constexpr uint64_t defaultMaxBytes = uint64_t(1) << 30;
  /// Empty if the user has no home.
  static std::string getDefaultDirectory();

  /// With an empty `directory`, the cache keeps nothing.
  explicit Cache(std::string directory, uint64_t maxBytes = defaultMaxBytes)
      : directory(std::move(directory)), maxBytes(maxBytes) {}

  std::optional<std::string> find(Key key) override;
  void store(Key key, std::string_view blob) override;

  template <typename T>
  std::optional<T> findValue(Key key) {
    std::optional<std::string> blob = find(key);
    return blob ? deserialize<T>(*blob) : std::nullopt;
  }

  struct Usage {
    uint64_t entries = 0;
    uint64_t bytes = 0;
  };
  Usage measure() const;
  /// Removes the entries that were used least recently, until at most `bytes`
  /// are left. Returns what it removed.
  Result<Usage> shrinkTo(uint64_t bytes);

  const std::string &getDirectory() const { return directory; }
  uint64_t getMaxBytes() const { return maxBytes; }

private:
  std::string getPath(std::string_view digest) const;
  void account(uint64_t bytes);

  std::string directory;
  uint64_t maxBytes;
};

/// A BLAKE3 hash of the length-prefixed parts.
std::string hashParts(BlobCache::Key parts);

/// Changes with any of the files, and as they come and go.
std::string fingerprintFiles(std::span<const std::string> paths);

/// Differs between any two builds of the runner.
std::string_view getBuildId();

} // namespace gpurunner

#endif // GPURUNNER_CACHE_CACHE_H
