#include "compare/keys.h"

#include <algorithm>

#include "io/text.h"

namespace netloupe::compare {
namespace {

using ops::Op;

// Converters turn these into one another.
Op common_operation(Op op) {
  if (op == Op::kReduceMean) return Op::kAveragePool;
  if (op == Op::kReduceMax) return Op::kMaxPool;
  return op;
}

// Of the layer's own nodes, and of those on the edges that lead to it.
Hash content_key(const LayerGraph& graph, const Layer& layer) {
  Hash hash = mix(static_cast<Hash>(layer.kind), layer.fingerprint.hash());
  if (layer.node != kNone) hash = mix(hash, graph.node_hashes[layer.node]);
  for (const NodeId node : layer.affine_nodes) hash = mix(hash, graph.node_hashes[node]);
  for (const NodeId node : layer.activation_nodes) hash = mix(hash, graph.node_hashes[node]);
  for (const LayerInput& input : layer.inputs) {
    hash = mix(hash, input.result);
    for (const NodeId node : graph.layout_path(input)) hash = mix(hash, graph.node_hashes[node]);
  }
  return hash;
}

}  // namespace

Hash operation_key(const LayerGraph& graph, const Layer& layer) {
  const auto kind = static_cast<Hash>(layer.kind);
  if (layer.kind != LayerKind::kOperation && layer.kind != LayerKind::kNormalization) {
    return mix(kind, 0);
  }
  const bool is_named = layer.pattern || !ops::is_opaque(layer.op) || layer.op == Op::kAttention ||
                        layer.op == Op::kCall;
  if (is_named) return mix(kind, static_cast<Hash>(common_operation(layer.op)));
  return hash_of_text(lowercase(replaced(title_of(graph, layer), "_", "")));
}

bool is_commutative(const Layer& layer) {
  return layer.op == Op::kAdd || layer.op == Op::kMul || layer.op == Op::kMin ||
         layer.op == Op::kMax || layer.op == Op::kAnd || layer.op == Op::kOr ||
         layer.op == Op::kEqual || layer.op == Op::kNotEqual || layer.op == Op::kSquaredDifference;
}

bool has_weight_sizes(const LayerGraph& graph) {
  const auto is_linear = [](const Layer& layer) { return layer.kind == LayerKind::kLinear; };
  const auto has_size = [&](const Layer& layer) { return is_linear(layer) && layer.weights; };
  return 2 * std::ranges::count_if(graph.layers, has_size) >=
         std::ranges::count_if(graph.layers, is_linear);
}

std::vector<LayerKeys> keys_of(const LayerGraph& graph, bool with_weight_sizes) {
  const std::vector<Layer>& layers = graph.layers;
  std::vector<LayerKeys> keys(layers.size());
  Hash ends = 0;
  for (LayerId id = 0; id < layers.size(); ++id) {
    const Layer& layer = layers[id];
    LayerKeys& key = keys[id];
    key.operation = key.signature = operation_key(graph, layer);
    if (with_weight_sizes && layer.kind == LayerKind::kLinear && layer.weights) {
      key.signature = mix(mix(key.operation, layer.weights->rows()), layer.weights->columns());
    }
    if (layer.node != kNone && layer.kind != LayerKind::kLinear) {
      key.constants = hash_of_small_constants(graph.flow, layer.node);
    }
    if (layer.result != kNone && !graph.value(layer.result).name.empty()) {
      key.name = hash_of_text(graph.value(layer.result).name);
    }
    key.identity = content_key(graph, layer);
    if (layer.kind == LayerKind::kOutput) key.identity = mix(key.identity, ++ends);
    for (const LayerInput& input : layer.inputs) {
      key.identity = mix(key.identity, keys[input.from].identity);
    }
  }

  for (size_t id = layers.size(); id-- > 0;) {
    const LayerKeys& key = keys[id];
    for (size_t index = 0; index < layers[id].inputs.size(); ++index) {
      LayerKeys& earlier = keys[layers[id].inputs[index].from];
      earlier.identity += mix(key.identity, index);
      earlier.downstream +=
          mix(mix(key.signature, key.downstream), is_commutative(layers[id]) ? 0 : index);
    }
  }
  return keys;
}

}  // namespace netloupe::compare
