// Stretches that repeat one structure, for graphs whose names say nothing.
#pragma once

#include "analysis/groups/sequence.h"

namespace netloupe::groups {

class Repeats {
 public:
  Repeats(const Graph& graph, const Sequence& sequence);

  // The blocks of the repetition that covers most of the stretch, in order and untitled; none if
  // nothing repeats. Blocks may differ a little, and meet where the fewest edges cross.
  std::vector<Stretch> find(const Stretch& within) const;

 private:
  struct Rhythm;
  Rhythm strongest_rhythm(const Stretch& within) const;
  uint32_t best_lead(const Rhythm& rhythm, const Stretch& within) const;

  const Sequence& sequence_;
  std::vector<uint32_t> types_;  // By position.
};

}  // namespace netloupe::groups
