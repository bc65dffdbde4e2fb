// Moving from box to box by keyboard.
#pragma once

#include <cstdint>
#include <string>

#include "scene/scene.h"

namespace netloupe::scene {

enum class Step : uint8_t { kOnward, kBack, kPrevious, kNext, kFirst, kLast };

struct Walker {
  BoxId box = kNone;
  // The box that the last step along an edge left, whose other edges a step aside goes through.
  BoxId fork = kNone;
  bool went_onward = true;
};

// Stays where it is if there is no way to go.
Walker walk(const Scene& scene, Walker walker, Step step);

// Where to start: the first box in view, or else the first of all.
BoxId first_stop_in(const Scene& scene, const Rect& view);

// For a tooltip: a target's whole name, which its box may shorten or leave out.
std::string tip_text(const Scene& scene, Target target);

// For a screen reader: "Conv conv1, on NPU, 1 edge in, 2 out".
std::string spoken_text(const Scene& scene, BoxId box);

}  // namespace netloupe::scene
