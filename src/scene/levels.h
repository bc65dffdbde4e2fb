// The layout knows nothing of groups, so each open group is laid out on its own, and is then one
// box of the level around it. A link that crosses frames becomes one edge per level: it enters a
// frame by a gate above all that the frame holds, and leaves by a gate below.
#pragma once

#include <cstdint>
#include <vector>

#include "layout/layout.h"
#include "scene/scene.h"

namespace netloupe::scene {

struct EdgeId {
  uint32_t level = kNone;
  uint32_t edge = 0;
};

// What an edge of one level stands for.
struct Passage {
  uint32_t link = kNone;  // kNone if it only keeps a gate in its place, and isn't drawn.
  EdgeId feeder;          // The edge of another level that it continues, if any.
  bool arrives = false;   // At the link's own target.
};

struct Level {
  BoxId frame = kNone;  // kNone for the whole graph.
  layout::BoxGraph graph;
  std::vector<BoxId> members;     // Per box of `graph`; kNone for a gate.
  std::vector<Passage> passages;  // Per edge of `graph`.
  uint32_t entry_gate = kNone;
  uint32_t exit_gate = kNone;
};

// The whole graph first, and a frame before those inside it. Only gates have their sizes yet.
std::vector<Level> split_into_levels(const Scene& scene);

}  // namespace netloupe::scene
