// A graph as comparison sees it: cut into layers in the same way, however a converter has fused its
// nodes. A layer takes in its pad, its scales and shifts and its activation. Reshapes and
// transposes lie on the edges between layers. A fused residual addition is a layer of its own.
#pragma once

#include <optional>
#include <vector>

#include "compare/fingerprint.h"
#include "ops/resolved.h"
#include "simplify/patterns.h"
#include "simplify/simplify.h"

namespace netloupe::compare {

using LayerId = uint32_t;

enum class LayerKind : uint8_t {
  kInput,   // Of the graph.
  kOutput,  // Of the graph.
  kLinear,  // A convolution, or a product with constant weights.
  kAffine,  // Scales and shifts that follow no other layer directly.
  kNormalization,
  kOperation,
};

struct LayerInput {
  LayerId from = kNone;
  uint32_t result = 0;    // Which of that layer's results.
  ValueId value = kNone;  // As it arrives. kNone within a node that is two layers.
};

struct Layer {
  bool is_end() const { return kind == LayerKind::kInput || kind == LayerKind::kOutput; }

  LayerKind kind = LayerKind::kOperation;
  ops::Op op = ops::Op::kUnknown;
  NodeId node = kNone;  // The last one of a pattern. kNone for an end.
  const simplify::Pattern* pattern = nullptr;
  bool is_fused_addition = false;
  bool computes = true;

  NodeId pad = kNone;
  std::vector<NodeId> shared_affine_nodes;  // Before `node`. They belong to another layer.
  std::vector<NodeId> affine_nodes;         // Those after `node`, in order.
  NodeId bias_holder = kNone;  // A later node that adds this layer's bias to its own input.
  std::vector<ops::Activation> activations;
  std::vector<NodeId> activation_nodes;  // Of those that are not fused.
  ValueId result = kNone;                // After all of these. Of an end: its value.

  std::vector<LayerInput> inputs;
  std::vector<LayerId> users;

  std::optional<WeightMatrix> weights;  // A linear layer's; else the largest constant.
  Fingerprint fingerprint;
};

class LayerGraph {
 public:
  LayerGraph(const Model& model, GraphId graph);
  // Layers refer to the patterns.
  LayerGraph(const LayerGraph&) = delete;
  LayerGraph& operator=(const LayerGraph&) = delete;

  const Graph& graph() const { return flow.graph(); }
  const Value& value(ValueId id) const { return graph().values[id]; }
  // The reshapes and transposes that an input has passed since its layer, from the last backwards.
  std::vector<NodeId> layout_path(const LayerInput& input) const;

  const Model& model;
  const GraphId id;
  const simplify::Dataflow flow;
  const simplify::Patterns patterns;
  const simplify::SimplifiedGraph simplified;
  std::vector<Layer> layers;      // Each after its inputs.
  std::vector<bool> is_layout;    // By node: it lies on an edge.
  std::vector<Hash> node_hashes;  // By node. 0 for plumbing that could have joined another box.
};

// The constants that a layer's own node computes with, in order.
std::vector<ValueId> constants_of(const LayerGraph& graph, const Layer& layer);
std::string_view title_of(const LayerGraph& graph, const Layer& layer);

}  // namespace netloupe::compare
