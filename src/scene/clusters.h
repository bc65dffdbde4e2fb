// The layout knows nothing of groups, so each open group is laid out on its own, and is then one
// box of the cluster around it. A link that crosses frames becomes one edge per cluster: it enters
// a frame by a port above all that the frame holds, and leaves by a port below.
#pragma once

#include <cstdint>
#include <vector>

#include "layout/layout.h"
#include "scene/scene.h"

namespace netloupe::scene {

struct EdgeId {
  uint32_t cluster = kNone;
  uint32_t edge = 0;
};

// What an edge of one cluster stands for.
struct EdgeSegment {
  uint32_t link = kNone;  // kNone if it only keeps a port in its place, and isn't drawn.
  EdgeId previous;        // The edge of another cluster that it continues, if any.
  bool arrives = false;   // At the link's own target.
};

struct Cluster {
  BoxId frame = kNone;  // kNone for the whole graph.
  layout::BoxGraph graph;
  std::vector<BoxId> members;         // Per box of `graph`; kNone for a port.
  std::vector<EdgeSegment> segments;  // Per edge of `graph`.
  uint32_t entry_port = kNone;
  uint32_t exit_port = kNone;
};

// The whole graph first, and a frame before those inside it. Only ports have their sizes yet.
std::vector<Cluster> split_into_clusters(const Scene& scene);

}  // namespace netloupe::scene
