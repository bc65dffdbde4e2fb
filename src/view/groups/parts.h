// Cuts a run of the sequence into the groups directly within it.
#pragma once

#include "view/groups/repeats.h"
#include "view/groups/scopes.h"

namespace netloupe::view {

inline constexpr uint32_t kDeepestGroup = 16;
// A run of loose steps reads well enough up to this size.
inline constexpr uint32_t kComfortableRun = 24;
// Beyond this many siblings, they are bundled.
inline constexpr size_t kMostSiblings = 128;

struct Partition {
  Runs runs;                      // In order. Steps between them stay loose.
  std::vector<bool> is_leftover;  // Per run: it is neither a scope nor a repeated block.
};

class Partitioner {
 public:
  Partitioner(const Graph& graph, const Sequence& sequence)
      : graph_(graph), sequence_(sequence), scopes_(graph, sequence), repeats_(graph, sequence) {}

  // `prefix` is the scope around the run.
  Partition partition(const Run& whole, std::string_view prefix, bool is_top) const;

 private:
  Runs telling_scopes(const Run& whole, std::string_view prefix, uint32_t depth) const;
  bool same_labels(uint32_t first, uint32_t second, uint32_t count) const;
  void close_gaps(Runs& scopes, const Run& whole) const;
  void append_blocks(const Run& loose, uint32_t depth, Runs& parts) const;
  Runs scopes_and_blocks(const Run& whole, std::string_view prefix, bool is_top) const;
  void append_leftovers(Run loose, Runs& parts) const;

  const Graph& graph_;
  const Sequence& sequence_;
  Scopes scopes_;
  Repeats repeats_;
};

}  // namespace netloupe::view
