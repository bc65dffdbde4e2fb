#include "scene/tile.h"

#include "scene/coarse.h"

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

ItemIds ids_in(const Scene& scene, const Rect& area) {
  ItemIds ids{.lines = scene.lines_in(area)};
  for (const BoxId id : scene.boxes_in(area)) {
    (scene.boxes[id].kind == BoxKind::kFrame ? ids.frames : ids.boxes).push_back(id);
  }
  return ids;
}

// Frames and other boxes are both counted off the list of boxes.
size_t item_count(const Scene& scene) {
  return 2 * scene.boxes.size() + scene.lines.size() + scene.labels.size();
}

}  // namespace

api::SceneItems tile_items(const StyledScene& styled, const Rect& area, Size pixel, Point origin) {
  ItemIds detailed = ids_in(styled.scene, area);
  ItemIds coarse;
  const bool is_far = pixel.height * kLeastTitleScale > 1 || pixel.width * kLeastTitleScale > 1;
  detailed.titles_only = is_far || pixel.height * kLeastRowScale > 1;
  if (is_far || detailed.boxes.size() > kMostBoxes) coarse.boxes.swap(detailed.boxes);
  if (is_far || detailed.lines.size() > kMostLines) coarse.lines.swap(detailed.lines);
  if (!detailed.titles_only) detailed.labels = styled.scene.labels_in(area);
  if (detailed.labels.size() > kMostBoxes) detailed.labels.clear();
  if (detailed.frames.size() > kMostFrames) detailed.frames.clear();

  api::SceneItems items = detailed_items(styled, detailed, origin, area);
  if (!coarse.boxes.empty() || !coarse.lines.empty())
    add_coarse_shapes(items, styled, coarse, area, pixel, origin);
  return items;
}

uint32_t piece_count(const Scene& scene) {
  return static_cast<uint32_t>((item_count(scene) + kItemsPerPiece - 1) / kItemsPerPiece);
}

api::SceneItems piece_items(const StyledScene& styled, uint32_t piece) {
  const Scene& scene = styled.scene;
  const auto first_line = static_cast<uint32_t>(scene.boxes.size());
  const auto first_label = static_cast<uint32_t>(first_line + scene.lines.size());
  const auto first_box = static_cast<uint32_t>(first_label + scene.labels.size());
  const size_t end = std::min((piece + 1) * kItemsPerPiece, item_count(scene));

  ItemIds items;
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
  return detailed_items(styled, items, {}, std::nullopt);
}

}  // namespace netloupe::scene
