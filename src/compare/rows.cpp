// A row is a set of boxes of both simplified graphs, joined by the layers that were matched.
#include "compare/rows.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "compare/edges.h"

namespace netloupe::compare {
namespace {

using simplify::BoxId;

// A pad that several layers share must not tie them into one row.
bool has_own_pad(const LayerPair& pair, size_t side) {
  const NodeId pad = pair.layer(side).pad;
  return pad != kNone && pair.graph(side).flow.sole_user(pad) != kNone;
}

// By node.
std::vector<bool> computing_nodes(const LayerGraph& graph) {
  std::vector<bool> computes(graph.graph().nodes.size());
  for (NodeId node = 0; node < computes.size(); ++node) {
    computes[node] = graph.flow.kind(node) == simplify::NodeKind::kLayer && !graph.is_layout[node];
  }
  for (const Layer& layer : graph.layers) {
    if (!layer.computes && layer.node != kNone) computes[layer.node] = false;
    if (layer.pad != kNone) computes[layer.pad] = false;
  }
  return computes;
}

// The first box that computes speaks for the row.
void add_box(const LayerGraph& graph, BoxId id, const std::vector<bool>& computes, size_t side,
             Row& row) {
  const simplify::Box& box = graph.simplified.boxes[id];
  RowPart& part = row.parts[side];
  part.graph = graph.id;
  part.nodes.insert(part.nodes.end(), box.nodes.begin(), box.nodes.end());
  row.computes |= computes[box.main];
  if (part.main == kNone || (computes[box.main] && !computes[part.main])) {
    part.main = box.main;
    part.label = box.label;
  }
  if (part.values.empty() && !box.weights.empty()) part.values = {box.weights.front().stored};
}

class RowMaker {
 public:
  RowMaker(const LayerGraph& left, const LayerGraph& right, const Matching& matching,
           std::vector<Row>& rows)
      : graphs_{&left, &right},
        matching_(matching),
        rows_(rows),
        first_row_(rows.size()),
        parents_(left.simplified.boxes.size() + right.simplified.boxes.size()),
        is_path_paired_{std::vector<bool>(left.is_layout.size()),
                        std::vector<bool>(right.is_layout.size())},
        is_fused_away_{std::vector<bool>(left.layers.size()),
                       std::vector<bool>(right.layers.size())} {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  void make() {
    for_each_pair([&](const LayerPair& pair) { join_layers(pair); });
    make_rows();
    for (auto& [box, change] : edge_changes_) row_of(box).changes.push_back(std::move(change));
    for_each_pair([&](const LayerPair& pair) { describe_layers(pair); });
    for (const size_t side : {kLeft, kRight}) report_unmatched_layers(side);
    for (size_t index = first_row_; index < rows_.size(); ++index) finish(rows_[index]);
  }

 private:
  void for_each_pair(const auto& visit) const {
    for (LayerId id = 0; id < graphs_[kLeft]->layers.size(); ++id) {
      const LayerId other = matching_.partners[kLeft][id];
      if (other != kNone) visit(LayerPair{graphs_, {id, other}});
    }
  }

  // The boxes of both sides are numbered in one row.
  uint32_t box_of(size_t side, NodeId node) const {
    const size_t first = side == kLeft ? 0 : graphs_[kLeft]->simplified.boxes.size();
    return static_cast<uint32_t>(first + graphs_[side]->simplified.box_of_node[node]);
  }

  uint32_t root_of(uint32_t box) {
    while (parents_[box] != box) box = parents_[box] = parents_[parents_[box]];
    return box;
  }

  void join(uint32_t one, uint32_t other) {
    const auto [first, second] = std::minmax({root_of(one), root_of(other)});
    parents_[second] = first;
  }

  Row& row_of(uint32_t box) { return rows_[row_of_root_[root_of(box)]]; }

  void join_layers(const LayerPair& pair) {
    const bool is_end = pair.layer(kLeft).is_end();
    uint32_t own = is_end ? kNone : box_of(kLeft, pair.layer(kLeft).node);
    for (const size_t side : {kLeft, kRight}) {
      const Layer& layer = pair.layer(side);
      if (is_end) break;
      join(own, box_of(side, layer.node));
      if (has_own_pad(pair, side)) join(own, box_of(side, layer.pad));
      for (const NodeId node : layer.affine_nodes) join(own, box_of(side, node));
      join_recorded_followers(pair, side, own);
      if (is_activation_dropped_with_head(pair, side)) continue;
      for (const NodeId node : layer.activation_nodes) join(own, box_of(side, node));
    }

    const NodeId left_pad = pair.layer(kLeft).pad;
    const NodeId right_pad = pair.layer(kRight).pad;
    if (left_pad != kNone && right_pad != kNone && !has_own_pad(pair, kLeft) &&
        !has_own_pad(pair, kRight)) {
      join(box_of(kLeft, left_pad), box_of(kRight, right_pad));
    }

    Changes changes;
    for (const EdgePair& edges : pair_edges(pair, matching_, changes)) {
      uint32_t blamed = join_paths(edges);
      if (!reorders_differently(pair, edges)) continue;
      // A path that is gone has no row, and neither has an end.
      const NodeId source = graphs_[kLeft]->layers[edges.inputs[kLeft]->from].node;
      if (blamed == kNone) blamed = own;
      if (blamed == kNone && source != kNone) blamed = box_of(kLeft, source);
      if (blamed == kNone) continue;
      edge_changes_.emplace_back(blamed, api::Change{"element order", "in order", "reordered", true,
                                                     "the elements end up in another order"});
    }
    if (own == kNone) return;
    for (api::Change& change : changes) edge_changes_.emplace_back(own, std::move(change));
  }

  // Takes in the unmatched layers after this side's that the other side's compiler says it fused.
  void join_recorded_followers(const LayerPair& pair, size_t side, uint32_t own) {
    const std::vector<Layer>& layers = graphs_[side]->layers;
    const Layer* layer = &pair.layer(side);
    for (size_t count = 1; count < pair.node(1 - side).source_layers.size(); ++count) {
      if (layer->users.size() != 1) return;
      const LayerId id = layer->users.front();
      layer = &layers[id];
      if (layer->is_end() || layer->kind == LayerKind::kLinear) return;
      if (matching_.partners[side][id] != kNone || !records_fusing(pair, 1 - side, layer->node))
        return;
      is_fused_away_[side][id] = true;
      join(own, box_of(side, layer->node));
      for (const NodeId node : layer->activation_nodes) join(own, box_of(side, node));
    }
  }

  // Pairs reshapes and transposes one by one if they are alike, else all with all. Returns the box
  // of the first that differs, or kNone.
  uint32_t join_paths(const EdgePair& edges) {
    std::array<std::vector<NodeId>, 2> paths = edges.paths;
    for (const size_t side : {kLeft, kRight}) {
      std::erase_if(paths[side], [&](NodeId node) { return is_path_paired_[side][node]; });
    }
    if (paths[kLeft].empty() || paths[kRight].empty()) return kNone;
    const auto is_alike = [&](NodeId left, NodeId right) {
      return graphs_[kLeft]->flow.op(left).op == graphs_[kRight]->flow.op(right).op;
    };
    const bool one_by_one = std::ranges::equal(paths[kLeft], paths[kRight], is_alike);
    uint32_t blamed = box_of(kLeft, paths[kLeft].front());
    for (const size_t side : {kLeft, kRight}) {
      for (size_t index = 0; index < paths[side].size(); ++index) {
        const NodeId node = paths[side][index];
        const NodeId left = paths[kLeft][one_by_one ? index : 0];
        is_path_paired_[side][node] = true;
        join(box_of(kLeft, left), box_of(side, node));
        if (graphs_[kLeft]->node_hashes[left] != graphs_[side]->node_hashes[node]) {
          blamed = box_of(kLeft, left);
        }
      }
    }
    return blamed;
  }

  void make_rows() {
    row_of_root_.assign(parents_.size(), kNone);
    uint32_t number = 0;
    for (const size_t side : {kLeft, kRight}) {
      const std::vector<bool> computes = computing_nodes(*graphs_[side]);
      for (BoxId box = 0; box < graphs_[side]->simplified.boxes.size(); ++box, ++number) {
        if (root_of(number) == number) {
          row_of_root_[number] = static_cast<uint32_t>(rows_.size());
          rows_.emplace_back();
        }
        add_box(*graphs_[side], box, computes, side, row_of(number));
      }
    }
  }

  void describe_layers(const LayerPair& pair) {
    const Layer& left = pair.layer(kLeft);
    if (left.is_end()) return;
    Row& row = row_of(box_of(kLeft, left.node));
    row.layers.push_back(pair);
    add_layer_changes(pair, row.changes);
  }

  // One that shares its box with a matched layer can't be left over.
  void report_unmatched_layers(size_t side) {
    const LayerGraph& graph = *graphs_[side];
    std::vector<bool> precedes_match(graph.layers.size());
    for (size_t id = graph.layers.size(); id-- > 0;) {
      const Layer& layer = graph.layers[id];
      const bool is_matched = matching_.partners[side][id] != kNone;
      if (precedes_match[id] || (is_matched && layer.kind == LayerKind::kLinear)) {
        for (const LayerInput& input : layer.inputs) precedes_match[input.from] = true;
      }
      if (!layer.computes || is_matched) continue;
      Row& row = row_of(box_of(side, layer.node));
      row.precedes_match |= precedes_match[id];
      if (!row.is_match()) continue;
      const std::string title(title_of(graph, layer));
      const std::string other = is_fused_away_[side][id] ? "fused" : "none";
      row.changes.push_back(change_of("operation", side == kLeft ? title : other,
                                      side == kLeft ? other : title, !is_fused_away_[side][id]));
    }
  }

  bool is_stored_alike(const Row& row) const {
    std::array<Hash, 2> sums{};
    for (const size_t side : {kLeft, kRight}) {
      for (const NodeId node : row.parts[side].nodes)
        sums[side] += graphs_[side]->node_hashes[node];
    }
    return sums[kLeft] == sums[kRight] &&
           graphs_[kLeft]->model.format == graphs_[kRight]->model.format;
  }

  void finish(Row& row) const {
    row.is_stored_alike = is_stored_alike(row);
    for (RowPart& part : row.parts) std::ranges::sort(part.nodes);
  }

  std::array<const LayerGraph*, 2> graphs_;
  const Matching& matching_;
  std::vector<Row>& rows_;
  size_t first_row_;
  std::vector<uint32_t> parents_;  // Of a forest of boxes, in which each tree is a row.
  std::vector<uint32_t> row_of_root_;
  std::array<std::vector<bool>, 2> is_path_paired_;             // By node.
  std::array<std::vector<bool>, 2> is_fused_away_;              // By layer.
  std::vector<std::pair<uint32_t, api::Change>> edge_changes_;  // With the box to blame.
};

}  // namespace

api::Verdict Row::verdict() const {
  if (!is_match())
    return parts[kLeft].exists() ? api::Verdict::kOnlyLeft : api::Verdict::kOnlyRight;
  if (std::ranges::any_of(changes, &api::Change::matters)) return api::Verdict::kChanged;
  return is_stored_alike && changes.empty() ? api::Verdict::kIdentical : api::Verdict::kEquivalent;
}

WeightPlan plan_of(const Row& row) {
  WeightPlan plan;
  if (row.plan_tensors) row.plan_tensors(plan);
  for (const LayerPair& pair : row.layers) plan_layers(pair, plan);
  return plan;
}

void add_graph_rows(const LayerGraph& left, const LayerGraph& right, const Matching& matching,
                    std::vector<Row>& rows) {
  RowMaker(left, right, matching, rows).make();
}

void add_unmatched_rows(const LayerGraph& graph, size_t side, std::vector<Row>& rows) {
  std::vector<bool> computes = computing_nodes(graph);
  // What a call computes is counted in the graph that it calls.
  for (const Layer& layer : graph.layers) {
    if (layer.op == ops::Op::kCall && !graph.graph().nodes[layer.node].subgraphs.empty()) {
      computes[layer.node] = false;
    }
  }
  for (BoxId box = 0; box < graph.simplified.boxes.size(); ++box) {
    add_box(graph, box, computes, side, rows.emplace_back());
  }
}

}  // namespace netloupe::compare
