// Draws the lines, and puts down the boxes and labels.
// Guarantees: a trunk is cut into pieces exactly where it branches, so nothing is drawn twice.
// Lines are vertical within a layer and turn only between Band::turn_start and Band::turn_end.
// Cost: linear; a link adds at most five curves.
#include <algorithm>
#include <cmath>

#include "layout/phases.h"

namespace netloupe::layout {
namespace {

// More curves than this from or to one place would merge into a wedge, so they share a bus.
constexpr uint32_t kWidestFan = 24;
constexpr double kBusCorner = 12;

// Writes one piece at a time into a drawing.
class Pen {
 public:
  explicit Pen(Drawing& drawing) : drawing_(drawing), points_(drawing.points) {}

  Point position() const { return points_.back(); }

  void start(Point point, uint32_t parent) {
    first_point_ = count(points_);
    parent_ = parent;
    going_down_ = false;
    points_.push_back(point);
  }

  void curve(Point first_control, Point second_control, Point end) {
    points_.push_back(first_control);
    points_.push_back(second_control);
    points_.push_back(end);
    going_down_ = false;
  }

  void down_to(double y) {
    if (y <= position().y) return;
    if (going_down_) points_.resize(points_.size() - 3);
    const Point from = position();
    const Point middle{from.x, (from.y + y) / 2};
    curve(middle, middle, {from.x, y});
    going_down_ = true;
  }

  void turn_to(Point end) {
    const Point from = position();
    const double middle = (from.y + end.y) / 2;
    if (from.x == end.x) {
      down_to(end.y);
    } else {
      curve({from.x, middle}, {end.x, middle}, end);
    }
  }

  // Runs sideways at `depth`, from 0 to 1, of the way down.
  void turn_along_bus(Point end, double depth) {
    const Point from = position();
    if (std::abs(end.x - from.x) < 2 * kBusCorner) {
      turn_to(end);
      return;
    }
    const double y = from.y + (depth * (end.y - from.y));
    const double corner = end.x > from.x ? kBusCorner : -kBusCorner;
    const Point halfway{(from.x + end.x) / 2, y};
    curve({from.x, y}, {from.x, y}, {from.x + corner, y});
    curve(halfway, halfway, {end.x - corner, y});
    curve({end.x, y}, {end.x, y}, end);
  }

  // Ends the piece at a fork, and returns the piece that the branches start from.
  uint32_t fork(uint32_t edge) {
    if (count(points_) - first_point_ > 1) return finish(edge, false);
    points_.pop_back();
    return parent_;
  }

  void arrive(uint32_t edge, bool reversed) {
    if (reversed) std::reverse(points_.begin() + first_point_, points_.end());
    drawing_.last_piece[edge] = finish(edge, true);
  }

 private:
  uint32_t finish(uint32_t edge, bool arrives) {
    drawing_.pieces.push_back(
        {first_point_, count(points_) - first_point_, parent_, edge, arrives});
    return count(drawing_.pieces) - 1;
  }

  Drawing& drawing_;
  std::vector<Point>& points_;
  uint32_t first_point_ = 0;
  uint32_t parent_ = kNone;
  bool going_down_ = false;  // Whether the last curve is a vertical line, which can be extended.
};

class Router {
 public:
  Router(const BoxGraph& graph, const Dag& dag, const Grid& grid, const Placement& placement,
         const Ports& ports, const Spacing& spacing)
      : graph_(graph),
        dag_(dag),
        grid_(grid),
        placement_(placement),
        ports_(ports),
        spacing_(spacing) {}

  Drawing route() {
    drawing_.size = placement_.size;
    drawing_.last_piece.resize(graph_.edges.size());
    drawing_.boxes.reserve(graph_.boxes.size());
    // Growing a vector takes three times its memory, so these get what they usually need at most.
    drawing_.pieces.reserve(2 * grid_.links.size());
    drawing_.points.reserve(12 * grid_.links.size());
    drawing_.labels.reserve(dag_.trunks.size());
    for (uint32_t box = 0; box < count(graph_.boxes); ++box) {
      drawing_.boxes.push_back({placement_.x[box] - (graph_.boxes[box].width / 2), top_of(box)});
      draw_loops(box);
    }
    for (const Link& link : grid_.links) {
      ++links_from_[link.upper];
      ++links_to_[link.lower];
    }
    for (uint32_t first = 0; first < count(grid_.links);) {
      uint32_t end = first + 1;
      while (end < count(grid_.links) && grid_.links[end].trunk == grid_.links[first].trunk) ++end;
      draw_trunk(first, end);
      first = end;
    }
    return std::move(drawing_);
  }

 private:
  bool is_box(uint32_t item) const { return item < count(graph_.boxes); }
  double middle_of(uint32_t node) const { return placement_.bands[grid_.items[node].top].middle; }
  double top_of(uint32_t box) const { return middle_of(box) - (graph_.boxes[box].height / 2); }
  double bottom_of(uint32_t box) const { return middle_of(box) + (graph_.boxes[box].height / 2); }

  void draw_trunk(uint32_t first_link, uint32_t end_link) {
    const uint32_t index = grid_.links[first_link].trunk;
    const Trunk& trunk = dag_.trunks[index];
    // At a waypoint the pen is still down from the trunk before.
    if (is_box(trunk.from)) pen_.start({ports_.exit_of_trunk[index], bottom_of(trunk.from)}, kNone);
    if (trunk.label_edge != kNone) add_label(trunk);
    pen_.down_to(placement_.bands[grid_.links[first_link].gap].turn_start);

    if (end_of_branch(first_link) == end_link) {
      draw_branch(first_link, end_link);
      return;
    }
    const Point fork = pen_.position();
    const uint32_t stem = pen_.fork(grid_.links[end_link - 1].edge);
    for (uint32_t first = first_link; first < end_link;) {
      const uint32_t end = end_of_branch(first);
      pen_.start(fork, stem);
      draw_branch(first, end);
      first = end;
    }
  }

  // A branch is a link from the trunk's source, and then any from the segment that it enters.
  uint32_t end_of_branch(uint32_t first_link) const {
    uint32_t end = first_link + 1;
    while (end < count(grid_.links) && grid_.links[end].upper >= grid_.node_count) ++end;
    return end;
  }

  void draw_branch(uint32_t first_link, uint32_t end_link) {
    draw_link(first_link);
    for (uint32_t link = first_link + 1; link < end_link; ++link) {
      pen_.down_to(placement_.bands[grid_.links[link].gap].turn_start);
      if (link + 1 == end_link) {
        draw_link(link);
        return;
      }
      const Point fork = pen_.position();
      const uint32_t stem = pen_.fork(grid_.links[end_link - 1].edge);
      pen_.start(fork, stem);
      draw_link(link);
      pen_.start(fork, stem);
    }
  }

  // Leaves the pen down unless an edge ends here.
  void draw_link(uint32_t index) {
    const Link& link = grid_.links[index];
    const Point end{ports_.entry_of_link[index], placement_.bands[link.gap].turn_end};
    // Neighbouring buses lie at different depths.
    if (is_box(link.upper) && links_from_[link.upper] > kWidestFan) {
      pen_.turn_along_bus(end, 0.2 + (0.15 * (link.trunk % 3)));
    } else if (links_to_[link.lower] > kWidestFan) {
      pen_.turn_along_bus(end, 0.65 + (0.1 * (link.lower % 3)));
    } else {
      pen_.turn_to(end);
    }
    if (link.edge == kNone) return;
    pen_.down_to(top_of(link.lower));
    pen_.arrive(link.edge, dag_.trunks[link.trunk].reversed);
  }

  void add_label(const Trunk& trunk) {
    const double height = graph_.edges[trunk.label_edge].label.height;
    const double turn_start = placement_.bands[grid_.items[trunk.from].top].turn_start;
    drawing_.labels.push_back(
        {trunk.label_edge, {pen_.position().x + spacing_.label_gap, turn_start - height}});
  }

  // Loops nest on the right of the box, and their labels follow in a row.
  void draw_loops(uint32_t box) {
    const std::span<const uint32_t> loops = dag_.loops[box];
    const double side = placement_.x[box] + (graph_.boxes[box].width / 2);
    const double middle = middle_of(box);
    double label_x = side + loop_reach(count(loops), spacing_);
    for (uint32_t nth = 1; nth <= count(loops); ++nth) {
      const uint32_t edge = loops[nth - 1];
      const double far = side + loop_reach(nth, spacing_);
      const double half = graph_.boxes[box].height / 2 * nth / (count(loops) + 1);
      pen_.start({side, middle + half}, kNone);
      pen_.curve({far, middle + half}, {far, middle - half}, {side, middle - half});
      pen_.arrive(edge, false);
      if (!dag_.labelled_loops[edge]) continue;
      const Size& label = graph_.edges[edge].label;
      drawing_.labels.push_back(
          {edge, {label_x + spacing_.label_gap, middle - (label.height / 2)}});
      label_x += spacing_.label_gap + label.width;
    }
  }

  const BoxGraph& graph_;
  const Dag& dag_;
  const Grid& grid_;
  const Placement& placement_;
  const Ports& ports_;
  const Spacing& spacing_;
  Indexes links_from_ = Indexes(grid_.items.size());
  Indexes links_to_ = Indexes(grid_.items.size());
  Drawing drawing_;
  Pen pen_{drawing_};
};

}  // namespace

Drawing route_edges(const BoxGraph& graph, const Dag& dag, const Grid& grid,
                    const Placement& placement, const Ports& ports, const Spacing& spacing) {
  return Router(graph, dag, grid, placement, ports, spacing).route();
}

}  // namespace netloupe::layout
