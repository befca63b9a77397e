// The order that atomics give together with fences. A fence takes a snapshot of
// its thread, the thread's atomic writes leave that at their address, and an
// atomic read takes along all that was left there.

#ifndef GPURUNNER_SANITIZER_RELEASES_H
#define GPURUNNER_SANITIZER_RELEASES_H

#include "sanitizer/History.h"

#include <queue>
#include <unordered_map>

namespace gpurunner::sanitizer {

/// The snapshots form a graph, so that handing on any number of them costs one
/// node. It is searched only for the accesses that nothing else orders.
class Releases {
public:
  explicit Releases(History &history) : history(history) {}

  void fence(Thread &thread, bool isForBlockOnly);
  void release(const Thread &thread, const char *address);
  void acquire(Thread &thread, const char *address);
  ReleaseId merge(ReleaseId a, ReleaseId b);

  /// What a block has acquired counts for all other work from then on. It
  /// should for only the work that follows it, but that has been issued.
  void publish(ReleaseId acquired) { published = merge(published, acquired); }

  /// Whether `access` comes before what `thread` does next.
  bool happensBefore(Access access, const Thread &thread) {
    return history.happensBefore(access, thread) || isAcquired(access, thread);
  }

  /// Along with the history.
  void forget();

private:
  struct Node {
    ReleaseId parents[2];
    /// All that it covers is older.
    Epoch time;
    bool isForBlockOnly;
    /// Null if the node only joins its parents.
    std::unique_ptr<Thread> snapshot;
  };

  /// Goes back from a node, the newest first, and no further than it must.
  struct Search {
    ReleaseId root = 0;
    std::priority_queue<ReleaseId> frontier;
    std::unordered_map<ActorId, std::vector<ReleaseId>> byActor;
    /// Any snapshot in a launch covers the work before the launch.
    std::unordered_map<const Work *, ReleaseId> byWork;
  };

  ReleaseId add(Node node);
  bool isAcquired(Access access, const Thread &thread);
  bool find(Search &search, ReleaseId root, Access access, ActorId viewer);

  History &history;
  std::vector<Node> nodes;
  std::unordered_map<const char *, ReleaseId> left;
  ReleaseId published = 0;
  Search ownSearch, publishedSearch;
};

} // namespace gpurunner::sanitizer

#endif // GPURUNNER_SANITIZER_RELEASES_H
