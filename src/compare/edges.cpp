#include "compare/edges.h"

#include <algorithm>
#include <utility>

#include "compare/keys.h"
#include "io/text.h"

namespace netloupe::compare {
namespace {

using ops::Op;

// So many elements are followed along each path.
constexpr uint64_t kProbes = 16;
// The inputs of a wider layer are paired by position only.
constexpr size_t kMostInputsSearched = 64;

// An unknown batch size counts as 1.
std::optional<Ints> sizes_for_probing(const LayerGraph& graph, ValueId value) {
  if (value == kNone || !graph.value(value).shape) return std::nullopt;
  Shape shape = *graph.value(value).shape;
  if (!shape.empty() && !shape.front().is_number()) shape.front() = {1};
  std::optional<Ints> sizes = sizes_of(shape);
  return sizes && element_count(*sizes) > 0 ? sizes : std::nullopt;
}

// Elements of a value, by their positions in row-major order.
struct Probes {
  bool operator==(const Probes& other) const = default;

  Ints sizes;
  Indexes positions;
};

// Turns positions in the result of a transpose into those in its operand.
void undo_transpose(const Ints& operand, const Ints& order, Indexes& positions) {
  Indexes strides(operand.size(), 1);
  for (size_t axis = operand.size(); axis-- > 1;) strides[axis - 1] = strides[axis] * operand[axis];
  for (uint64_t& position : positions) {
    uint64_t rest = std::exchange(position, 0);
    for (size_t axis = order.size(); axis-- > 0;) {
      const auto source = static_cast<size_t>(order[axis]);
      const auto size = static_cast<uint64_t>(operand[source]);
      position += rest % size * strides[source];
      rest /= size;
    }
  }
}

bool step_back(const LayerGraph& graph, NodeId node, Probes& probes) {
  const ops::CanonicalOp& op = graph.flow.op(node);
  if (op.family() == Op::kElementwise) return true;
  const std::optional<Ints> operand = sizes_for_probing(graph, op.operand(size_t{0}));
  if (!operand || sizes_for_probing(graph, graph.flow.first_result(node)) != probes.sizes ||
      element_count(*operand) != element_count(probes.sizes)) {
    return false;
  }
  const Attributes parameters = ops::resolved_parameters(graph.graph(), op);
  if (op.op == Op::kTranspose) {
    const Ints order = find(parameters, "order").as_ints();
    if (!std::ranges::is_permutation(order, index_range(0, operand->size()))) return false;
    undo_transpose(*operand, order, probes.positions);
  } else if (op.op == Op::kChannelShuffle) {
    const int64_t groups = find(parameters, "groups").as_int().value_or(0);
    if (operand->size() != 4 || op.has_channels_last() || groups < 1) return false;
    const Ints& sizes = *operand;
    if (sizes[1] % groups != 0) return false;
    undo_transpose({sizes[0], groups, sizes[1] / groups, sizes[2] * sizes[3]}, {0, 2, 1, 3},
                   probes.positions);
  }
  probes.sizes = *operand;
  return true;
}

// Whether equal shapes at these two layers mean equal layouts.
bool lay_out_alike(const LayerPair& pair) {
  const Layer& left = pair.layer(kLeft);
  const Layer& right = pair.layer(kRight);
  if (left.op != right.op || !left.pattern != !right.pattern) return false;
  if (left.is_end() || right.is_end()) return true;
  if (left.op == Op::kAttention || left.op == Op::kMatmul || ops::is_opaque(left.op)) {
    const auto hashes = [&](size_t side) {
      return pair.graph(side).node_hashes[pair.layer(side).node];
    };
    return hashes(kLeft) == hashes(kRight);
  }
  return pair.op(kLeft).has_channels_last() == pair.op(kRight).has_channels_last();
}

std::string source_text(const LayerGraph& graph, const LayerInput& input) {
  const Layer& source = graph.layers[input.from];
  const ValueId value = input.value == kNone ? source.result : graph.flow.source(input.value);
  return value == kNone ? std::string(title_of(graph, source)) : in_quotes(graph.value(value).name);
}

}  // namespace

std::vector<EdgePair> pair_edges(const LayerPair& pair, const Matching& matching,
                                 Changes& changes) {
  const Layer& layer = pair.layer(kLeft);
  const std::vector<LayerInput>& left = layer.inputs;
  const std::vector<LayerInput>& right = pair.layer(kRight).inputs;
  // Formats agree on the order of operands only where the operation is a canonical one.
  const bool order_counts = !is_commutative(layer) && left.size() == right.size() &&
                            (pair.is_same_format() || !ops::is_opaque(layer.op)) &&
                            layer.op != Op::kAttention;

  std::vector<EdgePair> edges;
  std::vector<bool> is_taken(right.size());
  std::vector<const LayerInput*> unpaired;
  bool is_reordered = false;
  for (size_t index = 0; index < left.size(); ++index) {
    const LayerId source = matching.partners[kLeft][left[index].from];
    if (source == kNone) continue;
    const auto fits = [&](size_t other) {
      return other < right.size() && !is_taken[other] && right[other].from == source &&
             (right[other].result == left[index].result || !pair.is_same_format());
    };
    size_t other = index;
    if (!fits(other) && right.size() <= kMostInputsSearched) {
      for (other = 0; other < right.size() && !fits(other);) ++other;
    }
    if (!fits(other)) {
      unpaired.push_back(&left[index]);
      continue;
    }
    is_taken[other] = true;
    is_reordered |= other != index;
    edges.push_back({{&left[index], &right[other]},
                     {pair.graph(kLeft).layout_path(left[index]),
                      pair.graph(kRight).layout_path(right[other])}});
  }

  if (is_reordered && order_counts) {
    changes.push_back({"inputs", "in order", "reordered", true, "its inputs are in another order"});
  }
  for (size_t other = 0; other < right.size() && !unpaired.empty(); ++other) {
    if (is_taken[other] || matching.partners[kRight][right[other].from] == kNone) continue;
    changes.push_back(change_of("input", source_text(pair.graph(kLeft), *unpaired.back()),
                                source_text(pair.graph(kRight), right[other]), true));
    unpaired.pop_back();
  }
  return edges;
}

bool reorders_differently(const LayerPair& pair, const EdgePair& edges) {
  if (edges.paths[kLeft].empty() && edges.paths[kRight].empty()) return false;
  const LayerPair sources{pair.graphs, {edges.inputs[kLeft]->from, edges.inputs[kRight]->from}};
  if (!lay_out_alike(pair) || !lay_out_alike(sources)) return false;
  const std::optional<Ints> sizes =
      sizes_for_probing(pair.graph(kLeft), edges.inputs[kLeft]->value);
  if (!sizes || sizes != sizes_for_probing(pair.graph(kRight), edges.inputs[kRight]->value)) {
    return false;
  }

  Probes start{*sizes, index_range(0, kProbes)};
  for (uint64_t& position : start.positions) position = mix(position, 0) % *element_count(*sizes);
  std::array<Probes, 2> probes{start, start};
  for (const size_t side : {kLeft, kRight}) {
    for (const NodeId node : edges.paths[side]) {
      if (!step_back(pair.graph(side), node, probes[side])) return false;
    }
  }
  return probes[kLeft].sizes == probes[kRight].sizes && probes[kLeft] != probes[kRight];
}

}  // namespace netloupe::compare
