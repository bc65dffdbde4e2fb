// Which parts of a scene stand out, and which recede.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "scene/scene.h"

namespace netloupe::scene {

// In the order in which they are drawn.
enum class Emphasis : uint8_t { kDimmed, kPlain, kMatched, kSelected };

std::string_view emphasis_name(Emphasis emphasis);

// Search matches, or a trace. Indexes that the graph doesn't have are ignored.
struct Highlight {
  Ints nodes;
  Ints values;
  bool is_trace = false;
};

struct Emphases {
  std::vector<Emphasis> boxes;
  std::vector<Emphasis> lines;
  std::vector<Emphasis> values;  // For labels and weight rows.
  BoxId focus = kNone;           // Where the keyboard is.
};

Emphases emphasize(const Scene& scene, const Highlight& highlight, Target selection);

}  // namespace netloupe::scene
