// Parts of a scene in full detail, as the JSON that web/src/picture/items.ts describes.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "json/writer.h"
#include "scene/emphasis.h"
#include "scene/scene.h"

namespace netloupe::scene {

// Indexes into the scene's boxes, lines and labels.
struct Items {
  std::vector<uint32_t> frames;
  std::vector<uint32_t> lines;
  std::vector<uint32_t> labels;
  std::vector<uint32_t> boxes;
  bool titles_only = false;
};

// Writes the fields "frames", "lines", "labels" and "boxes". Positions are relative to the origin,
// since SVG has only single precision. What reaches far beyond `clip` is cut short.
void write_items(JsonWriter& json, const Scene& scene, const Emphases& emphases, const Items& items,
                 Point origin, const std::optional<Rect>& clip);

// Writes the fields "paint" and, for a page's own colour, "color".
void write_paint(JsonWriter& json, const Scene& scene, Paint paint);

}  // namespace netloupe::scene
