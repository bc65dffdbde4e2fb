// A graph as it is folded: which boxes it has, and how they are linked. It knows no pixels.
#pragma once

#include <cstdint>
#include <vector>

#include "model/model.h"
#include "ops/canonical_op.h"
#include "view/folding.h"

namespace netloupe::view {

enum class TargetKind : uint8_t { kNode, kValue, kGroup, kNothing };
NETLOUPE_ENUM(TargetKind, "node", "value", "group")

// What can be selected, revealed or held in place. Unlike a box, it outlives a new layout.
struct Target {
  TargetKind kind = TargetKind::kNothing;
  uint32_t id = 0;
  bool operator==(const Target&) const = default;
  NETLOUPE_RECORD(PictureTarget, kind, id)
};

enum class BoxKind : uint8_t {
  kNode,  // Or a folded layer, which goes by its main node.
  kInput,
  kCaptured,  // A value of an enclosing graph.
  kOutput,
  kGroup,  // A folded block or stack.
  kFrame,  // Around an open group. The next box is its tab.
  kTab,
  kNotice,
};
NETLOUPE_ENUM(BoxKind, "node", "input", "captured", "output", "group", "frame", "tab", "notice")

using BoxId = uint32_t;

struct Box {
  BoxKind kind = BoxKind::kNode;
  uint32_t id = 0;  // Of its node, value or group.
  BoxId frame = kNone;
  // The folded group that it stands for. For several inputs or outputs in one box, the group that
  // they belong to.
  GroupId folded = kNone;
  uint32_t values = 1;  // How many inputs or outputs it stands for.

  Target target() const;
};

enum class LinkKind : uint8_t {
  kData,
  kControl,
  kOrder,  // Says only which node runs next.
};
NETLOUPE_ENUM(LinkKind, "data", "control", "order")

// From a box to one of its users. Links that carry the same value are adjacent.
struct Link {
  BoxId from = 0;
  BoxId to = 0;
  ValueId value = kNone;
  LinkKind kind = LinkKind::kData;
};

struct GraphView {
  const Model* model = nullptr;
  const Graph* graph = nullptr;
  GraphId graph_id = 0;
  Folding folding;

  std::vector<Box> boxes;  // A frame comes before what it holds.
  std::vector<Link> links;

  std::vector<BoxId> box_of_node;   // Its own, or that of the folded group that hides it.
  std::vector<BoxId> box_of_value;  // For inputs and outputs; else kNone.
  std::vector<BoxId> box_of_group;  // Its frame, or the box that hides it; kNone if dissolved.

  const ops::CanonicalOp& op_of(NodeId node) const;
  const Group& group(GroupId id) const { return folding.hierarchy->groups.groups[id]; }
  // The layer of the simplified graph that the node is drawn as a part of; null if it is drawn as
  // the file has it.
  const simplify::Box* drawn_layer(NodeId node) const;
  // The rows of a layer's box.
  static std::vector<simplify::Weight> shown_weights(const simplify::Box& layer);
  // Whether a value is drawn as a row in its users, rather than as an edge.
  bool is_row(ValueId value) const;
  // The box that shows or hides a target; for an edge, its source. kNone if there is none.
  BoxId box_of(Target target) const;
  // The outermost folded group that must open for the target to show, or kNone.
  GroupId group_hiding(Target target) const;
};

// The view refers to the model.
GraphView build_view(const Model& model, GraphId graph, const Folding& folding);

// The name of several inputs or outputs in one box: "past.*.key".
std::string without_numbers(std::string_view name);

}  // namespace netloupe::view
