// What a box or a label says. Faces are made again whenever they are needed, as that is cheaper
// than keeping the text of 100,000 nodes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "scene/scene.h"

namespace netloupe::scene {

enum class StripKind : uint8_t {
  kTitle,   // `right` is the device.
  kDetail,  // A centred line under the title.
  kNote,    // The overlay's number or text.
  kWeight,
  kAttribute,
  kSubgraph,
  kActivation,
  kMix,  // A bar of the categories in a folded group.
};

// One row of a box.
struct Strip {
  StripKind kind = StripKind::kTitle;
  std::string left;
  std::string right;
  uint32_t id = kNone;  // A weight's value, or a subgraph's graph.
  double top = 0;
  double height = 0;
};

struct Face {
  Size size;
  double badge_width = 0;  // Of the title's device.
  std::vector<Strip> strips;
};

Face face_of(const Scene& scene, BoxId box);

inline constexpr double kLabelLineHeight = 12;

struct Caption {
  std::string name;
  std::string shape;  // Starts with "~" if it is inferred.

  Size size() const;
};

Caption caption_of(const Scene& scene, ValueId value);

// To so many significant digits, at most 17.
std::string rounded_real_text(double number, int digits);

// "1.2 M", for a count that is at least 0.
std::string rounded_count_text(double count);

}  // namespace netloupe::scene
