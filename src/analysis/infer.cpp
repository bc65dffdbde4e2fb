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
  for (size_t id = 0; id < model.inference->journals.size(); ++id) {
    model.inference->journals[id].undo(model.graphs[id]);
  }
  model.inference.reset();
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

// What the user says of the first graph's inputs. A size given for a symbol holds wherever the
// symbol stands.
shapes::Facts arguments_for(const Model& model, const std::vector<InputShape>& inputs,
                            shapes::Symbols& symbols) {
  const Graph& graph = model.graphs.front();
  shapes::Facts arguments(graph.inputs.size());
  for (const InputShape& input : inputs) {
    const size_t position = position_of_input(graph, input.name);
    const ValueId id = graph.inputs[position];
    const std::optional<Shape>& stored = model.inference
                                             ? model.inference->journals[0].stored_shape(graph, id)
                                             : graph.values[id].shape;
    check_fit(input, stored);
    shapes::Terms& sizes = arguments[position].shape.emplace();
    for (size_t axis = 0; axis < input.shape.size(); ++axis) {
      sizes.push_back(symbols.term(input.shape[axis]));
      if (stored && sizes.back().is_number()) symbols.bind((*stored)[axis].symbol, sizes.back());
    }
  }
  return arguments;
}

}  // namespace

void forget_stored_shapes(Model& model) {
  undo_inference(model);
  for (Graph& graph : model.graphs) {
    std::vector<uint8_t> is_input(graph.values.size());
    for (const ValueId id : graph.inputs) is_input[id] = 1;
    for (ValueId id = 0; id < graph.values.size(); ++id) {
      if (!is_input[id] && !graph.values[id].constant) graph.values[id].shape.reset();
    }
  }
}

void infer_shapes(Model& model, const std::vector<InputShape>& inputs) {
  shapes::Symbols symbols;
  const shapes::Facts arguments = arguments_for(model, inputs, symbols);
  undo_inference(model);
  model.inference = std::make_shared<Inference>(shapes::walk(model, symbols, arguments));
}

}  // namespace netloupe
