// Where things are in a scene, and what is at a place.
#pragma once

#include <string>

#include "scene/scene.h"

namespace netloupe::scene {

struct Camera {
  Point center;
  double scale = 1;
};

// The whole scene if it is readable on a screen of that size, else its inputs.
Camera opening_camera(const Scene& scene, Size screen);

// The box that shows or hides a target; for an edge, its source. kNone if there is none.
BoxId box_of(const Scene& scene, Target target);

// The point of a box that stays put when it grows: the middle of the side where edges come in.
Point foothold(const Scene& scene, BoxId box);

// What to hold in place across a new layout: the selection if it is in view, else the box nearest
// to the middle of the view.
Target anchor_in(const Scene& scene, const Rect& view, Target selection);

struct Hit {
  Target target;
  GraphId subgraph = kNone;  // If it is one of a node's subgraph rows.
  GroupId surround = kNone;  // The innermost open group around the place.
  bool is_edge = false;
};

// `reach` is how far from the point a line or a box may be.
Hit hit_at(const Scene& scene, Point point, double reach);

// The source of a value's edges if it is out of view and not their nearest end; else their farthest
// target.
BoxId far_end(const Scene& scene, ValueId value, const Rect& view);

}  // namespace netloupe::scene
