// Release-acquire edges from fences and atomics. A fence snapshots its thread's
// clock, a later atomic write releases the snapshot at its address, and an
// atomic read acquires every snapshot released there.

#ifndef GPURUNNER_SANITIZER_RELEASES_H
#define GPURUNNER_SANITIZER_RELEASES_H

#include "sanitizer/History.h"

#include <queue>
#include <unordered_map>

namespace gpurunner::sanitizer {

/// The snapshots form a DAG, so a join adds one node instead of merging vector
/// clocks. The DAG is searched only for accesses that History does not order.
class Releases {
public:
  explicit Releases(History &history) : history(history) {}

  void fence(Thread &thread, bool isForBlockOnly);
  void release(const Thread &thread, const char *address);
  void acquire(Thread &thread, const char *address);
  ReleaseId merge(ReleaseId a, ReleaseId b);

  /// Makes a finished block's acquisitions visible to all other commands.
  /// This can hide races: only its successors should see them, but their clocks
  /// were fixed at issue.
  void publish(ReleaseId acquired) { published = merge(published, acquired); }

  /// Whether `access` happens before the thread's next access.
  bool happensBefore(Access access, const Thread &thread) {
    return history.happensBefore(access, thread) || isAcquired(access, thread);
  }

  /// Must accompany History::forget().
  void forget();

private:
  struct Node {
    ReleaseId parents[2];
    /// Every access that this node covers has a lower epoch.
    Epoch time;
    bool isForBlockOnly;
    /// Null if the node only joins its parents.
    std::unique_ptr<Thread> snapshot;
  };

  /// A resumable traversal of a node's ancestors, newest first.
  struct Search {
    ReleaseId root = 0;
    std::priority_queue<ReleaseId> frontier;
    std::unordered_map<ThreadGroupId, std::vector<ReleaseId>> byCluster;
    /// Any snapshot in a launch covers the work before the launch.
    std::unordered_map<const Command *, ReleaseId> byCommand;
  };

  ReleaseId add(Node node);
  bool isAcquired(Access access, const Thread &thread);
  bool find(Search &search, ReleaseId root, Access access,
            ThreadGroupId viewer);

  History &history;
  std::vector<Node> nodes;
  std::unordered_map<const char *, ReleaseId> releasedAt;
  ReleaseId published = 0;
  Search ownSearch, publishedSearch;
};

} // namespace gpurunner::sanitizer

#endif // GPURUNNER_SANITIZER_RELEASES_H
