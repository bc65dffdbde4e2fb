// The colour and the note of each box: by its operator's category, or by an overlay. A scene is
// coloured after it is laid out, so a new overlay moves nothing.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "overlay/column.h"
#include "scene/paint.h"
#include "scene/records.h"
#include "view/graph_view.h"

namespace netloupe::scene {

struct Coloring {
  std::vector<Paint> paints;       // Per box.
  std::vector<std::string> notes;  // Per box; empty without an overlay.
  bool replaces_categories = false;
  std::vector<std::string> own_colors;  // From kFirstOwnPaint on.
  std::optional<api::HeatScale> scale;
  std::optional<api::ColorKey> key;

  seam::Omittable<std::string> own_color(Paint paint) const;
};

// The column may be null.
Coloring color_boxes(const view::GraphView& view, const overlay::Column* column);

}  // namespace netloupe::scene
