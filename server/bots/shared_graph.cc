#include "kakomi/bots/shared_graph.h"

#include <list>
#include <mutex>

#include "kakomi/bots/brain.h"

namespace kakomi {
namespace {

struct GraphEntry {
  std::weak_ptr<const Arena> arena;
  std::once_flag built;
  std::unique_ptr<NavGraph> graph;
};

GraphEntry& GraphEntryOf(const std::shared_ptr<const Arena>& arena) {
  static std::mutex mutex;
  static std::list<GraphEntry> entries;
  const std::lock_guard lock(mutex);
  entries.remove_if([](const GraphEntry& entry) { return entry.arena.expired(); });
  for (GraphEntry& entry : entries) {
    if (entry.arena.lock() == arena) return entry;
  }
  entries.emplace_back().arena = arena;
  return entries.back();
}

}  // namespace

const NavGraph& SharedGraphOf(const std::shared_ptr<const Arena>& arena) {
  // Built outside the list's lock, so that a large map holds up no match on another.
  GraphEntry& entry = GraphEntryOf(arena);
  std::call_once(entry.built, [&] { entry.graph = std::make_unique<NavGraph>(*arena); });
  return *entry.graph;
}

void PrepareBots(const std::shared_ptr<const Arena>& arena) { SharedGraphOf(arena); }

}  // namespace kakomi
