// Which parts of a scene stand out, and which recede.
#pragma once

#include <cstdint>
#include <vector>

#include "scene/scene.h"

namespace netloupe::scene {

// In the order in which they are drawn.
enum class Emphasis : uint8_t { kDimmed, kPlain, kMatched, kSelected };
NETLOUPE_ENUM(Emphasis, "dimmed", "", "matched", "selected")

struct Emphases {
  std::vector<Emphasis> boxes;
  std::vector<Emphasis> lines;
  std::vector<Emphasis> values;  // For labels and weight rows.
  BoxId focus = kNone;           // Where the keyboard is.
};

Emphases emphasize(const Scene& scene, const api::Highlight& highlight, Target selection);

}  // namespace netloupe::scene
