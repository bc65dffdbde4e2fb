#include "scene/walk.h"

#include <cmath>

#include "io/text.h"
#include "scene/font.h"

namespace netloupe::scene {
namespace {

constexpr size_t kLongestSpokenName = 200;

// A box's middle, with x across the flow and y along it.
Point middle(const Scene& scene, BoxId box) {
  const Point center = scene.boxes[box].rect.center();
  return scene.options.horizontal ? Point{center.y, center.x} : center;
}

bool is_stop(const Box& box) { return box.kind <= BoxKind::kGroup; }

std::vector<BoxId> neighbours(const Scene& scene, BoxId box, bool onward) {
  std::vector<BoxId> found;
  for (const Link& link : scene.links) {
    if ((onward ? link.from : link.to) == box && link.from != link.to) {
      found.push_back(onward ? link.to : link.from);
    }
  }
  return found;
}

std::vector<BoxId> abreast(const Scene& scene, BoxId box) {
  const Rect& own = scene.boxes[box].rect;
  const Rect row = scene.options.horizontal ? Rect{own.x, 0, own.width, scene.size.height}
                                            : Rect{0, own.y, scene.size.width, own.height};
  std::vector<BoxId> found;
  for (BoxId id = 0; id < scene.boxes.size(); ++id) {
    if (is_stop(scene.boxes[id]) && scene.boxes[id].rect.touches(row)) found.push_back(id);
  }
  return found;
}

// The next across the flow. Boxes in one column are taken in the file's order.
BoxId beside(const Scene& scene, BoxId box, const std::vector<BoxId>& candidates, bool next) {
  const auto precedes = [&](BoxId first, BoxId second) {
    const double gap = middle(scene, second).x - middle(scene, first).x;
    return first != second && (gap == 0 ? first < second : gap > 0) == next;
  };
  BoxId best = kNone;
  for (const BoxId candidate : candidates) {
    if (precedes(box, candidate) && (best == kNone || precedes(candidate, best))) best = candidate;
  }
  return best;
}

Walker step_along(const Scene& scene, Walker walker, bool onward) {
  if (walker.fork != kNone && walker.went_onward != onward)
    return {walker.fork, walker.box, onward};
  const Point here = middle(scene, walker.box);
  BoxId best = kNone;
  for (const BoxId candidate : neighbours(scene, walker.box, onward)) {
    if (best == kNone ||
        distance(middle(scene, candidate), here) < distance(middle(scene, best), here)) {
      best = candidate;
    }
  }
  return best == kNone ? walker : Walker{best, walker.box, onward};
}

Walker step_aside(const Scene& scene, Walker walker, bool next) {
  if (walker.fork != kNone) {
    const BoxId sibling =
        beside(scene, walker.box, neighbours(scene, walker.fork, walker.went_onward), next);
    if (sibling != kNone) return {sibling, walker.fork, walker.went_onward};
  }
  const BoxId other = beside(scene, walker.box, abreast(scene, walker.box), next);
  return other == kNone ? walker : Walker{other};
}

BoxId end_box(const Scene& scene, bool last) {
  BoxId found = kNone;
  for (BoxId id = 0; id < scene.boxes.size(); ++id) {
    if (is_stop(scene.boxes[id]) && (last || found == kNone)) found = id;
  }
  return found;
}

std::string spoken_value(const char* role, const Value& value) {
  std::string text = cat(role, " ", shown_text(value.name, kLongestSpokenName));
  if (value.shape) text += cat(", ", value.type_text(), " ", shape_text(*value.shape));
  if (value.inferred) text += " (inferred)";
  return text;
}

std::string spoken_subject(const Scene& scene, const Box& box) {
  const Graph& graph = *scene.graph;
  if (box.kind == BoxKind::kNotice) return "The layers follow in execution order";
  if (box.target().kind == TargetKind::kValue) {
    return spoken_value(box.kind == BoxKind::kOutput ? "Output" : "Input", graph.values[box.id]);
  }
  if (box.kind != BoxKind::kNode) {
    const Group& group = scene.groups->groups[box.id];
    return cat("Group ", group.title, " of ", count_text(group.node_count), " nodes");
  }
  const Node& node = graph.nodes[box.id];
  std::string text(trim(cat(node.title(), " ", shown_text(node.name, kLongestSpokenName))));
  if (!node.device.empty()) text += cat(", on ", node.device);
  if (!node.subgraphs.empty()) text += ", has a subgraph";
  return text;
}

}  // namespace

Walker walk(const Scene& scene, Walker walker, Step step) {
  if (step >= Step::kFirst || walker.box == kNone) return {end_box(scene, step == Step::kLast)};
  if (step <= Step::kBack) return step_along(scene, walker, step == Step::kOnward);
  return step_aside(scene, walker, step == Step::kNext);
}

BoxId first_stop_in(const Scene& scene, const Rect& view) {
  for (BoxId id = 0; id < scene.boxes.size(); ++id) {
    if (is_stop(scene.boxes[id]) && view.contains(scene.boxes[id].rect.center())) return id;
  }
  return end_box(scene, false);
}

std::string tip_text(const Scene& scene, Target target) {
  switch (target.kind) {
    case TargetKind::kNode:
      return shown_text(scene.graph->nodes[target.id].name, kLongestSpokenName);
    case TargetKind::kValue:
      return std::string(trim(spoken_value("", scene.graph->values[target.id])));
    case TargetKind::kGroup: return scene.groups->groups[target.id].path;
    case TargetKind::kNothing: break;
  }
  return {};
}

std::string spoken_text(const Scene& scene, BoxId box) {
  std::string subject = printable(spoken_subject(scene, scene.boxes[box]));
  if (scene.graph->order_only || !is_stop(scene.boxes[box])) return subject;
  const size_t arriving = neighbours(scene, box, false).size();
  return cat(subject, ", ", arriving, arriving == 1 ? " edge in, " : " edges in, ",
             neighbours(scene, box, true).size(), " out");
}

}  // namespace netloupe::scene
