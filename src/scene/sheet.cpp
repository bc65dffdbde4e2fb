#include "scene/sheet.h"

#include "scene/items.h"
#include "scene/sketch.h"

namespace netloupe::scene {
namespace {

// Below the first scale only titles can be read, and below the second nothing.
constexpr double kLeastRowScale = 0.52;
constexpr double kLeastTitleScale = 0.36;

// These bound the DOM, however dense the graph is.
constexpr size_t kMostBoxes = 800;
constexpr size_t kMostLines = 1600;
constexpr size_t kMostFrames = 200;

constexpr size_t kItemsPerPiece = 4000;

// A plain scan: its cost is small beside that of drawing, and it runs off the main thread.
Items items_in(const Scene& scene, const Rect& area) {
  Items items;
  for (BoxId id = 0; id < scene.boxes.size(); ++id) {
    const Box& box = scene.boxes[id];
    if (!box.rect.touches(area)) continue;
    (box.kind == BoxKind::kFrame ? items.frames : items.boxes).push_back(id);
  }
  for (uint32_t id = 0; id < scene.lines.size(); ++id) {
    if (scene.lines[id].bounds.touches(area)) items.lines.push_back(id);
  }
  for (uint32_t id = 0; id < scene.labels.size(); ++id) {
    if (scene.labels[id].rect.touches(area)) items.labels.push_back(id);
  }
  return items;
}

// Frames and other boxes are both counted off the list of boxes.
size_t item_count(const Scene& scene) {
  return 2 * scene.boxes.size() + scene.lines.size() + scene.labels.size();
}

}  // namespace

std::string sheet_json(const Scene& scene, const Emphases& emphases, const Rect& area, Size pixel,
                       Point origin) {
  Items detailed = items_in(scene, area);
  Items sketched;
  const bool is_far = pixel.height * kLeastTitleScale > 1 || pixel.width * kLeastTitleScale > 1;
  detailed.titles_only = is_far || pixel.height * kLeastRowScale > 1;
  if (is_far || detailed.boxes.size() > kMostBoxes) sketched.boxes.swap(detailed.boxes);
  if (is_far || detailed.lines.size() > kMostLines) sketched.lines.swap(detailed.lines);
  if (detailed.titles_only || detailed.labels.size() > kMostBoxes) detailed.labels.clear();
  if (detailed.frames.size() > kMostFrames) detailed.frames.clear();

  JsonWriter json;
  json.begin_object();
  write_items(json, scene, emphases, detailed, origin, area);
  if (!sketched.boxes.empty() || !sketched.lines.empty()) {
    write_sketch(json, scene, emphases, sketched.boxes, sketched.lines, area, pixel, origin);
  }
  return json.end_object().take();
}

uint32_t piece_count(const Scene& scene) {
  return static_cast<uint32_t>((item_count(scene) + kItemsPerPiece - 1) / kItemsPerPiece);
}

std::string piece_json(const Scene& scene, const Emphases& emphases, uint32_t piece) {
  const auto first_line = static_cast<uint32_t>(scene.boxes.size());
  const auto first_label = static_cast<uint32_t>(first_line + scene.lines.size());
  const auto first_box = static_cast<uint32_t>(first_label + scene.labels.size());
  const size_t end = std::min((piece + 1) * kItemsPerPiece, item_count(scene));

  Items items;
  for (auto item = static_cast<uint32_t>(piece * kItemsPerPiece); item < end; ++item) {
    if (item < first_line) {
      if (scene.boxes[item].kind == BoxKind::kFrame) items.frames.push_back(item);
    } else if (item < first_label) {
      items.lines.push_back(item - first_line);
    } else if (item < first_box) {
      items.labels.push_back(item - first_label);
    } else if (scene.boxes[item - first_box].kind != BoxKind::kFrame) {
      items.boxes.push_back(item - first_box);
    }
  }
  JsonWriter json;
  json.begin_object();
  write_items(json, scene, emphases, items, {}, std::nullopt);
  return json.end_object().take();
}

}  // namespace netloupe::scene
