#include "deploy/deployment.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "deploy/cut.h"
#include "deploy/schedule.h"
#include "io/error.h"
#include "io/range.h"
#include "io/text.h"

namespace netloupe::deploy {
namespace {

// The model's properties in which readers give a compiler's plan for the activations.
constexpr std::string_view kPlanProperties[] = {"activation memory", "working memory",
                                                "memory pool", "scratch buffer"};

api::SizedValue sized_value(const Model& model, GraphId graph, ValueId id) {
  const Value& value = model.graphs[graph].values[id];
  return {id, value.name, value.type_text(), value.shape ? shape_text(*value.shape) : "",
          value_bytes(model, graph, id)};
}

std::vector<api::SizedValue> sized_values(const Model& model, GraphId graph,
                                          const std::vector<ValueId>& ids) {
  std::vector<api::SizedValue> values;
  values.reserve(ids.size());
  for (const ValueId id : ids) values.push_back(sized_value(model, graph, id));
  return values;
}

api::MemoryStep step_at(const Graph& graph, const MemoryUse& use, size_t step) {
  const NodeId node = use.steps[step];
  return {static_cast<uint32_t>(step), node, node_name(graph, node), graph.nodes[node].title(),
          use.live_bytes[step]};
}

std::vector<api::MemoryStep> chart_of(const Graph& graph, const MemoryUse& use,
                                      uint64_t most_bars) {
  const uint64_t count = use.steps.size();
  const uint64_t bars = std::min(count, most_bars);
  const auto first = use.live_bytes.begin();
  std::vector<api::MemoryStep> chart;
  for (uint64_t bar = 0; bar < bars; ++bar) {
    const auto fullest = std::max_element(first + static_cast<ptrdiff_t>(bar * count / bars),
                                          first + static_cast<ptrdiff_t>((bar + 1) * count / bars));
    chart.push_back(step_at(graph, use, static_cast<size_t>(fullest - first)));
  }
  return chart;
}

std::vector<ValueId> alive_at(const MemoryUse& use, size_t step) {
  std::vector<Lifetime> alive;
  for (const Lifetime& life : use.lifetimes) {
    if (life.first <= step && step <= life.last) alive.push_back(life);
  }
  std::ranges::stable_sort(alive, std::greater(), &Lifetime::bytes);
  std::vector<ValueId> values;
  values.reserve(alive.size());
  for (const Lifetime& life : alive) values.push_back(life.value);
  return values;
}

std::vector<api::PlannedMemory> compilers_plan(const Model& model) {
  std::vector<api::PlannedMemory> plan;
  for (const std::string_view name : kPlanProperties) {
    const std::string_view size = find(model.properties, name).as_text();
    // A compiler that leaves the planning to its runtime writes 0.
    if (!size.empty() && size != byte_size_text(0)) plan.push_back({name, size});
  }
  return plan;
}

std::vector<api::UnsupportedOperator> by_operator(const Model& model, const TargetFit& fit) {
  NameIndex index;
  std::vector<api::UnsupportedOperator> groups;
  for (const UnsupportedNode& each : fit.unsupported) {
    const Graph& graph = model.graphs[each.graph];
    const std::string_view type = graph.nodes[each.node].title();
    const uint32_t place =
        index.insert(cat(type, " ", each.reason), static_cast<uint32_t>(groups.size()));
    if (place == groups.size()) groups.push_back({type, each.reason});
    groups[place].nodes.push_back({each.graph, each.node, node_name(graph, each.node)});
  }
  std::ranges::stable_sort(groups, std::greater(),
                           [](const auto& group) { return group.nodes.size(); });
  return groups;
}

std::optional<double> supported_mac_share(const TargetFit& fit,
                                          const std::vector<std::vector<Cost>>& costs) {
  double supported = 0;
  double all = 0;
  for (GraphId graph = 0; graph < costs.size(); ++graph) {
    for (NodeId node = 0; node < fit.support[graph].size(); ++node) {
      const Support support = fit.support[graph][node];
      if (support == Support::kFolded) continue;
      const std::optional<uint64_t>& macs = costs[graph][node].macs;
      if (!macs) return std::nullopt;
      all += static_cast<double>(*macs);
      if (support != Support::kUnsupported) supported += static_cast<double>(*macs);
    }
  }
  return all > 0 ? std::optional(supported / all) : std::nullopt;
}

}  // namespace

const Graph& Deployment::graph_at(GraphId graph) const {
  return model_.graphs[checked_index(graph, model_.graphs.size(), "the graph", "graphs")];
}

void Deployment::forget_outdated() {
  if (inference_.lock() == model_.inference) return;
  inference_ = model_.inference;
  memory_.assign(model_.graphs.size(), std::nullopt);
  fit_.reset();
}

const Deployment::GraphMemory& Deployment::memory_of(GraphId graph) {
  forget_outdated();
  std::optional<GraphMemory>& known = memory_[graph];
  if (known) return *known;
  known = {memory_use(model_, graph),
           std::vector<uint32_t>(model_.graphs[graph].nodes.size(), kNone)};
  for (uint32_t step = 0; step < known->use.steps.size(); ++step) {
    known->step_of[known->use.steps[step]] = step;
  }
  return *known;
}

void Deployment::add_memory_column() {
  if (std::exchange(has_memory_column_, true)) return;
  const auto cell = [this](GraphId graph, NodeId node) {
    const auto& [use, step_of] = memory_of(graph);
    if (node >= step_of.size() || step_of[node] == kNone) return overlay::Cell();
    const uint64_t bytes = use.live_bytes[step_of[node]];
    return overlay::Cell{.amount = bytes,
                         .note = use.peak_bytes ? "" : "≥ " + byte_size_text(bytes)};
  };
  columns_.set({.key = "liveBytes",
                .title = "Activation memory",
                .unit = overlay::Unit::kBytes,
                .aggregate = overlay::Aggregate::kMaximum,
                .is_in_table = false,
                .cell = cell});
}

api::MemoryReport Deployment::memory(const api::MemoryQuery& query) {
  const Graph& graph = graph_at(query.graph);
  add_memory_column();
  const auto& [use, step_of] = memory_of(query.graph);
  api::MemoryReport report{.peak_bytes = use.peak_bytes,
                           .why_unknown = use.why_unknown,
                           .per_image = costs_are_per_image(model_),
                           .steps = use.steps.size(),
                           .chart = chart_of(graph, use, query.bars),
                           .plan = compilers_plan(model_)};
  if (use.steps.empty()) return report;
  size_t listed = use.peak_step;
  if (query.node) {
    const uint32_t step =
        step_of[checked_index(*query.node, graph.nodes.size(), "the node", "nodes")];
    if (step != kNone) listed = step;
  }
  report.peak = step_at(graph, use, use.peak_step);
  report.listed = step_at(graph, use, listed);
  report.alive = sized_values(model_, query.graph, alive_at(use, listed));
  return report;
}

void Deployment::set_target(const std::string& name, const std::string& text) {
  target_ = within([&] { return Target::parse(text); }, printable(name));
  target_name_ = name;
  fit_.reset();
  const auto cell = [this](GraphId graph, NodeId node) {
    // A file of weights has no nodes, and its columns are asked for a cell per tensor.
    const std::vector<Support>& support = fit()->support[graph];
    return overlay::Cell{
        .category = std::to_underlying(node < support.size() ? support[node] : Support::kFolded)};
  };
  // In the order of Support.
  columns_.set({.key = "target",
                .title = "Target",
                .categories = {{"not run", "neutral", false},
                               {"supported", "good", false},
                               {"type unknown", "warning"},
                               {"unsupported", "bad"}},
                .cell = cell});
}

const TargetFit* Deployment::fit() {
  forget_outdated();
  if (target_ && !fit_) fit_ = target_fit(model_, *target_);
  return fit_ ? &*fit_ : nullptr;
}

std::optional<api::TargetReport> Deployment::target() {
  const TargetFit* found = fit();
  if (!found || !target_) return std::nullopt;
  api::TargetReport report{.name = target_name_,
                           .operators = target_->operator_count(),
                           .unsupported = found->unsupported.size(),
                           .hand_overs = found->hand_overs,
                           .crossing_values = found->crossing_values,
                           .crossing_bytes = found->crossing_bytes,
                           .supported_mac_share = supported_mac_share(*found, columns_.costs()),
                           .outside = by_operator(model_, *found)};
  for (const std::vector<Support>& graph : found->support) {
    report.supported += std::ranges::count(graph, Support::kSupported);
    report.unknown_type += std::ranges::count(graph, Support::kUnknownType);
  }
  report.supported += report.unknown_type;
  return report;
}

api::CutReport Deployment::cut(const api::CutQuery& query) {
  const Graph& graph = graph_at(query.graph);
  for (const NodeId id : query.nodes) checked_index(id, graph.nodes.size(), "the node", "nodes");
  for (const std::vector<ValueId>* ends : {&query.from, &query.to}) {
    for (const ValueId id : *ends) checked_index(id, graph.values.size(), "the value", "values");
  }
  Cut cut = cut_of(model_, query.graph, query.nodes, query.from, query.to);
  // People pick the two ends in either order.
  if (cut.nodes.empty() && !query.from.empty() && !query.to.empty()) {
    cut = cut_of(model_, query.graph, query.nodes, query.to, query.from);
  }
  api::CutReport report{.nodes = cut.nodes,
                        .per_image = costs_are_per_image(model_),
                        .inputs = sized_values(model_, query.graph, cut.inputs),
                        .outputs = sized_values(model_, query.graph, cut.outputs),
                        .also_used = sized_values(model_, query.graph, cut.also_used),
                        .interleaved = cut.is_interleaved};
  for (const overlay::ColumnPtr& column : columns_.all()) {
    if (column->unit == overlay::Unit::kNone || !column->is_in_table) continue;
    overlay::Total total;
    for (const NodeId node : cut.nodes) total.add(*column, column->cell(query.graph, node));
    const std::optional<overlay::Amount>& amount = total.cell.amount;
    report.totals.push_back({column->key, column->title, amount,
                             amount ? overlay::amount_text(*amount, column->unit) : "",
                             column->covers_all_nodes ? total.unknown : 0});
  }
  return report;
}

}  // namespace netloupe::deploy
