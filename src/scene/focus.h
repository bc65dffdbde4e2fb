// Moving from box to box by keyboard.
#pragma once

#include "scene/scene.h"

namespace netloupe::scene {

struct Focus {
  BoxId box = kNone;
  // The box that the last step along an edge left, whose other edges a step aside goes through.
  BoxId fork = kNone;
  bool went_onward = true;
};

// Stays where it is if there is no way to go.
Focus moved_focus(const Scene& scene, Focus focus, api::FocusStep step);

// Where to start: the first box in view, or else the first of all.
BoxId first_stop_in(const Scene& scene, const Rect& view);

}  // namespace netloupe::scene
