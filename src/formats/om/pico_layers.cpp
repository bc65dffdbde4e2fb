#include "formats/om/pico_layers.h"

#include <utility>

namespace netloupe::om::pico {

ValueId LayerAdder::outer_value(const std::vector<Value>& ends, size_t position, ValueId inner) {
  const bool differs = position < ends.size() && ends[position].shape != graph_.value(inner).shape;
  return differs ? graph_.add_value(ends[position]) : inner;
}

void LayerAdder::add(Node node, std::vector<ValueId> inputs, std::vector<ValueId> outputs,
                     const std::string& public_name) {
  Graph& graph = graph_.graph();
  const std::string type = lowercase(node.type);
  if (type == "preprocess" && inputs.empty() && outputs.size() == 1) {
    const ValueId input = outer_value(ends_.inputs, graph.inputs.size(), outputs[0]);
    graph.inputs.push_back(input);
    graph_.value(input).name = node.name;
    if (input == outputs[0]) return;
    graph_.value(outputs[0]).name = cat(node.name, ":0");
    inputs = {input};
  } else if (type == "reportop" && inputs.size() == 1) {
    const size_t position = graph.outputs.size();
    const ValueId output = outer_value(ends_.outputs, position, inputs[0]);
    graph.outputs.push_back(output);
    if (!public_name.empty()) {
      graph_.value(output).name = public_name;
    } else if (position < ends_.outputs.size()) {
      graph_.value(output).name = ends_.outputs[position].name;
    }
    if (output == inputs[0]) return;
    if (graph_.value(inputs[0]).name == graph_.value(output).name)
      graph_.value(inputs[0]).name += ":0";
    outputs = {output};
  }

  // The other families have operators of the same names.
  node.schema = operators_.find(type, "pico");
  if (node.schema && node.schema->domain != "pico") node.schema = nullptr;
  if (!node.schema) graph_.model().warn_unknown_operator(node.type);
  node.auxiliary = type == "preprocess" || type == "reportop";
  graph_.add_node(std::move(node), inputs, outputs);
}

}  // namespace netloupe::om::pico
