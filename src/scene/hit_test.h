// What is under the pointer.
#pragma once

#include "scene/scene.h"

namespace netloupe::scene {

// `reach` is how far from the point a line or a box may be.
api::Hit hit_test(const Scene& scene, Point point, double reach);

// kNone if no box is within reach. Frames don't count.
BoxId nearest_box(const Scene& scene, Point point, double reach);

}  // namespace netloupe::scene
