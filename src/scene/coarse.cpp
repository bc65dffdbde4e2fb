#include "scene/coarse.h"

#include <cmath>
#include <utility>

#include "sort/sort.h"

namespace netloupe::scene {
namespace {

constexpr size_t kMostMarks = 3000;  // Of blocks, and of strokes.
constexpr uint32_t kBits = 12;
constexpr uint32_t kLastCell = (1 << kBits) - 1;
constexpr double kFinestCell = 0.5;  // In pixels.
constexpr double kMostStrokesPerCurve = 6;

// A block or a stroke: its look, then two corners or ends of 12 bits per coordinate. Sorting puts
// those that look alike together, and what is emphasized last.
using Mark = uint64_t;

uint64_t look_of(Emphasis emphasis, Paint paint = 0) {
  return uint64_t{std::to_underlying(emphasis)} << kBits | paint;
}

uint32_t look_in(Mark mark) { return static_cast<uint32_t>(mark >> 4 * kBits); }

struct Grid {
  Point corner;
  Size cell;

  uint64_t column(double x) const { return snapped((x - corner.x) / cell.width); }
  uint64_t row(double y) const { return snapped((y - corner.y) / cell.height); }
  uint64_t cell_at(Point point) const { return column(point.x) << kBits | row(point.y); }

  static uint64_t snapped(double cells) {
    return static_cast<uint32_t>(std::clamp(cells + 0.5, 0.0, kLastCell - 1.0));
  }
};

// Cells keep their place in the scene, so that nothing shimmers as the view moves.
Grid grid_over(const Rect& area, Size cell) {
  return {{std::floor(area.x / cell.width) * cell.width,
           std::floor(area.y / cell.height) * cell.height},
          cell};
}

class Coarsener {
 public:
  Coarsener(const StyledScene& styled, const Rect& area)
      : scene_(styled.scene), coloring_(styled.coloring), emphases_(styled.emphases), area_(area) {}

  // Curves are cut into parts this long, so they stay on a grid that is larger by as much.
  double margin() const { return area_.extent() / 8; }
  Rect reach() const {
    return intersection(area_.grown(margin()), {0, 0, scene_.size.width, scene_.size.height});
  }

  void add_block(BoxId id, const Grid& grid) {
    const Rect& rect = scene_.rects[id];
    const uint64_t left = grid.column(rect.x);
    const uint64_t top = grid.row(rect.y);
    const uint64_t right = std::max(grid.column(rect.right()), left + 1);
    const uint64_t bottom = std::max(grid.row(rect.bottom()), top + 1);
    add(look_of(emphases_.boxes[id], coloring_.paints[id]), left << kBits | top,
        right << kBits | bottom);
  }

  void add_strokes(uint32_t id, const Grid& grid) {
    const Line& line = scene_.lines[id];
    const bool is_speck =
        line.bounds.width < grid.cell.width && line.bounds.height < grid.cell.height;
    if (is_speck) return;
    curves_.clear();
    for (uint32_t first = 0; first + 3 < line.point_count; first += 3) {
      clip_curve(scene_.curve(line, first), area_, margin(), curves_);
    }
    for (const Curve& curve : curves_) add_curve(curve, look_of(emphases_.lines[id]), grid);
  }

  // Coarsens the grid until the marks are few enough.
  api::CoarseShapes shapes(const std::vector<uint32_t>& ids,
                           void (Coarsener::*add_marks)(uint32_t, const Grid&), Size cell,
                           Point origin) {
    Grid grid;
    for (;; cell = {cell.width * 2, cell.height * 2}) {
      grid = grid_over(reach(), cell);
      marks_.clear();
      for (const uint32_t id : ids) (this->*add_marks)(id, grid);
      merge_sort(marks_);
      marks_.erase(std::unique(marks_.begin(), marks_.end()), marks_.end());
      if (marks_.size() <= kMostMarks || cell.width > area_.width) break;
    }
    return {grid.corner.x - origin.x, grid.corner.y - origin.y, grid.cell.width, grid.cell.height,
            batches()};
  }

 private:
  void add(uint64_t look, uint64_t first, uint64_t second) {
    const Mark mark = look << 4 * kBits | first << 2 * kBits | second;
    // Neighbours in the file are neighbours in the scene, so this spares the sort most repeats.
    size_t& recent = recent_[static_cast<size_t>(mark % recent_.size())];
    if (recent < marks_.size() && marks_[recent] == mark) return;
    recent = marks_.size();
    marks_.push_back(mark);
  }

  void add_curve(const Curve& curve, uint64_t look, const Grid& grid) {
    const double bend = std::min(std::abs(curve[3].x - curve[0].x) / grid.cell.width,
                                 std::abs(curve[3].y - curve[0].y) / grid.cell.height);
    const int steps = static_cast<int>(std::clamp(bend / 3, 1.0, kMostStrokesPerCurve));
    uint64_t from = grid.cell_at(curve[0]);
    for (int step = 1; step <= steps; ++step) {
      const uint64_t to = grid.cell_at(point_on(curve, static_cast<double>(step) / steps));
      if (to != from) add(look, from, to);
      from = to;
    }
  }

  std::vector<api::CoarseBatch> batches() const {
    std::vector<api::CoarseBatch> result;
    for (size_t index = 0; index < marks_.size(); ++index) {
      const uint32_t look = look_in(marks_[index]);
      if (index == 0 || look != look_in(marks_[index - 1])) {
        const Paint paint = look & kLastCell;
        result.push_back(
            {paint_name(paint), coloring_.own_color(paint), static_cast<Emphasis>(look >> kBits)});
      }
      for (uint32_t part = 4; part-- > 0;) {
        result.back().cells.push_back(
            static_cast<int32_t>(marks_[index] >> part * kBits & kLastCell));
      }
    }
    return result;
  }

  const Scene& scene_;
  const Coloring& coloring_;
  const Emphases& emphases_;
  Rect area_;
  std::vector<Mark> marks_;
  std::array<size_t, 251> recent_{};  // Indexes into marks_, by hash.
  std::vector<Curve> curves_;
};

}  // namespace

void add_coarse_shapes(api::SceneItems& items, const StyledScene& styled, const ItemIds& ids,
                       const Rect& area, Size pixel, Point origin) {
  Coarsener coarsener(styled, area);
  const Rect reach = coarsener.reach();
  const Size cell{std::max(pixel.width * kFinestCell, reach.width / (kLastCell - 2)),
                  std::max(pixel.height * kFinestCell, reach.height / (kLastCell - 2))};
  items.strokes = coarsener.shapes(ids.lines, &Coarsener::add_strokes, cell, origin);
  items.blocks = coarsener.shapes(ids.boxes, &Coarsener::add_block, cell, origin);
}

}  // namespace netloupe::scene
