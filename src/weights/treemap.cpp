#include "weights/treemap.h"

#include <algorithm>
#include <span>

namespace netloupe::weights {
namespace {

constexpr double kTitleHeight = 14;
constexpr double kPadding = 1;
constexpr double kLeastDividedArea = 300;
constexpr double kLeastDrawnArea = 1;

// The squarified treemap of Bruls, Huizing and van Wijk: cells are added to a strip along the
// shorter side for as long as that makes them squarer.
class Squarifier {
 public:
  explicit Squarifier(const ModuleTree& tree) : tree_(tree) {}

  std::vector<TreemapCell> take_cells() { return std::move(cells_); }

  void divide(const Module& module, Area area) {
    std::vector<ModuleId> members;
    collect_members(module, members);
    // Repeats are of about one size, and are easier to find in their own order.
    if (module.repeats == 0) {
      std::ranges::stable_sort(members, std::greater(), [&](ModuleId id) { return bytes_of(id); });
    }
    const double scale = area.width * area.height / static_cast<double>(module.totals.bytes);
    for (std::span<const ModuleId> rest = members; !rest.empty();) {
      const size_t count = strip_length(rest, scale, std::min(area.width, area.height));
      place_strip(rest.first(count), scale, area);
      rest = rest.subspan(count);
    }
  }

 private:
  double bytes_of(ModuleId id) const { return static_cast<double>(tree_.modules[id].totals.bytes); }

  void collect_members(const Module& module, std::vector<ModuleId>& members) const {
    for (const ModuleId child : module.children) {
      if (tree_.modules[child].is_run) {
        collect_members(tree_.modules[child], members);
      } else if (bytes_of(child) > 0) {
        members.push_back(child);
      }
    }
  }

  size_t strip_length(std::span<const ModuleId> members, double scale, double side) const {
    double sum = 0;
    double least = bytes_of(members[0]) * scale;
    double most = least;
    double best = 0;
    for (size_t count = 0; count < members.size(); ++count) {
      const double size = bytes_of(members[count]) * scale;
      sum += size;
      least = std::min(least, size);
      most = std::max(most, size);
      const double thickness = sum / side;
      const double worst = std::max(most / (thickness * thickness), thickness * thickness / least);
      if (count > 0 && worst > best) return count;
      best = worst;
    }
    return members.size();
  }

  // Cuts the strip off the area.
  void place_strip(std::span<const ModuleId> members, double scale, Area& area) {
    double bytes = 0;
    for (const ModuleId member : members) bytes += bytes_of(member);
    const bool is_column = area.width >= area.height;
    const double side = is_column ? area.height : area.width;
    const double thickness = bytes * scale / side;

    double along = 0;
    for (const ModuleId member : members) {
      const double length = side * bytes_of(member) / bytes;
      place(member, is_column ? Area{area.x, area.y + along, thickness, length}
                              : Area{area.x + along, area.y, length, thickness});
      along += length;
    }
    (is_column ? area.x : area.y) += thickness;
    (is_column ? area.width : area.height) -= thickness;
  }

  void place(ModuleId id, Area area) {
    const Module& module = tree_.modules[id];
    const double size = area.width * area.height;
    if (!(size >= kLeastDrawnArea)) return;
    const bool is_frame = !module.children.empty() && size >= kLeastDividedArea &&
                          std::min(area.width, area.height) > 8 * kPadding;
    const bool has_title = is_frame && area.width >= 44 && area.height >= 4 * kTitleHeight;
    cells_.push_back({id, area, is_frame, has_title});
    if (!is_frame) return;
    const double top = has_title ? kTitleHeight : kPadding;
    divide(module, {area.x + kPadding, area.y + top, area.width - (2 * kPadding),
                    area.height - top - kPadding});
  }

  const ModuleTree& tree_;
  std::vector<TreemapCell> cells_;
};

}  // namespace

std::vector<TreemapCell> treemap(const ModuleTree& tree, double width, double height) {
  constexpr double kLongestSide = 8000;
  Squarifier squarifier(tree);
  if (width >= 1 && height >= 1) {
    squarifier.divide(tree.modules[ModuleTree::kRoot],
                      {0, 0, std::min(width, kLongestSide), std::min(height, kLongestSide)});
  }
  return squarifier.take_cells();
}

}  // namespace netloupe::weights
