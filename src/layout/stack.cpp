// Gives each layer its heights, and packs the unconnected parts.
// Guarantees: below a layer's boxes come its labels, then the turn, then the arrowheads; so a line
// moves sideways only where there is no box and no label. Parts do not overlap.
// Cost: linear, but for a sort of the parts.
#include <algorithm>
#include <cmath>

#include "layout/phases.h"

namespace netloupe::layout {
namespace {

// A turn gets taller with its width and its number of lines, so that they can be told apart, up to
// kTallestTurn layer gaps.
constexpr double kRisePerLine = 3;
constexpr double kSlopePerLine = 0.02;
constexpr uint32_t kLinesWithSlope = 4;
constexpr double kTallestTurn = 3;
// Where all lines run straight, only the ports of one box can still ask for a slight turn.
constexpr double kLeastTurn = 1;
// Of the rows into which parts are packed, relative to a square of their area.
constexpr double kRowWidth = 1.4;

struct Needs {
  double boxes = 0;
  double labels = 0;
  double sideways = 0;
  uint32_t turning_lines = 0;
};

struct Bounds {
  double left = INFINITY;
  double right = -INFINITY;
  double height = 0;
};

std::vector<Needs> measure_layers(const Grid& grid, const Layers& layers, const Centers& centers,
                                  const Footprints& footprints) {
  std::vector<Needs> needs(layers.layer_count());
  for (uint32_t node = 0; node < grid.node_count; ++node) {
    Needs& layer = needs[layers.of_node[node]];
    layer.boxes = std::max(layer.boxes, footprints[node].height);
    layer.labels = std::max(layer.labels, footprints[node].label.height);
  }
  for (const Link& link : grid.links) {
    const double sideways = std::abs(centers.of_item[link.upper] - centers.of_item[link.lower]);
    needs[link.gap].sideways = std::max(needs[link.gap].sideways, sideways);
    if (sideways > 0) ++needs[link.gap].turning_lines;
  }
  return needs;
}

// An arrowhead on a straight line can stand beside the line's label.
double arrow_room(const Needs& needs, const Spacing& spacing) {
  return needs.sideways == 0 && needs.labels > 0 ? spacing.arrow / 2 : spacing.arrow;
}

double turn_height(const Needs& needs, const Spacing& spacing) {
  const double spare = spacing.layer_gap - needs.labels - arrow_room(needs, spacing);
  if (needs.sideways == 0) return std::max(spare, kLeastTurn);
  const double slope = kSlopePerLine * std::min(needs.turning_lines, kLinesWithSlope);
  const double rise =
      std::max(std::round(needs.sideways * slope), needs.turning_lines * kRisePerLine);
  const double wanted = std::clamp(rise, spacing.layer_gap / 2, spacing.layer_gap * kTallestTurn);
  return std::max(spare, wanted);
}

// Fills rows with parts, the tallest first. Lone boxes come last, in file order.
std::vector<Point> pack(const std::vector<Bounds>& parts, const Layers& layers, double gap) {
  std::vector<double> keys(parts.size());
  double area = 0;
  double row_width = 0;
  for (uint32_t part = 0; part < count(parts); ++part) {
    const double width = parts[part].right - parts[part].left;
    const bool is_lone = layers.part_starts[part + 1] - layers.part_starts[part] == 1;
    keys[part] = is_lone ? 0 : -parts[part].height;
    area += (width + gap) * (parts[part].height + gap);
    row_width = std::max(row_width, width);
  }
  row_width = std::max(row_width, kRowWidth * std::sqrt(area));
  Indexes order = first_indexes(count(parts));
  sort_by_key(order, keys);

  std::vector<Point> corners(parts.size());
  Point next;
  double row_height = 0;
  for (const uint32_t part : order) {
    const double width = parts[part].right - parts[part].left;
    if (next.x > 0 && next.x + width > row_width) {
      next = {0, next.y + row_height + gap};
      row_height = 0;
    }
    corners[part] = next;
    next.x += width + gap;
    row_height = std::max(row_height, parts[part].height);
  }
  return corners;
}

}  // namespace

Placement stack_layers(const Grid& grid, const Layers& layers, const Centers& centers,
                       const Footprints& footprints, const Spacing& spacing) {
  Placement placement{.size = {}, .x = centers.of_item, .bands = {}};
  std::vector<Bounds> parts(layers.part_count());
  const std::vector<Needs> needs = measure_layers(grid, layers, centers, footprints);
  placement.bands.resize(needs.size());
  for (uint32_t part = 0; part < count(parts); ++part) {
    double top = 0;
    for (uint32_t layer = layers.part_starts[part]; layer < layers.part_starts[part + 1]; ++layer) {
      Band& band = placement.bands[layer];
      parts[part].height = top + needs[layer].boxes;
      band.middle = top + (needs[layer].boxes / 2);
      band.turn_start = parts[part].height + needs[layer].labels;
      band.turn_end = band.turn_start + turn_height(needs[layer], spacing);
      top = band.turn_end + arrow_room(needs[layer], spacing);
    }
  }
  for (uint32_t item = 0; item < count(grid.items); ++item) {
    Bounds& part = parts[layers.part_of_layer[grid.items[item].top]];
    const Footprint& footprint = footprints[item];
    part.left = std::min(part.left, placement.x[item] - footprint.left);
    part.right =
        std::max(part.right, placement.x[item] + std::max(footprint.right, footprint.label.width));
  }

  const std::vector<Point> corners = pack(parts, layers, spacing.part_gap);
  for (uint32_t item = 0; item < count(grid.items); ++item) {
    const uint32_t part = layers.part_of_layer[grid.items[item].top];
    placement.x[item] += corners[part].x - parts[part].left;
  }
  for (uint32_t layer = 0; layer < layers.layer_count(); ++layer) {
    const uint32_t part = layers.part_of_layer[layer];
    Band& band = placement.bands[layer];
    const Point& corner = corners[part];
    band = {band.middle + corner.y, band.turn_start + corner.y, band.turn_end + corner.y};
    Size& size = placement.size;
    size.width = std::max(size.width, corner.x + parts[part].right - parts[part].left);
    size.height = std::max(size.height, corner.y + parts[part].height);
  }
  return placement;
}

}  // namespace netloupe::layout
