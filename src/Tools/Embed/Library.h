// A program whose functions and kernels another language calls, on its own
// arrays and in its own process.

#ifndef GPURUNNER_TOOLS_EMBED_LIBRARY_H
#define GPURUNNER_TOOLS_EMBED_LIBRARY_H

#include "Jit/DeviceStart.h"
#include "Tools/Embed/Call.h"
#include "Tools/Embed/Compilation.h"
#include "Tools/Embed/Interruption.h"

#include <atomic>

namespace gpurunner {

class Interceptor;

struct LibraryOptions {
  /// The runner's executable, and its options for compiling.
  std::string runner;
  std::vector<std::string> arguments;

  DeviceChoice device;
  /// Empty for no cache.
  std::string cacheDirectory;
  std::vector<std::string> sharedLibraries;
  std::string cudaPath;
  bool sanitize = false, syncLaunches = false;
  uint64_t scheduleSeed = 0;
  std::shared_ptr<Output> output;
};

/// Call open(), then findInCache() or else accept(), and then load(). From then
/// on it is thread-safe, and calls take turns. After a call that fails, and in
/// the child of a `fork`, the program starts anew.
class Library {
public:
  Library(Source source, LibraryOptions options);
  ~Library();

  Status open();
  bool findInCache();
  /// What the runner is to read, and what it has written. See Compilation.h.
  std::string getRequest() const;
  Status accept(std::string_view reply);
  /// Returns the notes and warnings of all these steps.
  Result<std::vector<Diagnostic>> load();

  const Source &getSource() const { return source; }
  const ChosenDevice &getDevice() const { return shared->device; }
  const std::vector<Function> &getFunctions() const { return functions; }

  /// With an `interceptor`, the call has a fresh copy of the program to itself.
  Status call(Call &call, Interruption *interruption = nullptr,
              Interceptor *interceptor = nullptr);

  /// Counts the forks between the first process and this one.
  static unsigned getGeneration();

private:
  /// What an instance needs, even if that is leaked.
  struct Shared {
    Cache cache;
    ChosenDevice device;
    Compilation compilation;
    std::shared_ptr<Output> output;
  };
  struct Instance;
  struct Discard {
    void operator()(Instance *instance) const;
  };
  using InstancePtr = std::unique_ptr<Instance, Discard>;
  /// A child of `fork` may have a lock that one of its parent's threads holds.
  struct Turns {
    std::timed_mutex mutex;
    InstancePtr instance;
    unsigned generation = getGeneration();
  };

  Result<FoundDevice> takeDriver();
  Result<InstancePtr> instantiate(Interceptor *interceptor);
  Status perform(Instance &instance, Call &call, Interruption *interruption);
  Turns &getTurns();

  Source source;
  LibraryOptions options;
  std::shared_ptr<Shared> shared;
  std::string key;
  bool isNew = false;
  SharedGpu *gpu = nullptr;
  std::vector<Function> functions;
  std::atomic<Turns *> turns = new Turns;
};

} // namespace gpurunner

#endif // GPURUNNER_TOOLS_EMBED_LIBRARY_H
