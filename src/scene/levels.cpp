#include "scene/levels.h"

#include <utility>

namespace netloupe::scene {
namespace {

constexpr double kGateWidthPerEdge = 14;

uint32_t add_member(Level& level, BoxId box) {
  level.members.push_back(box);
  level.graph.boxes.emplace_back();
  return static_cast<uint32_t>(level.members.size() - 1);
}

uint32_t gate(Level& level, uint32_t& known) {
  if (known == kNone) known = add_member(level, kNone);
  return known;
}

void add_edge(Level& level, const layout::Edge& edge, const Passage& passage) {
  level.graph.edges.push_back(edge);
  level.passages.push_back(passage);
}

// Ties sources to the entry gate and sinks to the exit gate, so that nothing lies beyond a gate.
void pin_gates(Level& level) {
  if (level.frame == kNone) return;
  std::vector<uint32_t> arriving(level.members.size());
  std::vector<uint32_t> leaving(level.members.size());
  for (const layout::Edge& edge : level.graph.edges) {
    ++leaving[edge.from];
    ++arriving[edge.to];
  }
  for (uint32_t member = 0; member < level.members.size(); ++member) {
    if (level.members[member] == kNone) continue;
    if (arriving[member] == 0 && level.entry_gate != kNone) {
      add_edge(level, {level.entry_gate, member, kNone - 1}, {});
    }
    if (leaving[member] == 0 && level.exit_gate != kNone) {
      add_edge(level, {member, level.exit_gate}, {});
    }
  }
}

class Splitter {
 public:
  explicit Splitter(const Scene& scene) : scene_(scene), seats_(scene.boxes.size()), levels_(1) {
    for (BoxId id = 0; id < scene.boxes.size(); ++id) seat(id);
  }

  std::vector<Level> split() && {
    for (uint32_t link = 0; link < scene_.links.size(); ++link) route(link);
    for (Level& level : levels_) pin_gates(level);
    return std::move(levels_);
  }

 private:
  // A signal is a run of links with one source and one value, which share a trunk. It is named by
  // its first link.
  struct Seat {
    uint32_t level = 0;
    uint32_t member = 0;
    uint32_t inner_level = 0;     // Of a frame.
    uint32_t entered_by = kNone;  // The last signal that reached this box, and its edge.
    EdgeId entry;
    uint32_t left_by = kNone;  // The last signal that left this frame, and its edge to the gate.
    EdgeId exit;
  };

  void seat(BoxId id) {
    const Box& box = scene_.boxes[id];
    if (box.kind == BoxKind::kTab) return;
    Seat& seat = seats_[id];
    seat.level = box.frame == kNone ? 0 : seats_[box.frame].inner_level;
    seat.member = add_member(levels_[seat.level], id);
    if (box.kind != BoxKind::kFrame) return;
    seat.inner_level = static_cast<uint32_t>(levels_.size());
    levels_.push_back({.frame = id});
  }

  EdgeId connect(uint32_t level, uint32_t from, uint32_t to, const Passage& passage) {
    add_edge(levels_[level], {from, to, signal_}, passage);
    return {level, static_cast<uint32_t>(levels_[level].passages.size() - 1)};
  }

  // Leads the signal out of a frame, from the box in it that is or holds its source.
  void leave(BoxId box, uint32_t link) {
    Seat& frame = seats_[scene_.boxes[box].frame];
    if (frame.left_by == signal_) return;
    Level& level = levels_[frame.inner_level];
    const uint32_t exit = gate(level, level.exit_gate);
    level.graph.boxes[exit].width += kGateWidthPerEdge;
    frame.left_by = signal_;
    frame.exit = connect(frame.inner_level, seats_[box].member, exit, {link, seats_[box].exit});
  }

  // Leads the signal from the gate of a frame that it has entered to a box in it.
  void descend(BoxId box, uint32_t link) {
    Seat& seat = seats_[box];
    Level& level = levels_[seat.level];
    const Passage passage{link, seats_[level.frame].entry, box == scene_.links[link].to};
    enter(box, connect(seat.level, gate(level, level.entry_gate), seat.member, passage));
  }

  void enter(BoxId box, EdgeId edge) {
    seats_[box].entered_by = signal_;
    seats_[box].entry = edge;
    if (scene_.boxes[box].kind != BoxKind::kFrame) return;
    Level& inner = levels_[seats_[box].inner_level];
    const uint32_t entry = gate(inner, inner.entry_gate);
    inner.graph.boxes[entry].width += kGateWidthPerEdge;
  }

  void route(uint32_t id) {
    const Link& link = scene_.links[id];
    const Link& first = scene_.links[signal_];
    if (link.from != first.from || link.value != first.value) signal_ = id;

    // Climbs to the level that holds both ends. A level comes after those around it, so the later
    // of two can't hold the other.
    BoxId from = link.from;
    BoxId to = link.to;
    below_.clear();
    while (seats_[from].level != seats_[to].level) {
      if (seats_[from].level > seats_[to].level) {
        leave(from, id);
        from = scene_.boxes[from].frame;
      } else {
        below_.push_back(to);
        to = scene_.boxes[to].frame;
      }
    }

    if (seats_[to].entered_by != signal_) {
      const Passage passage{id, seats_[from].exit, to == link.to};
      enter(to, connect(seats_[to].level, seats_[from].member, seats_[to].member, passage));
    }
    for (; !below_.empty(); below_.pop_back()) {
      if (seats_[below_.back()].entered_by != signal_) descend(below_.back(), id);
    }
  }

  const Scene& scene_;
  std::vector<Seat> seats_;
  std::vector<Level> levels_;
  uint32_t signal_ = 0;
  std::vector<BoxId> below_;
};

}  // namespace

std::vector<Level> split_into_levels(const Scene& scene) { return Splitter(scene).split(); }

}  // namespace netloupe::scene
