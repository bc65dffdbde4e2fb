#include "check/budgets.h"

#include <algorithm>
#include <utility>

#include "analysis/costs.h"
#include "analysis/infer.h"
#include "deploy/memory.h"
#include "io/text.h"

namespace netloupe::check {
namespace {

using Costs = std::vector<std::vector<Cost>>;

struct NodePlace {
  GraphId graph = 0;
  NodeId node = kNone;
};

// How much the model needs of one thing.
struct Need {
  uint64_t amount = 0;      // At least this much, if there is a `why_unknown`.
  std::string why_unknown;  // With what to give.
  NodePlace largest;
  NodePlace unknown;
};

std::string with_sizes_to_give(const Model& model, const std::string& cause) {
  const Graph& main = model.graphs.front();
  for (const ValueId id : main.inputs) {
    const Value& input = main.values[id];
    if (input.shape && sizes_of(*input.shape)) continue;
    const std::string sizes = input.shape ? replaced(shape_text(*input.shape), "×", ",") : "SIZES";
    return cat(cause, ". Give the inputs' sizes, as numbers: --input ", input.name, "=", sizes);
  }
  if (!model.missing_files.empty()) {
    return cat(cause, ". Put ", in_quotes(model.missing_files.front()), " beside the model");
  }
  return cat(cause, ". Describe the operators that netloupe doesn't know with --metadata");
}

std::string why_cost_is_unknown(const Model& model, NodePlace place, uint64_t nodes) {
  const Node& node = model.graphs[place.graph].nodes[place.node];
  const ops::Op op = canonical_ops(model, place.graph)[place.node].op;
  const std::string cause =
      cat("it is unknown for ",
          nodes == 1 ? "this node" : cat(count_text(nodes), " nodes, this one first"));
  if (op == ops::Op::kCompiled) return cat(cause, ". Check the model that it was compiled from");
  if (op == ops::Op::kUnknown) {
    return cat(cause, ". Describe the operator ", in_quotes(node.type), " with --metadata");
  }
  if (!node.subgraphs.empty()) {
    return cat(cause,
               ", which runs a subgraph as the data decide. Check a model without control flow");
  }
  return with_sizes_to_give(model, cause);
}

Need summed(const Model& model, const Costs& costs, std::optional<uint64_t> Cost::* member) {
  Need need;
  uint64_t largest = 0;
  uint64_t unknown = 0;
  for (GraphId graph = 0; graph < costs.size(); ++graph) {
    for (NodeId node = 0; node < costs[graph].size(); ++node) {
      const std::optional<uint64_t> cost = costs[graph][node].*member;
      if (!cost && unknown++ == 0) need.unknown = {graph, node};
      if (cost > largest) {
        largest = *cost;
        need.largest = {graph, node};
      }
      need.amount += std::min(cost.value_or(0), UINT64_MAX - need.amount);
    }
  }
  if (unknown > 0) need.why_unknown = why_cost_is_unknown(model, need.unknown, unknown);
  return need;
}

bool has_graph(const Model& model) {
  return std::ranges::any_of(model.graphs, [](const Graph& graph) { return !graph.nodes.empty(); });
}

Need without_graph() { return {.why_unknown = "the file has no graph. Check the exported model"}; }

Need stored_tensors(const Model& model) {
  Need need;
  for (const Value& value : model.graphs.front().values) {
    if (value.tensor)
      need.amount += std::min(value.tensor->stored_bytes(), UINT64_MAX - need.amount);
  }
  if (!model.missing_files.empty())
    need.why_unknown = with_sizes_to_give(model, "a file is missing");
  return need;
}

Need peak_memory(const Model& model) {
  const deploy::MemoryUse use = deploy::memory_use(model, 0);
  Need need{.why_unknown = use.why_unknown};
  if (use.steps.empty()) return need;
  need.amount = use.live_bytes[use.peak_step];
  need.largest = {0, use.steps[use.peak_step]};
  return need;
}

void hold_to(double budget, const Need& need, const char* name, std::string_view unit,
             const char* largest_is, Findings& findings) {
  const bool is_over = static_cast<double>(need.amount) > budget;
  if (!is_over && need.why_unknown.empty()) return;
  const NodePlace place = is_over ? need.largest : need.unknown;
  std::string message = "the budget can't be evaluated: " + need.why_unknown;
  if (is_over) {
    message = cat("the model needs ", need.why_unknown.empty() ? "" : "at least ",
                  count_text(need.amount), " ", unit, ", but the budget is ",
                  count_text(static_cast<uint64_t>(std::max(budget, 0.0))),
                  place.node == kNone ? "" : largest_is);
  }
  if (place.node == kNone) {
    findings.about_model(name, Problem::kBudget, std::move(message));
  } else {
    findings.about_node(place.graph, place.node, Problem::kBudget, std::move(message)).name = name;
  }
}

}  // namespace

void check_budgets(const Model& model, const api::CheckRequest& request, Findings& findings) {
  const Costs costs = request.max_macs || request.max_weight_bytes ? node_costs(model) : Costs();
  const std::string_view per_image = costs_are_per_image(model) ? " per image" : "";
  constexpr const char* kTakesMost = ". This node takes the most";
  if (request.max_macs) {
    hold_to(*request.max_macs,
            has_graph(model) ? summed(model, costs, &Cost::macs) : without_graph(), "max-macs",
            cat("multiply-accumulates", per_image), kTakesMost, findings);
  }
  if (request.max_weight_bytes) {
    hold_to(*request.max_weight_bytes,
            has_graph(model) ? summed(model, costs, &Cost::weight_bytes) : stored_tensors(model),
            "max-weight-bytes", "bytes of weights", kTakesMost, findings);
  }
  if (request.max_peak_memory) {
    hold_to(*request.max_peak_memory, peak_memory(model), "max-peak-memory",
            cat("bytes of activations", per_image), ". The peak is at this node", findings);
  }
}

void check_target(const deploy::TargetFit& fit, Findings& findings) {
  for (const deploy::UnsupportedNode& outside : fit.unsupported) {
    findings.about_node(outside.graph, outside.node, Problem::kUnsupported,
                        "the target doesn't support it: " + outside.reason);
  }
  // A gate must not pass what it could not judge.
  for (GraphId graph = 0; graph < fit.support.size(); ++graph) {
    for (NodeId node = 0; node < fit.support[graph].size(); ++node) {
      if (fit.support[graph][node] != deploy::Support::kUnknownType) continue;
      findings.about_node(graph, node, Problem::kUnsupported,
                          "the target supports it in some element types, and its own is unknown");
    }
  }
}

}  // namespace netloupe::check
