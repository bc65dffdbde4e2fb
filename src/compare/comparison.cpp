#include "compare/comparison.h"

#include <algorithm>
#include <deque>
#include <numeric>
#include <utility>

#include "compare/activations.h"
#include "compare/ends.h"
#include "io/limits.h"
#include "model/builder.h"

namespace netloupe::compare {
namespace {

constexpr uint64_t kElementsPerStep = 1 << 21;
// Planning a row takes about as long as comparing so many elements.
constexpr uint64_t kElementsPerRow = 1 << 10;
constexpr Limit kWindowLimit{1 << 18, "elements in one view of two tensors"};

uint64_t effort_of(const std::array<const Model*, 2>& models, const Row& row) {
  if (!row.is_match() || row.parts[kLeft].values.empty()) return kElementsPerRow;
  const RowPart& part = row.parts[kLeft];
  return kElementsPerRow +
         simplify::elements_of(models[kLeft]->graphs[part.graph].values[part.values.front()]);
}

// By role where the two have the same roles, else in order.
std::vector<std::pair<GraphId, GraphId>> pair_subgraphs(const LayerPair& pair) {
  const std::vector<SubgraphLink>& left = pair.node(kLeft).subgraphs;
  const std::vector<SubgraphLink>& right = pair.node(kRight).subgraphs;
  std::vector<std::pair<GraphId, GraphId>> pairs;
  for (size_t index = 0; index < left.size(); ++index) {
    const bool is_in_place = index < right.size() && right[index].role == left[index].role;
    const auto same = std::ranges::find(right, left[index].role, &SubgraphLink::role);
    if (!is_in_place && same != right.end()) {
      pairs.emplace_back(left[index].graph, same->graph);
    } else if (is_in_place || left.size() == right.size()) {
      pairs.emplace_back(left[index].graph, right[index].graph);
    }
  }
  return pairs;
}

// Whether it hands a graph to another device.
bool delegates(const LayerGraph& graph) {
  return std::ranges::any_of(graph.layers, [&](const Layer& layer) {
    return layer.op == ops::Op::kCall && !graph.graph().nodes[layer.node].device.empty();
  });
}

// ExecuTorch hands most of a network to a delegate, which is one call in the first graph. Returns
// the called graph that is larger than the first one, or else 0.
GraphId network_of(const LayerGraphs& graphs) {
  GraphId largest = 0;
  const LayerGraph& first = *graphs.front();
  for (const Layer& layer : first.layers) {
    if (layer.op != ops::Op::kCall) continue;
    for (const SubgraphLink& link : first.graph().nodes[layer.node].subgraphs) {
      if (graphs[link.graph]->layers.size() >= graphs[largest]->layers.size()) largest = link.graph;
    }
  }
  return largest;
}

// Lower comes first in the list.
std::pair<int, double> rank_of(const Row& row) {
  const api::Verdict verdict = row.verdict();
  if (verdict == api::Verdict::kChanged) return {0, 0};
  if (!row.is_match()) return {row.computes ? 1 : 5, 0};
  if (row.noise && !row.noise->exact) return {2, row.noise->snr_db};
  return {verdict == api::Verdict::kEquivalent ? 3 : 4, 0};
}

}  // namespace

class Comparison::WeightsJob final : public Job {
 public:
  explicit WeightsJob(Comparison* owner) : owner_(owner) {
    for (size_t index = 0; index < owner_->rows_.size(); ++index) {
      const uint64_t effort = effort_of(owner_->models_, owner_->rows_[index]);
      total_ += effort;
      if (index < owner_->rows_with_weights_compared_) finished_ += effort;
    }
  }

  bool done() const override { return is_done_; }
  double progress() const override {
    return is_done_ ? 1 : fraction(finished_ + within_row_, total_ + 1);
  }

  std::string step() override {
    size_t& next = owner_->rows_with_weights_compared_;
    for (uint64_t effort = 0; effort < kElementsPerStep && next < owner_->rows_.size();) {
      // Another job may have gone ahead meanwhile.
      if (!comparer_ || row_ != next) {
        row_ = next;
        comparer_.emplace(plan_of(owner_->rows_[row_]));
        effort += kElementsPerRow;
      }
      if (comparer_->done()) {
        finish_row();
        ++next;
      } else {
        const uint64_t elements = comparer_->advance(buffers_);
        effort += elements;
        within_row_ =
            std::min(within_row_ + elements, effort_of(owner_->models_, owner_->rows_[row_]));
      }
    }
    is_done_ = next == owner_->rows_.size();
    return "";
  }

 private:
  void finish_row() {
    Row& row = owner_->rows_[row_];
    WeightResult& result = comparer_->result();
    for (api::Change& change : result.changes) row.changes.push_back(std::move(change));
    row.noise = result.noise;
    row.is_rearranged = result.is_rearranged;
    row.is_stored_alike &= result.is_exact;
    owner_->unreadable_tensors_ += result.unreadable;
    owner_->order_.clear();
    finished_ += effort_of(owner_->models_, row);
    within_row_ = 0;
    comparer_.reset();
  }

  Comparison* owner_;
  std::optional<WeightComparer> comparer_;
  std::array<Floats, 2> buffers_;
  size_t row_ = 0;
  uint64_t total_ = 0;
  uint64_t finished_ = 0;
  uint64_t within_row_ = 0;
  bool is_done_ = false;
};

Comparison::Comparison(const Model& left, const Model& right) : models_{&left, &right} {
  for (const size_t side : {kLeft, kRight}) {
    for (GraphId graph = 0; graph < model(side).graphs.size(); ++graph) {
      graphs_[side].push_back(std::make_unique<LayerGraph>(model(side), graph));
    }
  }
  if (is_weight_file(left) || is_weight_file(right)) {
    is_related_ = add_tensor_rows(graphs_, rows_);
  } else {
    match_graphs();
  }
  index_rows();
}

// The first graphs belong together, and so do those of matched nodes. The rest go by name and
// order.
void Comparison::match_graphs() {
  std::array<std::vector<bool>, 2> is_paired{std::vector<bool>(graphs_[kLeft].size()),
                                             std::vector<bool>(graphs_[kRight].size())};
  std::deque<std::pair<GraphId, GraphId>> pending;
  const auto pair_up = [&](GraphId left, GraphId right) {
    if (is_paired[kLeft][left] || is_paired[kRight][right]) return;
    is_paired[kLeft][left] = is_paired[kRight][right] = true;
    pending.emplace_back(left, right);
  };
  std::array<GraphId, 2> networks{};
  if (model(kLeft).format != model(kRight).format ||
      delegates(*graphs_[kLeft].front()) != delegates(*graphs_[kRight].front())) {
    networks = {network_of(graphs_[kLeft]), network_of(graphs_[kRight])};
  }
  const auto match_pending = [&] {
    for (; !pending.empty(); pending.pop_front()) {
      const LayerGraph& left = *graphs_[kLeft][pending.front().first];
      const LayerGraph& right = *graphs_[kRight][pending.front().second];
      const bool is_first = left.id == networks[kLeft];
      const Matching matching = match_layers(left, right, !is_first);
      if (is_first) is_related_ = !matching.is_unrelated;
      if (is_first && is_related_) ends_ = end_changes(left, right, matching);
      const size_t first_row = rows_.size();
      add_graph_rows(left, right, matching, rows_);
      for (const Row& row : std::span(rows_).subspan(first_row)) {
        for (const LayerPair& pair : row.layers) {
          for (const auto& [ours, theirs] : pair_subgraphs(pair)) pair_up(ours, theirs);
        }
      }
    }
  };
  pair_up(networks[kLeft], networks[kRight]);
  match_pending();

  NameIndex by_name;
  for (const auto& graph : graphs_[kRight]) by_name.insert(graph->graph().name, graph->id);
  for (GraphId left = 0; left < graphs_[kLeft].size() && is_related_; ++left) {
    const std::string& name = graphs_[kLeft][left]->graph().name;
    if (!name.empty() && by_name.find(name) != kNone) pair_up(left, by_name.find(name));
    if (graphs_[kLeft].size() == graphs_[kRight].size()) pair_up(left, left);
    match_pending();
  }
  for (const size_t side : {kLeft, kRight}) {
    for (const auto& graph : graphs_[side]) {
      if (!is_paired[side][graph->id]) add_unmatched_rows(*graph, side, rows_);
    }
  }
}

bool Comparison::hides_layers() const {
  return std::ranges::any_of(graphs_, [](const LayerGraphs& side) {
    const LayerGraph& first = *side.front();
    return first.graph().order_only ||
           std::ranges::contains(first.layers, ops::Op::kCompiled, &Layer::op);
  });
}

void Comparison::index_rows() {
  for (const size_t side : {kLeft, kRight}) {
    const bool has_tensors = is_weight_file(model(side));
    for (const Graph& graph : model(side).graphs) {
      row_of_node_[side].emplace_back(has_tensors ? graph.values.size() : graph.nodes.size(),
                                      kNone);
    }
    for (uint32_t id = 0; id < rows_.size(); ++id) {
      const RowPart& part = rows_[id].parts[side];
      for (const uint32_t node : has_tensors ? part.values : part.nodes) {
        uint32_t& place = row_of_node_[side][part.graph][node];
        place = std::min(place, id);
      }
    }
  }
}

std::unique_ptr<Job> Comparison::weights_job() { return std::make_unique<WeightsJob>(this); }

const Row& Comparison::row_at(uint32_t id) const {
  return rows_[checked_index(id, rows_.size(), "the row", "rows")];
}

const std::vector<uint32_t>& Comparison::order() {
  if (!order_.empty()) return order_;
  std::vector<std::pair<std::pair<int, double>, uint32_t>> ranked;
  for (uint32_t id = 0; id < rows_.size(); ++id) ranked.emplace_back(rank_of(rows_[id]), id);
  std::ranges::sort(ranked);
  positions_.resize(rows_.size());
  for (const auto& [rank, id] : ranked) {
    positions_[id] = static_cast<uint32_t>(order_.size());
    order_.push_back(id);
  }
  return order_;
}

std::string_view name_of_part(const Model& model, const RowPart& part) {
  const Graph& graph = model.graphs[part.graph];
  if (part.main == kNone) return graph.values[part.values.front()].name;
  const Node& node = graph.nodes[part.main];
  if (!node.name.empty()) return node.name;
  for (const ValueId result : node.results()) {
    if (result != kNone) return graph.values[result].name;
  }
  return "";
}

api::ComparisonRow Comparison::row(uint32_t id) {
  const Row& own = row_at(id);
  order();
  const auto describe = [&](size_t side) -> std::optional<api::RowSide> {
    const RowPart& part = own.parts[side];
    if (!part.exists()) return std::nullopt;
    return api::RowSide{part.graph,
                        part.nodes,
                        part.main == kNone ? std::nullopt : std::optional(part.main),
                        part.values.empty() ? std::nullopt : std::optional(part.values.front()),
                        std::string(part.label),
                        std::string(name_of_part(model(side), part))};
  };
  return {id,           positions_[id], own.verdict(), describe(kLeft), describe(kRight),
          own.computes, own.changes,    own.noise};
}

std::vector<api::ComparisonRow> Comparison::list(uint32_t offset, uint32_t limit) {
  std::vector<api::ComparisonRow> page;
  for (size_t position = offset; position < rows_.size() && page.size() < limit; ++position) {
    page.push_back(row(order()[position]));
  }
  return page;
}

std::optional<api::ComparisonRow> Comparison::row_of_node(api::Side side, GraphId graph,
                                                          NodeId node) {
  const std::vector<std::vector<uint32_t>>& graphs = row_of_node_[static_cast<size_t>(side)];
  const std::vector<uint32_t>& nodes =
      graphs[checked_index(graph, graphs.size(), "the graph", "graphs")];
  const uint32_t id = nodes[checked_index(node, nodes.size(), "the node", "nodes")];
  return id == kNone ? std::nullopt : std::optional(row(id));
}

std::optional<api::ComparisonRow> Comparison::row_of_value(api::Side side, GraphId graph,
                                                           ValueId value) {
  for (uint32_t id = 0; id < rows_.size(); ++id) {
    const RowPart& part = rows_[id].parts[static_cast<size_t>(side)];
    if (part.graph == graph && std::ranges::contains(part.values, value)) return row(id);
  }
  return std::nullopt;
}

std::vector<api::ComparedParameter> Comparison::parameters(uint32_t id) const {
  std::vector<api::ComparedParameter> table;
  for (const LayerPair& pair : row_at(id).layers) {
    const size_t first = table.size();
    for (const size_t side : {kLeft, kRight}) {
      const Layer& layer = pair.layer(side);
      Attributes own = parameters_of(pair.graph(side), layer);
      if (!layer.activations.empty()) add(own, "activation", activations_text(layer));
      for (const Attribute& parameter : own) {
        if (parameter.role == Role::kDefault) continue;
        auto line = std::ranges::find(table.begin() + first, table.end(), parameter.name,
                                      &api::ComparedParameter::name);
        if (line == table.end()) line = table.insert(line, {parameter.name, "", ""});
        (side == kLeft ? line->left : line->right) = parameter_text(parameter);
      }
    }
  }
  return table;
}

std::optional<api::ComparedWeights> Comparison::weights(uint32_t id,
                                                        const api::WeightWindow& window) const {
  kWindowLimit.check(uint64_t{window.rows} * window.columns);
  const Row& own = row_at(id);
  const WeightPlan plan = plan_of(own);
  if (plan.tensors.empty()) return std::nullopt;
  AlignedWeights aligned = plan.tensors.front().aligned;
  if (own.is_rearranged) {
    std::optional<Rearrangement> found = find_rearrangement(aligned, plan.tensors.front().context);
    if (found) aligned = std::move(found->weights);
  }

  const auto part = [](uint64_t first, uint64_t count, uint64_t total) {
    return index_range(first, first < total ? std::min(count, total - first) : 0);
  };
  const Indexes rows = part(window.first_row, window.rows, aligned.rows());
  const Indexes columns = part(window.first_column, window.columns, aligned.columns());
  api::ComparedWeights view{aligned.rows(), aligned.columns()};
  if (rows.empty() || columns.empty()) return view;
  view.rows = static_cast<uint32_t>(rows.size());
  view.columns = static_cast<uint32_t>(columns.size());

  NoiseMeter meter(aligned, rows);
  meter.finish();
  std::array<Floats, 2> numbers;
  for (const size_t side : {kLeft, kRight}) aligned.read(side, rows, columns, numbers[side]);
  for (size_t index = 0; index < numbers[kLeft].size(); ++index) {
    const RowScaling& scaling = meter.row_scalings()[index / columns.size()];
    const auto real = [&](size_t side) {
      return numbers[side][index] * scaling.scale[side] + scaling.offset[side];
    };
    view.left.push_back(static_cast<float>(real(kLeft)));
    view.right.push_back(static_cast<float>(real(kRight)));
    view.difference.push_back(static_cast<float>(real(kRight) - real(kLeft)));
  }
  for (const RowScaling& scaling : meter.row_scalings()) {
    view.row_snr_db.push_back(static_cast<float>(scaling.snr_db));
  }
  return view;
}

std::vector<overlay::Column> Comparison::columns(api::Side side) {
  const auto row_of = [this, side](GraphId graph, NodeId node) -> const Row* {
    const uint32_t id = row_of_node_[static_cast<size_t>(side)][graph][node];
    return id == kNone ? nullptr : &rows_[id];
  };
  const auto is_main = [side](const Row& row, NodeId node) {
    const RowPart& part = row.parts[static_cast<size_t>(side)];
    return node == (part.main == kNone ? part.values.front() : part.main);
  };
  enum Category : uint8_t { kIdentical, kEquivalent, kLeftOver, kChanged };
  const auto verdict = [row_of, is_main](GraphId graph, NodeId node) -> overlay::Cell {
    const Row* row = row_of(graph, node);
    if (!row) return {};
    if (!row->is_match()) return {.category = row->computes ? kLeftOver : kNone};
    const auto change = std::ranges::find_if(row->changes, &api::Change::matters);
    if (change != row->changes.end()) {
      return {.category = kChanged, .note = is_main(*row, node) ? change->what : ""};
    }
    return {.category = row->verdict() == api::Verdict::kIdentical ? kIdentical : kEquivalent};
  };
  const auto noise = [row_of, is_main](GraphId graph, NodeId node) -> overlay::Cell {
    const Row* row = row_of(graph, node);
    if (!row || !row->noise || row->noise->exact || !is_main(*row, node)) return {};
    return {.amount = std::round(row->noise->snr_db * 10) / 10};
  };
  return {{.key = "verdict",
           .title = "Verdict",
           .categories = {{"identical", "neutral", false},
                          {"equivalent", "good", false},

                          {"only here", "warning"},
                          {"changed", "bad", false}},
           .cell = verdict},
          {.key = "noise",
           .title = "Weights' signal to noise",
           .brief = "SNR",
           .unit = overlay::Unit::kReal,
           .suffix = "dB",
           .aggregate = overlay::Aggregate::kMinimum,
           .cell = noise}};
}

}  // namespace netloupe::compare
