// What differs between two matched layers, weights' numbers aside.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "compare/matching.h"
#include "compare/records.h"

namespace netloupe::compare {

using Changes = std::vector<api::Change>;

// "strides 1×1 → 2×2"
api::Change change_of(std::string_view what, std::string left, std::string right, bool matters);

struct LayerPair {
  const LayerGraph& graph(size_t side) const { return *graphs[side]; }
  const Layer& layer(size_t side) const { return graphs[side]->layers[ids[side]]; }
  const ops::CanonicalOp& op(size_t side) const { return graph(side).flow.op(layer(side).node); }
  const Node& node(size_t side) const { return graph(side).graph().nodes[layer(side).node]; }
  bool is_same_format() const { return graph(kLeft).model.format == graph(kRight).model.format; }

  std::array<const LayerGraph*, 2> graphs{};
  std::array<LayerId, 2> ids{};
};

// In the terms that all formats share. What the file doesn't tell is left out.
Attributes parameters_of(const LayerGraph& graph, const Layer& layer);
std::string parameter_text(const Attribute& parameter);

void add_layer_changes(const LayerPair& pair, Changes& changes);

// Whether the compiler of this side's layer records that it fused that node of the other side in.
bool records_fusing(const LayerPair& pair, size_t side, NodeId other_node);

// Whether a difference in the parameters could go unseen.
bool has_unknown_parameters(const LayerPair& pair);

// Whether this side's activation starts a head that the other model, which ends here, has dropped.
bool is_activation_dropped_with_head(const LayerPair& pair, size_t side);

}  // namespace netloupe::compare
