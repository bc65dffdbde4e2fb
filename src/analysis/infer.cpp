#include "analysis/infer.h"

#include <algorithm>
#include <memory>

#include "analysis/shapes/walk.h"
#include "io/error.h"
#include "io/limits.h"

namespace netloupe {
namespace {

void undo_inference(Model& model) {
  if (!model.inference) return;
  for (GraphId id = 0; id < model.inference->graphs.size(); ++id) {
    model.inference->graphs[id].undo_log.undo(model.graphs[id]);
    model.inference->graphs[id].dropped_sizes.undo(model.graphs[id]);
  }
  model.inference.reset();
}

// The values that the graph computes.
std::vector<ValueId> computed_values(const Graph& graph) {
  std::vector<uint8_t> is_input(graph.values.size());
  for (const ValueId id : graph.inputs) is_input[id] = 1;
  std::vector<ValueId> computed;
  for (ValueId id = 0; id < graph.values.size(); ++id) {
    if (!is_input[id] && !graph.values[id].constant) computed.push_back(id);
  }
  return computed;
}

size_t position_of_input(const Graph& graph, const std::string& name) {
  constexpr size_t kMostListed = 8;
  std::vector<std::string> names;
  for (size_t position = 0; position < graph.inputs.size(); ++position) {
    const std::string& candidate = graph.values[graph.inputs[position]].name;
    if (candidate == name) return position;
    if (position <= kMostListed)
      names.push_back(position < kMostListed ? in_quotes(candidate) : "…");
  }
  fail("the model has no input ", in_quotes(name), "; it has ",
       names.empty() ? "none" : join(names, ", "));
}

void check_fit(const InputShape& input, const std::optional<Shape>& stored) {
  limits::kRank.check(input.shape.size());
  Ints sizes;
  for (const Dim& dim : input.shape) sizes.push_back(dim.is_number() ? dim.size : 1);
  if (!element_count(sizes)) fail("input ", in_quotes(input.name), " would have too many elements");
  if (std::ranges::contains(sizes, 0)) {
    fail("input ", in_quotes(input.name), " can't be ", printable(shape_text(input.shape)),
         ": a size must be at least 1");
  }
  if (!stored) return;

  const auto refuse = [&](const std::string& cause) {
    fail("input ", in_quotes(input.name), " is ", printable(shape_text(*stored)),
         " in the file, so it can't be ", printable(shape_text(input.shape)), ": ", cause);
  };
  if (stored->size() != input.shape.size()) refuse(cat("its rank is ", stored->size()));
  for (size_t axis = 0; axis < stored->size(); ++axis) {
    const Dim& fixed = (*stored)[axis];
    if (fixed.is_number() && input.shape[axis].is_number() && fixed.size != sizes[axis]) {
      refuse(cat("axis ", axis, " is fixed at ", fixed.size));
    }
  }
}

const std::optional<Shape>& stored_shape(const Model& model, const InputShape& input) {
  const Graph& graph = model.graphs.front();
  const ValueId id = graph.inputs[position_of_input(graph, input.name)];
  return model.inference ? model.inference->graphs[0].undo_log.stored_shape(graph, id)
                         : graph.values[id].shape;
}

// Two inputs that name the same symbol must agree on it. Within one input they need not: exporters
// give a height and a width the same name.
void check_agreement(const Model& model, const InputShape& first, const InputShape& second) {
  const std::optional<Shape>& left = stored_shape(model, first);
  const std::optional<Shape>& right = stored_shape(model, second);
  for (size_t axis = 0; left && right && axis < std::min(left->size(), right->size()); ++axis) {
    const std::string& symbol = (*left)[axis].symbol;
    const Dim& one = first.shape[axis];
    const Dim& other = second.shape[axis];
    if (ops::is_placeholder(symbol) || symbol != (*right)[axis].symbol) continue;
    if (!one.is_number() || !other.is_number() || one == other) continue;
    fail(in_quotes(symbol), " can't be both ", one.size, " in input ", in_quotes(first.name),
         " and ", other.size, " in input ", in_quotes(second.name));
  }
}

void check_inputs(const Model& model, const std::vector<InputShape>& inputs) {
  for (size_t index = 0; index < inputs.size(); ++index) {
    check_fit(inputs[index], stored_shape(model, inputs[index]));
    for (size_t earlier = 0; earlier < index; ++earlier) {
      if (inputs[earlier].name != inputs[index].name)
        check_agreement(model, inputs[earlier], inputs[index]);
    }
  }
}

// What the user says of the first graph's inputs. A size given for a symbol holds wherever the
// symbol stands.
ops::Facts arguments_for(const Model& model, const std::vector<InputShape>& inputs,
                         ops::Symbols& symbols) {
  const Graph& graph = model.graphs.front();
  ops::Facts arguments(graph.inputs.size());
  for (const InputShape& input : inputs) {
    const std::optional<Shape>& stored = stored_shape(model, input);
    ops::SymbolicDims& sizes = arguments[position_of_input(graph, input.name)].shape.emplace();
    for (size_t axis = 0; axis < input.shape.size(); ++axis) {
      sizes.push_back(symbols.from_dim(input.shape[axis]));
      if (stored && sizes.back().is_number()) symbols.bind((*stored)[axis].symbol, sizes.back());
    }
  }
  return arguments;
}

// Leaves only the ranks of the values that the graph computes.
shapes::UndoLog drop_stored_sizes(Graph& graph) {
  shapes::UndoLog log;
  for (const ValueId id : computed_values(graph)) {
    const std::optional<Shape>& stored = graph.values[id].shape;
    if (stored && !stored->empty()) log.replace_shape(graph, id, Shape(stored->size()));
  }
  return log;
}

enum class StoredSizes : uint8_t { kKeep, kDrop };

void run_inference(Model& model, const std::vector<InputShape>& inputs, StoredSizes stored) {
  undo_inference(model);
  std::vector<shapes::UndoLog> dropped;
  if (stored == StoredSizes::kDrop) {
    for (Graph& graph : model.graphs) dropped.push_back(drop_stored_sizes(graph));
  }
  ops::Symbols symbols;
  const ops::Facts arguments = arguments_for(model, inputs, symbols);
  Inference inference = shapes::walk(model, symbols, arguments);
  inference.inputs = inputs;
  for (GraphId id = 0; id < dropped.size(); ++id) {
    inference.graphs[id].dropped_sizes = std::move(dropped[id]);
  }
  model.inference = std::make_shared<Inference>(std::move(inference));
}

// One stored size that the inputs overrule shows that all were stored for other inputs.
void infer_for(Model& model, const std::vector<InputShape>& inputs) {
  const bool sets_a_size = std::ranges::any_of(
      inputs, [&](const InputShape& input) { return stored_shape(model, input) != input.shape; });
  run_inference(model, inputs, StoredSizes::kKeep);
  if (sets_a_size && model.inference->overruled_a_size) {
    run_inference(model, inputs, StoredSizes::kDrop);
  }
}

}  // namespace

void infer_shapes(Model& model) {
  undo_inference(model);
  ops::Symbols symbols;
  const ops::Facts arguments(model.graphs.front().inputs.size());
  model.inference = std::make_shared<Inference>(shapes::walk(model, symbols, arguments));
}

void forget_stored_shapes(Model& model) {
  undo_inference(model);
  for (Graph& graph : model.graphs) {
    for (const ValueId id : computed_values(graph)) graph.values[id].shape.reset();
  }
}

void infer_shapes(Model& model, const std::vector<InputShape>& inputs) {
  check_inputs(model, inputs);
  const std::vector<InputShape> earlier =
      model.inference ? model.inference->inputs : std::vector<InputShape>();
  infer_for(model, inputs);
  if (inputs.empty() || contradictions(model).empty()) return;

  // The sizes are at fault only if the model has no contradiction without them.
  const Contradiction first = contradictions(model).front();
  infer_for(model, {});
  if (!contradictions(model).empty()) return infer_for(model, inputs);
  infer_for(model, earlier);
  const Node& node = model.graphs[first.graph].nodes[first.node];
  fail("the input sizes don't fit ", printable(node.title()), " ",
       node.name.empty() ? cat("node ", first.node) : in_quotes(node.name), ": ",
       printable(first.message));
}

const std::vector<ops::CanonicalOp>& canonical_ops(const Model& model, GraphId graph) {
  return model.inference->graphs[graph].ops;
}

const std::vector<Contradiction>& contradictions(const Model& model) {
  return model.inference->contradictions;
}

}  // namespace netloupe
