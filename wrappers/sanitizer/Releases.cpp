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
  thread.epoch = history.beginEpoch(thread.actor);
}

void Releases::release(const Thread &thread, const char *address) {
  if (thread.released)
    left[address] = merge(left[address], thread.released);
}

void Releases::acquire(Thread &thread, const char *address) {
  if (auto found = left.find(address); found != left.end())
    thread.acquired = merge(thread.acquired, found->second);
}

bool Releases::isAcquired(Access access, const Thread &thread) {
  if (find(ownSearch, thread.acquired, access, thread.actor))
    return true;
  return &history.getWork(history.getOwner(access)) !=
             &history.getWork(thread.actor) &&
         find(publishedSearch, published, access, thread.actor);
}

bool Releases::find(Search &search, ReleaseId root, Access access,
                    ActorId viewer) {
  if (!root)
    return false;
  if (search.root != root) {
    search = {root};
    search.frontier.push(root);
  }
  auto covers = [&](ReleaseId id) {
    const Node &node = nodes[id - 1];
    return (!node.isForBlockOnly || node.snapshot->actor == viewer) &&
           history.happensBefore(access, *node.snapshot);
  };
  if (std::ranges::any_of(search.byActor[history.getOwner(access)], covers) ||
      std::ranges::any_of(search.byWork,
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
    search.byActor[node.snapshot->actor].push_back(id);
    if (!node.isForBlockOnly)
      search.byWork.try_emplace(&history.getWork(node.snapshot->actor), id);
    if (covers(id))
      return true;
  }
  return false;
}

void Releases::forget() {
  nodes.clear();
  left.clear();
  published = ownSearch.root = publishedSearch.root = 0;
}
