// Builds and searches the graph of snapshots.

#include "sanitizer/Releases.h"

#include <algorithm>

using namespace gpurunner::sanitizer;

ReleaseId Releases::add(Node node) {
  nodes.push_back(std::move(node));
  return nodes.size();
}

ReleaseId Releases::merge(ReleaseId a, ReleaseId b) {
  auto [older, newer] = std::minmax(a, b);
  if (!older || older == newer ||
      std::ranges::count(nodes[newer - 1].parents, older))
    return newer;
  return add({{older, newer}, history.now()});
}

void Releases::fence(Thread &thread, bool isForBlockOnly) {
  thread.released = add({{thread.acquired, thread.released},
                         history.now(),
                         isForBlockOnly,
                         std::make_unique<Thread>(thread)});
  thread.epoch = history.beginEpoch(thread.threadGroup);
}

void Releases::release(const Thread &thread, const char *address) {
  if (thread.released)
    releasedAt[address] = merge(releasedAt[address], thread.released);
}

void Releases::acquire(Thread &thread, const char *address) {
  if (auto found = releasedAt.find(address); found != releasedAt.end())
    thread.acquired = merge(thread.acquired, found->second);
}

bool Releases::isAcquired(Access access, const Thread &thread) {
  if (find(ownSearch, thread.acquired, access, thread.threadGroup))
    return true;
  return &history.getCommand(history.getOwner(access)) !=
             &history.getCommand(thread.threadGroup) &&
         find(publishedSearch, published, access, thread.threadGroup);
}

bool Releases::find(Search &search, ReleaseId root, Access access,
                    ThreadGroupId viewer) {
  if (!root)
    return false;
  if (search.root != root) {
    search = {root};
    search.frontier.push(root);
  }
  auto covers = [&](ReleaseId id) {
    const Node &node = nodes[id - 1];
    return (!node.isForBlockOnly || node.snapshot->threadGroup == viewer) &&
           history.happensBefore(access, *node.snapshot);
  };
  if (std::ranges::any_of(
          search.byCluster[history.getCluster(history.getOwner(access))],
          covers) ||
      std::ranges::any_of(search.byCommand,
                          [&](auto &found) { return covers(found.second); }))
    return true;

  auto &frontier = search.frontier;
  while (!frontier.empty() && nodes[frontier.top() - 1].time > access.epoch) {
    ReleaseId id = frontier.top();
    while (!frontier.empty() && frontier.top() == id)
      frontier.pop();
    const Node &node = nodes[id - 1];
    for (ReleaseId parent : node.parents)
      if (parent)
        frontier.push(parent);
    if (!node.snapshot)
      continue;
    search.byCluster[history.getCluster(node.snapshot->threadGroup)].push_back(
        id);
    if (!node.isForBlockOnly)
      search.byCommand.try_emplace(
          &history.getCommand(node.snapshot->threadGroup), id);
    if (covers(id))
      return true;
  }
  return false;
}

void Releases::forget() {
  nodes.clear();
  releasedAt.clear();
  published = ownSearch.root = publishedSearch.root = 0;
}
