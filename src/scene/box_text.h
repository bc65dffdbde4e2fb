// What a box says, and the room that this takes. The text is made again whenever it is needed, as
// that is cheaper than keeping it for 100,000 nodes.
#pragma once

#include <string>
#include <vector>

#include "scene/scene.h"

namespace netloupe::scene {

enum class RowKind : uint8_t {
  kTitle,   // `right` says what matters for the operation: "3×3 /2, 64→128".
  kDetail,  // A centred line under the title.
  kWeight,
  kAttribute,
  kSubgraph,
  kActivation,
  kMembers,  // A cell for each member of a stack.
  kMix,      // A bar of the categories in a folded group.
};
NETLOUPE_ENUM(RowKind, "title", "detail", "weight", "attribute", "subgraph", "activation",
              "members", "mix")

struct Row {
  RowKind kind = RowKind::kTitle;
  std::string left;
  std::string right;
  uint32_t id = kNone;       // A weight's value, or a subgraph's graph.
  bool is_inferred = false;  // It gives a shape that is netloupe's work, not the file's.
  double top = 0;
  double height = 0;
};

// A short text at the end of the title.
struct Badge {
  std::string text;
  double width = 0;  // 0 if there is none.
};

struct BoxText {
  std::vector<Row> rows;
  Badge exception;  // A device that most nodes don't run on, or that a group differs.
  Badge more;       // "+3" for the other nodes of a layer. It is the last, and opens the layer.
  Size size;
};

inline constexpr double kBoxPadding = 7;

// Without the rows' places and the size.
BoxText describe_box(const Scene& scene, BoxId box);
// With them.
BoxText box_text(const Scene& scene, BoxId box);

}  // namespace netloupe::scene
