// Where things are in a scene.
#pragma once

#include <optional>

#include "scene/scene.h"

namespace netloupe::scene {

// The middle of the side where edges come in.
api::ScenePoint anchor_point(const Scene& scene, BoxId box);

// The whole scene if it is readable on a screen of that size, else its inputs.
api::SceneCamera opening_camera(const Scene& scene, Size screen);

// Of the box that shows or hides a target, if there is one.
std::optional<api::BoxLocation> location_of(const Scene& scene, Target target);
std::optional<api::BoxLocation> location_of(const Scene& scene, BoxId box);

// What to hold in place across a new layout: the selection if it is in view, else the box nearest
// to the middle of the view.
Target anchor_in(const Scene& scene, const Rect& view, Target selection);

// The source of a value's edges if it is out of view and not their nearest end; else their farthest
// target.
BoxId far_end(const Scene& scene, ValueId value, const Rect& view);

}  // namespace netloupe::scene
