#include "scene/clusters.h"

#include <utility>

namespace netloupe::scene {
namespace {

constexpr double kPortWidthPerEdge = 14;

uint32_t add_member(Cluster& cluster, BoxId box) {
  cluster.members.push_back(box);
  cluster.graph.boxes.emplace_back();
  return static_cast<uint32_t>(cluster.members.size() - 1);
}

uint32_t port(Cluster& cluster, uint32_t& known) {
  if (known == kNone) known = add_member(cluster, kNone);
  return known;
}

void add_edge(Cluster& cluster, const layout::Edge& edge, const EdgeSegment& segment) {
  cluster.graph.edges.push_back(edge);
  cluster.segments.push_back(segment);
}

// Ties sources to the entry port and sinks to the exit port, so that nothing lies beyond a port.
void pin_ports(Cluster& cluster) {
  if (cluster.frame == kNone) return;
  std::vector<uint32_t> arriving(cluster.members.size());
  std::vector<uint32_t> leaving(cluster.members.size());
  for (const layout::Edge& edge : cluster.graph.edges) {
    ++leaving[edge.from];
    ++arriving[edge.to];
  }
  for (uint32_t member = 0; member < cluster.members.size(); ++member) {
    if (cluster.members[member] == kNone) continue;
    if (arriving[member] == 0 && cluster.entry_port != kNone) {
      add_edge(cluster, {cluster.entry_port, member, kNone - 1}, {});
    }
    if (leaving[member] == 0 && cluster.exit_port != kNone) {
      add_edge(cluster, {member, cluster.exit_port}, {});
    }
  }
}

class Splitter {
 public:
  explicit Splitter(const Scene& scene)
      : scene_(scene), memberships_(scene.boxes.size()), clusters_(1) {
    for (BoxId id = 0; id < scene.boxes.size(); ++id) add_box(id);
  }

  std::vector<Cluster> split() && {
    if (clusters_.size() == 1) {
      clusters_[0].graph.edges.reserve(scene_.links.size());
      clusters_[0].segments.reserve(scene_.links.size());
    }
    for (uint32_t link = 0; link < scene_.links.size(); ++link) route(link);
    for (Cluster& cluster : clusters_) pin_ports(cluster);
    return std::move(clusters_);
  }

 private:
  // A trunk is a run of links with one source and one value, which share a trunk. It is named by
  // its first link.
  struct Membership {
    uint32_t cluster = 0;
    uint32_t member = 0;
    uint32_t inner_cluster = 0;   // Of a frame.
    uint32_t entered_by = kNone;  // The last trunk that reached this box, and its edge.
    EdgeId entry;
    uint32_t left_by = kNone;  // The last trunk that left this frame, and its edge to the port.
    EdgeId exit;
  };

  void add_box(BoxId id) {
    const Box& box = scene_.boxes[id];
    if (box.kind == BoxKind::kTab) return;
    Membership& own = memberships_[id];
    own.cluster = box.frame == kNone ? 0 : memberships_[box.frame].inner_cluster;
    own.member = add_member(clusters_[own.cluster], id);
    if (box.kind != BoxKind::kFrame) return;
    own.inner_cluster = static_cast<uint32_t>(clusters_.size());
    clusters_.push_back({.frame = id});
  }

  EdgeId connect(uint32_t cluster, uint32_t from, uint32_t to, const EdgeSegment& segment) {
    add_edge(clusters_[cluster], {from, to, trunk_}, segment);
    return {cluster, static_cast<uint32_t>(clusters_[cluster].segments.size() - 1)};
  }

  // Leads the trunk out of a frame, from the box in it that is or holds its source.
  void leave(BoxId box, uint32_t link) {
    Membership& frame = memberships_[scene_.boxes[box].frame];
    if (frame.left_by == trunk_) return;
    Cluster& cluster = clusters_[frame.inner_cluster];
    const uint32_t exit = port(cluster, cluster.exit_port);
    cluster.graph.boxes[exit].width += kPortWidthPerEdge;
    frame.left_by = trunk_;
    frame.exit = connect(frame.inner_cluster, memberships_[box].member, exit,
                         {link, memberships_[box].exit});
  }

  // Leads the trunk from the port of a frame that it has entered to a box in it.
  void descend(BoxId box, uint32_t link) {
    Membership& own = memberships_[box];
    Cluster& cluster = clusters_[own.cluster];
    const EdgeSegment segment{link, memberships_[cluster.frame].entry,
                              box == scene_.links[link].to};
    enter(box, connect(own.cluster, port(cluster, cluster.entry_port), own.member, segment));
  }

  void enter(BoxId box, EdgeId edge) {
    memberships_[box].entered_by = trunk_;
    memberships_[box].entry = edge;
    if (scene_.boxes[box].kind != BoxKind::kFrame) return;
    Cluster& inner = clusters_[memberships_[box].inner_cluster];
    const uint32_t entry = port(inner, inner.entry_port);
    inner.graph.boxes[entry].width += kPortWidthPerEdge;
  }

  void route(uint32_t id) {
    const Link& link = scene_.links[id];
    const Link& first = scene_.links[trunk_];
    if (link.from != first.from || link.value != first.value) trunk_ = id;

    // Climbs to the cluster that holds both ends. A cluster comes after those around it, so the
    // later of two can't hold the other.
    BoxId from = link.from;
    BoxId to = link.to;
    below_.clear();
    while (memberships_[from].cluster != memberships_[to].cluster) {
      if (memberships_[from].cluster > memberships_[to].cluster) {
        leave(from, id);
        from = scene_.boxes[from].frame;
      } else {
        below_.push_back(to);
        to = scene_.boxes[to].frame;
      }
    }

    if (memberships_[to].entered_by != trunk_) {
      const EdgeSegment segment{id, memberships_[from].exit, to == link.to};
      enter(to, connect(memberships_[to].cluster, memberships_[from].member,
                        memberships_[to].member, segment));
    }
    for (; !below_.empty(); below_.pop_back()) {
      if (memberships_[below_.back()].entered_by != trunk_) descend(below_.back(), id);
    }
  }

  const Scene& scene_;
  std::vector<Membership> memberships_;
  std::vector<Cluster> clusters_;
  uint32_t trunk_ = 0;
  std::vector<BoxId> below_;
};

}  // namespace

std::vector<Cluster> split_into_clusters(const Scene& scene) { return Splitter(scene).split(); }

}  // namespace netloupe::scene
