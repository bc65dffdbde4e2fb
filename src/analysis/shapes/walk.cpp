// A graph is walked once for each call of it, with that call's arguments, and its values keep what
// all the calls have in common. Work is bounded by a multiple of the model's size.
#include "analysis/shapes/walk.h"

#include <algorithm>
#include <utility>

#include "analysis/order.h"
#include "analysis/shapes/rules.h"
#include "io/limits.h"
#include "io/text.h"
#include "ops/canonicalize.h"

namespace netloupe::shapes {
namespace {

constexpr int64_t kBaseWork = 1'000'000;
constexpr int32_t kWorkPerPart = 64;
constexpr size_t kMostOutputs = 10'000;

using ops::CallSite;

// What one call of a node costs.
struct MacCount {
  GraphId graph;
  NodeId node;
  double macs;
};

struct GraphState {
  Facts common;
  uint32_t walks = 0;
  bool is_active = false;
  bool is_called = false;
};

// What all walks share.
struct Walks {
  // False once the work is used up.
  bool spend(size_t amount) {
    work -= static_cast<int64_t>(amount);
    return work >= 0;
  }

  Model& model;
  Symbols& symbols;
  ops::Canonicalizer canonicalizer;
  Inference inference;
  std::vector<GraphState> states;
  int64_t work = kBaseWork;
  uint32_t depth = 0;
  bool missed_a_call = false;
  bool has_given_sizes = false;
};

size_t size_of(const Fact& fact) { return 1 + (fact.shape ? fact.shape->size() : 0); }

// Recurrent models put the time before the batch.
bool names_a_length(std::string_view symbol) {
  const std::string name = lowercase(symbol);
  const auto is_in_name = [&](std::string_view word) { return name.contains(word); };
  return !name.contains("batch") &&
         (name == "t" || std::ranges::any_of(words("seq len time frame step token"), is_in_name));
}

// A constant whose file gives only the number of its elements, or whose file is missing.
bool can_take_shape(const Value& constant, std::span<const SymbolicDim> sizes) {
  if (sizes.size() > limits::kRank.most ||
      !(product(sizes).number() <= static_cast<double>(limits::kElements.most))) {
    return false;
  }
  if (!constant.tensor) return !constant.shape || !element_count(*constant.shape);
  const Ints& stored = constant.tensor->dims;
  return stored.size() == 1 && product(sizes) == static_cast<double>(stored[0]) &&
         (!constant.shape || constant.shape->size() == 1);
}

// Whether a node that has no rule for its multiply-accumulates might have some.
bool hides_macs(const Node& node, Op op) {
  if (!node.subgraphs.empty()) return op != Op::kCall;
  if (op == Op::kAttention || op == Op::kCompiled) return true;
  return is_opaque(op) && ops::may_be_layer(node);
}

SymbolicDim macs_of(RuleContext& context, const Node& node, const Fact* output) {
  SymbolicDim macs;
  if (context.has(Param::kMacs)) {
    macs = product(context.numbers(Param::kMacs));
  } else if (Count* rule = mac_rule(context.op().op)) {
    macs = rule(context, output && output->shape ? *output->shape : SymbolicDims(1));
  } else if (!hides_macs(node, context.op().op)) {
    macs = 0;
  }
  return context.failed() ? SymbolicDim() : macs;
}

// One walk over one graph.
class Walk final : public Caller {
 public:
  Walk(Walks& walks, GraphId id, const CallSite* call_site)
      : walks_(walks),
        id_(id),
        graph_(walks.model.graphs[id]),
        found_(walks.inference.graphs[id]),
        state_(walks.states[id]),
        call_site_(call_site) {}

  // Returns what is known of the graph's outputs.
  Facts run(const Facts& arguments, const Walk* outer) {
    found_.undo_log.undo(graph_);
    found_.undo_log.clear();
    state_.is_active = true;
    ++walks_.depth;
    facts_.reserve(graph_.values.size());
    for (const Value& value : graph_.values) {
      walks_.spend(size_of(facts_.emplace_back(value, walks_.symbols)));
    }
    if (outer) capture_from(*outer);
    for (size_t index = 0; index < graph_.inputs.size(); ++index) {
      learn(graph_.inputs[index], index < arguments.size() ? arguments[index] : Fact());
    }
    if (id_ == 0) assume_one_image();
    mac_counts_.reserve(graph_.nodes.size());
    for (const NodeId id : execution_order(graph_)) visit(id);
    --walks_.depth;
    state_.is_active = false;

    Facts outputs;
    for (const ValueId id : graph_.outputs) {
      outputs.push_back(walks_.spend(size_of(facts_[id])) ? facts_[id] : Fact());
    }
    if (state_.walks++ == 0) {
      state_.common = std::move(facts_);
    } else {
      for (size_t id = 0; id < facts_.size(); ++id) state_.common[id].widen(facts_[id]);
    }
    return outputs;
  }

  Facts call(size_t link, const Facts& arguments) override {
    calls_[link].emplace();
    const GraphId callee = node_->subgraphs[link].graph;
    if (callee == 0 || walks_.states[callee].is_active ||
        walks_.depth > limits::kGraphNesting.most ||
        !walks_.spend(kWorkPerPart + arguments.size())) {
      walks_.missed_a_call = true;
      return {};
    }
    const CallSite site{*node_, call_site_};
    const bool is_function = walks_.model.graphs[callee].kind == GraphKind::kFunction;
    Walk inner(walks_, callee, is_function ? &site : call_site_);
    Facts results = inner.run(arguments, this);
    // A loop's body is walked until it settles, and only the last walk counts.
    calls_[link] = std::move(inner.mac_counts_);
    return results;
  }

  // Of this graph's nodes, and of those in the graphs that they call.
  const std::vector<MacCount>& mac_counts() const { return mac_counts_; }

 private:
  // Costs are for one image where the inputs leave their first size open.
  void assume_one_image() {
    for (const ValueId id : graph_.inputs) {
      const std::optional<SymbolicDims>& shape = facts_[id].shape;
      if (!shape || shape->size() < 2 || !shape->front().is_symbolic()) continue;
      if (names_a_length(walks_.symbols.to_dim(shape->front()).symbol)) continue;
      walks_.symbols.assume(shape->front(), 1);
      walks_.inference.is_per_image = true;
    }
  }

  void capture_from(const Walk& outer) {
    NameIndex offered;
    for (const Port& port : outer.node_->inputs) {
      if (!port.implicit) continue;
      for (const ValueId id : port.values) {
        const std::string& name = outer.graph_.values[id].name;
        if (walks_.spend(4 + name.size() / 16)) offered.insert(name, id);
      }
    }
    for (ValueId id = 0; id < graph_.values.size(); ++id) {
      const Value& value = graph_.values[id];
      if (!value.captured || !walks_.spend(value.name.size() / 16)) continue;
      const ValueId outer_id = offered.find(value.name);
      if (outer_id != kNone) learn(id, outer.facts_[outer_id]);
    }
  }

  void visit(NodeId id) {
    const Node& node = graph_.nodes[id];
    const std::vector<ValueId> results = node.results();
    size_t work = 1 + node.attributes.size() + node.subgraphs.size() + results.size();
    for (const Port& port : node.inputs) {
      for (const ValueId input : port.values) work += size_of(facts_[input]);
    }
    // A lowering may read all of a long attribute, which adds up in a function.
    for (const Attribute& attribute : node.attributes) {
      if (state_.walks > 0) work += static_cast<size_t>(footprint(attribute.value) / 64);
    }
    if (!walks_.spend(work) || results.size() > kMostOutputs) {
      walks_.missed_a_call |= !node.subgraphs.empty();
      return;
    }

    node_ = &node;
    calls_.assign(node.subgraphs.size(), std::nullopt);
    const ops::NodeContext context{node, call_site_, node.operands(), facts_, walks_.symbols};
    CanonicalOp op = walks_.canonicalizer.canonicalize(graph_, context, results.size());
    shape_constant(op, context.inputs);
    learn_outputs(id, results, RuleContext(op, context));
    count_macs(id, results, RuleContext(op, context));
    finish_calls();
    if (state_.walks == 0) {
      found_.ops[id] = std::move(op);
    } else {
      widen(found_.ops[id], op);
    }
  }

  void learn_outputs(NodeId id, const std::vector<ValueId>& results, RuleContext context) {
    Facts outputs = apply_rule(context, results.size(), *this);
    if (!context.contradiction().empty() && is_proof(context.op(), results)) {
      walks_.inference.contradictions.push_back({id_, id, context.contradiction()});
    }
    const std::string_view layout = context.text(Param::kOutputLayout).substr(0, 16);
    for (size_t index = 0; index < results.size(); ++index) {
      if (results[index] == kNone || graph_.values[results[index]].producer != id) continue;
      learn(results[index], std::move(outputs[index]), layout);
    }
  }

  // Whether a rule's contradiction shows that the model can't run.
  bool is_proof(const CanonicalOp& op, const std::vector<ValueId>& results) const {
    // In a subgraph it may lie in a branch that is never taken.
    if (id_ != 0 || results.empty() || results[0] == kNone) return false;
    // Without its data, a weight's shape is only what the layer declares.
    const ValueId weight = op.operand(ops::OperandRole::kWeight);
    if (weight != kNone && graph_.values[weight].constant && !graph_.values[weight].tensor)
      return false;
    // A file that stores no shapes but its inputs' may have placeholders there, to be resized.
    return op.op != Op::kReshape || walks_.has_given_sizes || graph_.values[results[0]].shape;
  }

  void count_macs(NodeId id, const std::vector<ValueId>& results, RuleContext context) {
    const auto first = std::ranges::find_if(results, [](ValueId each) { return each != kNone; });
    const Fact* output = first == results.end() ? nullptr : &facts_[*first];
    mac_counts_.push_back({id_, id, walks_.symbols.assumed(macs_of(context, *node_, output))});
  }

  // Walks the subgraphs that the rule didn't.
  void finish_calls() {
    for (size_t link = 0; link < calls_.size(); ++link) {
      if (!calls_[link]) call(link, {});
      mac_counts_.insert(mac_counts_.end(), calls_[link]->begin(), calls_[link]->end());
    }
  }

  void shape_constant(const CanonicalOp& op, const std::vector<ValueId>& inputs) {
    const Argument& given = op.argument(Param::kConstantShape);
    if (given.state != Argument::kKnown || given.numbers.empty()) return;
    const double position = given.numbers[0].number();
    if (!(position >= 0 && position < static_cast<double>(inputs.size()))) return;
    const ValueId id = inputs[static_cast<size_t>(position)];
    if (id == kNone) return;

    const Value& value = graph_.values[id];
    const std::span<const SymbolicDim> sizes = std::span(given.numbers).subspan(1);
    if (!value.constant || value.inferred || !can_take_shape(value, sizes)) return;
    Shape shape;
    for (const SymbolicDim& size : sizes) {
      if (!(size.number() >= 1) || !size.is_whole()) return;
      shape.push_back(walks_.symbols.to_dim(size));
    }
    found_.undo_log.replace_shape(graph_, id, std::move(shape));
    facts_[id] = Fact(value, walks_.symbols);
  }

  // Lays what the file stored over what was found, and records the outcome.
  void learn(ValueId id, Fact found, std::string_view layout = "") {
    const Value& value = graph_.values[id];
    Fact& fact = facts_[id];
    if (value.constant) return;
    // A label without a type is a sequence or the like, for which no rule holds.
    if (value.type == ElementType::kUnknown && !value.type_label.empty()) return;
    if (fact.type != ElementType::kUnknown && fact.type != found.type) {
      found.forget_elements();
      found.type = fact.type;
    }
    if (value.quantization && !value.quantization->scale.empty()) found.forget_elements();
    if (fact.shape && (!found.shape || found.shape->size() != fact.shape->size())) {
      found.forget_elements();
      found.shape = std::move(fact.shape);
    } else if (fact.shape && value.shape) {
      merge_sizes(found, *fact.shape, *value.shape);
    }
    if (found.shape) {
      for (SymbolicDim& size : *found.shape) {
        if (size.is_unknown()) size = walks_.symbols.nameless();
        walks_.spend(size.is_symbolic() ? 3 : 1);
      }
    }
    fact = std::move(found);
    found_.undo_log.write(graph_, id, fact, walks_.symbols, layout);
  }

  void merge_sizes(Fact& found, const SymbolicDims& stored, const Shape& as_written) {
    for (size_t axis = 0; axis < stored.size(); ++axis) {
      SymbolicDim& size = (*found.shape)[axis];
      if (size == stored[axis] || stored[axis].is_unknown()) continue;
      if (!as_written[axis].is_number() && walks_.symbols.is_named(size)) continue;
      walks_.inference.overruled_a_size |= size.is_number() && stored[axis].is_number();
      walks_.symbols.assume(stored[axis], walks_.symbols.assumed(size));
      size = stored[axis];
      found.forget_elements();
    }
  }

  Walks& walks_;
  GraphId id_;
  Graph& graph_;
  GraphInference& found_;
  GraphState& state_;
  const CallSite* call_site_;
  Facts facts_;
  const Node* node_ = nullptr;  // The one being visited.
  // For each of its subgraphs: what it costs, once it has been called.
  std::vector<std::optional<std::vector<MacCount>>> calls_;
  std::vector<MacCount> mac_counts_;
};

void keep_what_calls_share(Walks& walks, GraphId id) {
  GraphState& state = walks.states[id];
  GraphInference& found = walks.inference.graphs[id];
  // What the other calls found need not hold for one that was never followed.
  const bool is_unsound = walks.missed_a_call && state.is_called && id != 0;
  if (state.walks < 2 && !is_unsound) return;
  if (is_unsound) {
    state.common.clear();
    std::ranges::fill(found.macs, std::nullopt);
  }
  Graph& graph = walks.model.graphs[id];
  found.undo_log.undo(graph);
  found.undo_log.clear();
  for (ValueId value = 0; value < state.common.size(); ++value) {
    found.undo_log.write(graph, value, state.common[value], walks.symbols);
  }
}

void walk_from(Walks& walks, GraphId id, const Facts& arguments) {
  Walk walk(walks, id, nullptr);
  walk.run(arguments, nullptr);
  const bool never_runs = id != 0 && walks.model.graphs[id].kind == GraphKind::kFunction;
  for (const MacCount& count : walk.mac_counts()) {
    std::optional<double>& total = walks.inference.graphs[count.graph].macs[count.node];
    total = total.value_or(0) + (never_runs ? 0 : count.macs);
  }
}

void count_elements_per_image(Walks& walks, GraphId id) {
  if (!walks.inference.is_per_image) return;
  for (const Fact& fact : walks.states[id].common) {
    walks.inference.graphs[id].elements_per_image.push_back(
        fact.shape ? walks.symbols.assumed(product(*fact.shape)) : NAN);
  }
}

}  // namespace

Inference walk(Model& model, Symbols& symbols, const Facts& arguments) {
  const size_t count = model.graphs.size();
  Walks walks{model, symbols, ops::Canonicalizer(model.lower), {}, std::vector<GraphState>(count)};
  walks.has_given_sizes =
      std::ranges::any_of(arguments, [](const Fact& each) { return each.shape.has_value(); });
  for (const Graph& graph : model.graphs) {
    GraphInference& found = walks.inference.graphs.emplace_back();
    found.ops.resize(graph.nodes.size());
    found.macs.resize(graph.nodes.size());
    walks.work += kWorkPerPart * static_cast<int64_t>(graph.values.size() + graph.nodes.size());
    for (const Node& node : graph.nodes) {
      for (const SubgraphLink& link : node.subgraphs) walks.states[link.graph].is_called = true;
    }
  }
  for (GraphId id = 0; id < count; ++id) {
    if (id == 0 || !walks.states[id].is_called) walk_from(walks, id, id == 0 ? arguments : Facts());
  }
  for (GraphId id = 0; id < count; ++id) {
    keep_what_calls_share(walks, id);
    count_elements_per_image(walks, id);
  }
  return std::move(walks.inference);
}

}  // namespace netloupe::shapes
