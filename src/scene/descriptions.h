// Boxes in words.
#pragma once

#include <string>

#include "scene/scene.h"

namespace netloupe::scene {

// For a tooltip: a target's whole name, which its box may shorten or leave out.
std::string tip_text(const Scene& scene, Target target);

// For a screen reader: "Conv conv1, on NPU, 1 edge in, 2 out".
std::string spoken_text(const Scene& scene, BoxId box);

}  // namespace netloupe::scene
