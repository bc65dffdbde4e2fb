#include "scene/focus.h"

namespace netloupe::scene {
namespace {

using api::FocusStep;

// A box's middle, with x across the flow and y along it.
Point middle(const Scene& scene, BoxId box) {
  const Point center = scene.rects[box].center();
  return scene.is_horizontal() ? Point{center.y, center.x} : center;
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
  const Rect& own = scene.rects[box];
  const Rect row = scene.is_horizontal() ? Rect{own.x, 0, own.width, scene.size.height}
                                         : Rect{0, own.y, scene.size.width, own.height};
  std::vector<BoxId> found;
  for (const BoxId id : scene.boxes_in(row)) {
    if (is_stop(scene.boxes[id])) found.push_back(id);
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

Focus step_along(const Scene& scene, Focus focus, bool onward) {
  if (focus.fork != kNone && focus.went_onward != onward) return {focus.fork, focus.box, onward};
  const Point here = middle(scene, focus.box);
  BoxId best = kNone;
  for (const BoxId candidate : neighbours(scene, focus.box, onward)) {
    if (best == kNone ||
        distance(middle(scene, candidate), here) < distance(middle(scene, best), here)) {
      best = candidate;
    }
  }
  return best == kNone ? focus : Focus{best, focus.box, onward};
}

Focus step_aside(const Scene& scene, Focus focus, bool next) {
  if (focus.fork != kNone) {
    const BoxId sibling =
        beside(scene, focus.box, neighbours(scene, focus.fork, focus.went_onward), next);
    if (sibling != kNone) return {sibling, focus.fork, focus.went_onward};
  }
  const BoxId other = beside(scene, focus.box, abreast(scene, focus.box), next);
  return other == kNone ? focus : Focus{other};
}

BoxId end_box(const Scene& scene, bool last) {
  BoxId found = kNone;
  for (BoxId id = 0; id < scene.boxes.size(); ++id) {
    if (is_stop(scene.boxes[id]) && (last || found == kNone)) found = id;
  }
  return found;
}

}  // namespace

Focus moved_focus(const Scene& scene, Focus focus, FocusStep step) {
  if (step >= FocusStep::kFirst || focus.box == kNone)
    return {end_box(scene, step == FocusStep::kLast)};
  if (step <= FocusStep::kBack) return step_along(scene, focus, step == FocusStep::kOnward);
  return step_aside(scene, focus, step == FocusStep::kNext);
}

BoxId first_stop_in(const Scene& scene, const Rect& view) {
  for (const BoxId id : scene.boxes_in(view)) {
    if (is_stop(scene.boxes[id]) && view.contains(scene.rects[id].center())) return id;
  }
  return end_box(scene, false);
}

}  // namespace netloupe::scene
