#include "analysis/costs.h"

#include <algorithm>

#include "analysis/shapes/rules.h"
#include "io/text.h"

namespace netloupe {
namespace {

using shapes::Kind;
using shapes::Operation;
using shapes::Term;
using Count = std::optional<uint64_t>;

void add_to(Count& total, const Count& amount) {
  if (total && amount) {
    *total += std::min(*amount, UINT64_MAX - *total);
  } else {
    total.reset();
  }
}

Count count_of(const Term& term) {
  if (!(term.number() >= 0)) return std::nullopt;
  return term.factor < 0x1p64 ? static_cast<uint64_t>(term.factor) : UINT64_MAX;
}

Count element_total(const shapes::Fact& fact) {
  return fact.shape ? count_of(shapes::product(*fact.shape)) : std::nullopt;
}

Count bytes_of(const shapes::Fact& fact) {
  if (!fact.shape || bit_width(fact.type) == 0) return std::nullopt;
  return count_of(std::ceil(shapes::product(*fact.shape).number() * bit_width(fact.type) / 8));
}

// Constants of these types are indexes, axes and masks, unless a layer takes them.
bool looks_like_weights(const Value& value) {
  const bool is_index = value.type == ElementType::kInt32 || value.type == ElementType::kInt64 ||
                        value.type == ElementType::kBool || value.type == ElementType::kString;
  return !is_index || (value.quantization && !value.quantization->scale.empty());
}

// Whether a node without a rule for it might multiply.
bool may_multiply(const Node& node) {
  const std::string_view category = node.category();
  return !node.subgraphs.empty() || category.empty() || category == "Layer" ||
         category == "Attention" || category == "Custom";
}

Count macs_of(Operation& operation, const Kind* kind, const shapes::Fact* output) {
  Term macs;
  if (operation.has("macs")) {
    macs = shapes::product(operation.terms("macs"));
  } else if (kind && kind->macs) {
    macs = kind->macs(operation, output && output->shape ? *output->shape : shapes::Terms(1));
  } else if (!may_multiply(operation.node())) {
    macs = 0;
  }
  return operation.failed() ? std::nullopt : count_of(macs);
}

class GraphCosts {
 public:
  GraphCosts(const Model& model, GraphId id, NameIndex& counted)
      : lower_(model.lower), graph_(model.graphs[id]), id_(id), counted_(counted) {
    facts_.reserve(graph_.values.size());
    for (const Value& value : graph_.values) {
      origins_.push_back(value.constant ? static_cast<ValueId>(facts_.size()) : kNone);
      facts_.emplace_back(value, symbols_);
    }
  }

  std::vector<Cost> compute() {
    if (graph_.order_only) return std::vector<Cost>(graph_.nodes.size());
    for (const NodeId id : shapes::topological_order(graph_)) follow_weights(graph_.nodes[id]);
    std::vector<Cost> costs;
    costs.reserve(graph_.nodes.size());
    for (const Node& node : graph_.nodes) costs.push_back(cost_of(node));
    return costs;
  }

 private:
  ValueId input_at(const Operation& operation, double position) const {
    const std::vector<ValueId>& inputs = operation.sources().inputs;
    const bool exists = position >= 0 && position < static_cast<double>(inputs.size());
    return exists ? inputs[static_cast<size_t>(position)] : kNone;
  }

  ValueId operand(const Operation& operation, size_t index) const {
    return input_at(operation, static_cast<double>(operation.position(index)));
  }

  // Notes the constant that a node's output is a form of.
  void follow_weights(const Node& node) {
    const std::vector<ValueId> results = node.results();
    const auto is_weight = [&](ValueId id) { return id != kNone && origins_[id] != kNone; };
    if (results.empty() || results[0] == kNone ||
        std::ranges::none_of(node.operands(), is_weight)) {
      return;
    }
    const Operation operation(lower_, graph_, node, facts_, symbols_);
    const Kind* kind = shapes::find_kind(operation.kind());
    const ValueId data = operand(operation, 0);
    if (!kind || !is_weight(data)) return;
    if (kind->passes_weights) origins_[results[0]] = origins_[data];
    // Files without weights fill them in at run time.
    if (operation.kind() == "fill") origins_[results[0]] = results[0];
  }

  Cost cost_of(const Node& node) {
    Operation operation(lower_, graph_, node, facts_, symbols_);
    const Kind* kind = shapes::find_kind(operation.kind());
    Cost cost{.parameters = 0, .weight_bytes = 0, .output_bytes = 0};
    const shapes::Fact* first_output = nullptr;
    for (const ValueId id : node.results()) {
      if (id == kNone) continue;
      if (!first_output) first_output = &facts_[id];
      add_to(cost.output_bytes, bytes_of(facts_[id]));
    }
    // A layer with one operand keeps its weights where we can't see them.
    const bool is_layer = kind && kind->macs && operation.kind() != "einsum";
    const bool may_hide_weights = is_layer || (may_multiply(node) && node.subgraphs.empty());
    if (may_hide_weights && operation.operand_count() < 2) {
      cost.parameters = cost.weight_bytes = std::nullopt;
    }
    add_weights(cost, operation, kind);
    cost.macs = macs_of(operation, kind, first_output);
    return cost;
  }

  void add_weights(Cost& cost, Operation& operation, const Kind* kind) {
    const bool is_listed = operation.has("weights");
    std::vector<ValueId> candidates;
    for (const Term& position : operation.terms("weights")) {
      candidates.push_back(input_at(operation, position.number()));
    }
    const uint8_t most = kind ? kind->weight_operands : shapes::kAllOperands;
    for (size_t index = 0; index < operation.operand_count() && !is_listed; ++index) {
      if (index < most || most == shapes::kAllOperands) {
        candidates.push_back(operand(operation, index));
      }
    }

    const bool takes_any = is_listed || (kind && kind->macs);
    for (const ValueId id : candidates) {
      const ValueId origin = id == kNone ? kNone : origins_[id];
      if (origin == kNone) continue;
      const Value& value = graph_.values[origin];
      const bool is_weights =
          takes_any || (looks_like_weights(graph_.values[id]) && element_count_of(origin) != 1);
      if (!is_weights || !is_first_use(origin)) continue;
      const bool is_packed = id == operand(operation, 1) && operation.has("weight_count");
      add_to(cost.parameters, is_packed ? count_of(shapes::product(operation.terms("weight_count")))
                                        : element_count_of(origin));
      const bool is_stored = value.tensor && value.tensor->stored_bytes() > 0;
      add_to(cost.weight_bytes,
             is_stored ? value.tensor->stored_bytes() : bytes_of(facts_[origin]));
    }
  }

  Count element_count_of(ValueId id) const {
    const Value& value = graph_.values[id];
    return !value.shape && value.tensor ? element_count(value.tensor->dims)
                                        : element_total(facts_[id]);
  }

  bool is_first_use(ValueId id) {
    const Tensor* tensor = graph_.values[id].tensor.get();
    std::string key;
    if (tensor && !tensor->bytes.empty()) {
      key = cat(reinterpret_cast<uintptr_t>(tensor->bytes.source()), " ",
                tensor->bytes.file_offset(), " ", tensor->bytes.size());
    } else {
      key = tensor ? cat(reinterpret_cast<uintptr_t>(tensor)) : cat(id_, " ", id);
    }
    if (counted_.find(key) != kNone) return false;
    counted_.insert(key, 0);
    return true;
  }

  Lowering lower_;
  const Graph& graph_;
  GraphId id_;
  NameIndex& counted_;
  shapes::Symbols symbols_;
  shapes::Facts facts_;
  std::vector<ValueId> origins_;  // For each value: the weight that it is a form of, or kNone.
};

}  // namespace

std::vector<std::vector<Cost>> node_costs(const Model& model) {
  NameIndex counted;
  std::vector<std::vector<Cost>> costs;
  for (GraphId id = 0; id < model.graphs.size(); ++id) {
    costs.push_back(GraphCosts(model, id, counted).compute());
  }
  return costs;
}

}  // namespace netloupe
