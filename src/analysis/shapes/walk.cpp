// A graph is walked once for each call of it, with that call's arguments, and its values keep what
// all the calls have in common. Work is bounded by a multiple of the model's size.
#include "analysis/shapes/walk.h"

#include <algorithm>
#include <utility>

#include "analysis/shapes/rules.h"
#include "io/limits.h"

namespace netloupe::shapes {
namespace {

constexpr int64_t kBaseWork = 1'000'000;
constexpr int32_t kWorkPerPart = 64;
constexpr size_t kMostOutputs = 10'000;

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
  std::vector<Journal> journals;
  std::vector<GraphState> states;
  int64_t work = kBaseWork;
  uint32_t depth = 0;
  bool missed_a_call = false;
};

size_t size_of(const Fact& fact) { return 1 + (fact.shape ? fact.shape->size() : 0); }

// A constant whose file gives only the number of its elements, or whose file is missing.
bool can_take_shape(const Value& constant, std::span<const Term> sizes) {
  if (sizes.size() > limits::kRank.most ||
      !(product(sizes).number() <= static_cast<double>(limits::kElements.most))) {
    return false;
  }
  if (!constant.tensor) return !constant.shape || !element_count(*constant.shape);
  const Ints& stored = constant.tensor->dims;
  return stored.size() == 1 && product(sizes) == static_cast<double>(stored[0]) &&
         (!constant.shape || constant.shape->size() == 1);
}

// One walk over one graph.
class Walk final : public Caller {
 public:
  Walk(Walks& walks, GraphId id, const CallSite* call_site)
      : walks_(walks),
        graph_(walks.model.graphs[id]),
        journal_(walks.journals[id]),
        state_(walks.states[id]),
        call_site_(call_site) {}

  // Returns what is known of the graph's outputs.
  Facts run(const Facts& arguments, const Walk* outer) {
    journal_.undo(graph_);
    journal_.clear();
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
    for (const NodeId id : topological_order(graph_)) visit(id);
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
    called_[link] = 1;
    const GraphId callee = node_->subgraphs[link].graph;
    if (callee == 0 || walks_.states[callee].is_active ||
        walks_.depth > limits::kGraphNesting.most ||
        !walks_.spend(kWorkPerPart + arguments.size())) {
      walks_.missed_a_call = true;
      return {};
    }
    const CallSite site{*node_, call_site_};
    const bool is_function = walks_.model.graphs[callee].kind == GraphKind::kFunction;
    return Walk(walks_, callee, is_function ? &site : call_site_).run(arguments, this);
  }

 private:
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
    called_.assign(node.subgraphs.size(), 0);
    Operation operation(walks_.model.lower, graph_, node, facts_, walks_.symbols, call_site_);
    shape_constant(operation);
    Facts outputs = apply_rule(operation, results.size(), *this);
    const std::string_view layout = operation.text("output_layout").substr(0, 16);
    for (size_t index = 0; index < results.size(); ++index) {
      if (results[index] == kNone || graph_.values[results[index]].producer != id) continue;
      learn(results[index], std::move(outputs[index]), layout);
    }
    for (size_t link = 0; link < called_.size(); ++link) {
      if (!called_[link]) call(link, {});
    }
  }

  void shape_constant(const Operation& operation) {
    const Argument given = operation.argument("constant_shape");
    if (given.state != Argument::kKnown || given.terms.empty()) return;
    const std::vector<ValueId>& inputs = operation.sources().inputs;
    const double position = given.terms[0].number();
    if (!(position >= 0 && position < static_cast<double>(inputs.size()))) return;
    const ValueId id = inputs[static_cast<size_t>(position)];
    if (id == kNone) return;

    const Value& value = graph_.values[id];
    const std::span<const Term> sizes = std::span(given.terms).subspan(1);
    if (!value.constant || value.inferred || !can_take_shape(value, sizes)) return;
    Shape shape;
    for (const Term& size : sizes) {
      if (!(size.number() >= 1) || !size.is_whole()) return;
      shape.push_back(walks_.symbols.dim(size));
    }
    journal_.replace_shape(graph_, id, std::move(shape));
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
      for (Term& size : *found.shape) {
        if (size.is_unknown()) size = walks_.symbols.nameless();
        walks_.spend(size.is_symbolic() ? 3 : 1);
      }
    }
    fact = std::move(found);
    journal_.write(graph_, id, fact, walks_.symbols, layout);
  }

  void merge_sizes(Fact& found, const Terms& stored, const Shape& as_written) const {
    for (size_t axis = 0; axis < stored.size(); ++axis) {
      Term& size = (*found.shape)[axis];
      if (size == stored[axis] || stored[axis].is_unknown()) continue;
      if (!as_written[axis].is_number() && walks_.symbols.is_named(size)) continue;
      size = stored[axis];
      found.forget_elements();
    }
  }

  Walks& walks_;
  Graph& graph_;
  Journal& journal_;
  GraphState& state_;
  const CallSite* call_site_;
  Facts facts_;
  const Node* node_ = nullptr;   // The one being visited.
  std::vector<uint8_t> called_;  // For each of its subgraphs.
};

void keep_what_calls_share(Walks& walks, GraphId id) {
  const GraphState& state = walks.states[id];
  // What the other calls found need not hold for one that was never followed.
  const bool is_unsound = walks.missed_a_call && state.is_called && id != 0;
  if (state.walks < 2 && !is_unsound) return;
  Graph& graph = walks.model.graphs[id];
  Journal& journal = walks.journals[id];
  journal.undo(graph);
  journal.clear();
  for (ValueId value = 0; value < state.common.size() && !is_unsound; ++value) {
    journal.write(graph, value, state.common[value], walks.symbols);
  }
}

}  // namespace

std::vector<Journal> walk(Model& model, Symbols& symbols, const Facts& arguments) {
  const size_t count = model.graphs.size();
  Walks walks{model, symbols, std::vector<Journal>(count), std::vector<GraphState>(count)};
  for (const Graph& graph : model.graphs) {
    walks.work += kWorkPerPart * static_cast<int64_t>(graph.values.size() + graph.nodes.size());
    for (const Node& node : graph.nodes) {
      for (const SubgraphLink& link : node.subgraphs) walks.states[link.graph].is_called = true;
    }
  }
  for (GraphId id = 0; id < count; ++id) {
    if (id == 0 || !walks.states[id].is_called) {
      Walk(walks, id, nullptr).run(id == 0 ? arguments : Facts(), nullptr);
    }
  }
  for (GraphId id = 0; id < count; ++id) keep_what_calls_share(walks, id);
  return std::move(walks.journals);
}

}  // namespace netloupe::shapes
