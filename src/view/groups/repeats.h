// Runs that repeat one structure, for graphs whose names say nothing.
#pragma once

#include "view/groups/sequence.h"

namespace netloupe::view {

class Repeats {
 public:
  Repeats(const Graph& graph, const Sequence& sequence);

  // The blocks of the repetition that covers most of the run, in order; none if
  // nothing repeats. Blocks may differ a little, and meet where their names change, or else
  // where the fewest edges cross.
  std::vector<Run> find(const Run& within) const;

 private:
  struct Recurrence;
  Recurrence widest_recurrence(const Run& within) const;
  uint32_t best_lead(const Recurrence& recurrence, const Run& within) const;

  uint32_t matching_length(const Run& model, const Run& room, bool backwards) const;
  void mend_ends(Runs& blocks, const Run& within) const;
  std::vector<bool> splits_scope(const Run& run) const;

  const Graph& graph_;
  const Sequence& sequence_;
  std::vector<uint32_t> types_;  // By position.
};

}  // namespace netloupe::view
