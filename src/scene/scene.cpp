#include "scene/scene.h"

#include "model/builder.h"

namespace netloupe::scene {
namespace {

std::string most_used_device(const Graph& graph) {
  NameIndex indexes;
  std::vector<uint32_t> counts;
  uint32_t most = 0;
  std::string_view usual;
  for (const Node& node : graph.nodes) {
    if (node.device.empty()) continue;
    const uint32_t index = indexes.insert(node.device, static_cast<uint32_t>(counts.size()));
    if (index == counts.size()) counts.push_back(0);
    if (++counts[index] <= most) continue;
    most = counts[index];
    usual = node.device;
  }
  return std::string(usual);
}

void summarize_groups(Scene& scene, overlay::Columns& columns) {
  if (!scene.folding.hierarchy->has_blocks) return;
  for (NodeId node = 0; node < scene.box_of_node.size(); ++node) {
    const Box& box = scene.boxes[scene.box_of_node[node]];
    if (box.kind != BoxKind::kGroup) continue;
    if (box.id >= scene.summaries.size()) scene.summaries.resize(box.id + 1);
    GroupSummary& summary = scene.summaries[box.id];
    const Cost& cost = columns.costs()[scene.graph_id][node];
    summary.parameters.add(cost.parameters);
    summary.macs.add(cost.macs);
    const simplify::Box* layer = scene.folding.hierarchy->layer_of(node);
    if (!layer || layer->main == node)
      ++summary.nodes_by_paint[category_paint(scene.graph->nodes[node], layer)];
  }
}

void count_links(Scene& scene) {
  scene.arriving_types.assign(scene.boxes.size(), 0);
  scene.links_arriving.assign(scene.boxes.size(), 0);
  scene.links_leaving.assign(scene.boxes.size(), 0);
  for (const Link& link : scene.links) {
    if (link.from == link.to) continue;
    ++scene.links_arriving[link.to];
    ++scene.links_leaving[link.from];
    if (link.value == kNone) continue;
    scene.arriving_types[link.to] |= uint64_t{1}
                                     << static_cast<int>(scene.graph->values[link.value].type);
  }
}

// These give an item's bounds to the spatial index.
auto box_bounds(const Scene& scene) {
  return [&scene](uint32_t id) { return scene.rects[id]; };
}

auto line_bounds(const Scene& scene) {
  return [&scene](uint32_t id) { return scene.lines[id].bounds; };
}

auto label_bounds(const Scene& scene) {
  return [&scene](uint32_t id) { return scene.labels[id].rect; };
}

}  // namespace

Curve Scene::curve(const Line& line, uint32_t first) const {
  const Point* start = &points[line.first_point + first];
  return {start[0], start[1], start[2], start[3]};
}

std::vector<BoxId> Scene::boxes_in(const Rect& area) const {
  return box_index.touching(area, box_bounds(*this));
}

std::vector<uint32_t> Scene::lines_in(const Rect& area) const {
  return line_index.touching(area, line_bounds(*this));
}

std::vector<uint32_t> Scene::labels_in(const Rect& area) const {
  return label_index.touching(area, label_bounds(*this));
}

Scene build_scene(view::GraphView view, const api::SceneOptions& options,
                  overlay::Columns& columns) {
  Scene scene{std::move(view), options};
  scene.usual_device = most_used_device(*scene.graph);
  summarize_groups(scene, columns);
  count_links(scene);
  arrange(scene);
  scene.box_index = SpatialIndex(scene.rects.size(), scene.size, box_bounds(scene));
  scene.line_index = SpatialIndex(scene.lines.size(), scene.size, line_bounds(scene));
  scene.label_index = SpatialIndex(scene.labels.size(), scene.size, label_bounds(scene));
  return scene;
}

}  // namespace netloupe::scene
