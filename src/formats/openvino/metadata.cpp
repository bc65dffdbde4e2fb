#include "formats/openvino/metadata.h"

#include <algorithm>
#include <utility>

#include "io/text.h"

namespace netloupe::openvino {
namespace {

// Nested elements become a record. One without children has a "value", other attributes or text.
Datum read_entry(Element entry, Budget& budget, uint32_t depth) {
  limits::kNesting.check(depth);
  if (entry.attribute("value")) return text(entry, "value");
  Attributes fields;
  for (const pugi::xml_attribute field : entry.attributes()) {
    budget.spend(sizeof(Attribute));
    if (std::string_view(field.name()) != "name") add(fields, field.name(), field.value());
  }
  for (const Element child : entry.children()) {
    if (child.type() != pugi::node_element) continue;
    budget.spend(sizeof(Attribute));
    // <info name="..."> holds what is no valid name in XML.
    add(fields, child.attribute("name") ? text(child, "name") : child.name(),
        read_entry(child, budget, depth + 1));
  }
  return fields.empty() ? Datum(trim(entry.child_value())) : Datum(std::move(fields));
}

// Converters have called the list of their arguments by two names.
std::string_view argument(const Attributes& metadata, std::string_view name) {
  const std::string_view newer = find(metadata, "conversion_parameters")[name].as_text();
  return newer.empty() ? find(metadata, "cli_parameters")[name].as_text() : newer;
}

// "data[104,117,123]" or "(127.5, 127.5, 127.5)". Empty for anything else.
Floats listed_numbers(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, "[]()");
  return parts.size() == 3 ? parse_setting(parts[1]).as_floats() : Floats();
}

// The converter builds these steps into the graph.
void describe_input(const Attributes& metadata, Value& input) {
  Preprocessing preprocessing{.source = "the converter's arguments",
                              .mean = listed_numbers(argument(metadata, "mean_values")),
                              .deviation = listed_numbers(argument(metadata, "scale_values")),
                              .built_in = true};
  if (preprocessing.deviation.empty()) {
    preprocessing.deviation = parse_setting(argument(metadata, "scale")).as_floats();
  }
  if (argument(metadata, "reverse_input_channels") == "True") {
    preprocessing.steps.emplace_back("reverse the order of the channels");
  }
  if (preprocessing.mean.empty() && preprocessing.deviation.empty() &&
      preprocessing.steps.empty()) {
    return;
  }
  input.preprocessing = std::make_shared<const Preprocessing>(std::move(preprocessing));
}

void describe_output(const Attributes& metadata, Value& output) {
  const std::vector<std::string_view> names =
      words(find(metadata, "model_info")["labels"].as_text());
  if (names.empty()) return;
  output.labels = std::make_shared<const Labels>(
      Labels{.source = "model_info", .names = {names.begin(), names.end()}});
}

// What a ReadValue gives is what the Assign of the same variable got in the run before. Returns the
// number of variables.
size_t describe_state(Graph& graph, Budget& budget) {
  Attributes variables;
  for (const Node& node : graph.nodes) {
    if (node.type != "ReadValue" || node.results().empty()) continue;
    const Value& value = graph.values[node.results()[0]];
    const std::string_view name = node.attribute("variable_id").as_text();
    budget.spend(sizeof(Attribute) + name.size());
    add(variables, name,
        trim(cat(value.type_text(), " ", value.shape ? shape_text(*value.shape) : "")));
  }
  const size_t count = variables.size();
  if (count > 0) add(graph.properties, "state", std::move(variables));
  return count;
}

}  // namespace

void read_metadata(Element net, ModelBuilder& model) {
  Attributes& metadata = model.model().metadata;
  for (const Element section : net.children()) {
    const std::string_view name = section.name();
    if (name.empty() || name == "layers" || name == "edges") continue;
    model.budget().spend(sizeof(Attribute));
    const Datum entry = read_entry(section, model.budget(), 0);
    if (name == "rt_info" || name == "meta_data") {
      metadata.insert(metadata.end(), entry.fields().begin(), entry.fields().end());
    } else {
      add(metadata, name, entry);
    }
  }

  const std::string_view optimizer = find(metadata, "MO_version").as_text();
  const std::string_view runtime = find(metadata, "Runtime_version").as_text();
  if (!optimizer.empty()) model.set_property("producer", cat("Model Optimizer ", optimizer));
  if (!runtime.empty()) model.set_property("producer", cat("OpenVINO ", runtime));
  model.set_property("source framework", argument(metadata, "framework"));

  Graph& main = model.graph(0).graph();
  if (main.inputs.size() == 1) describe_input(metadata, main.values[main.inputs[0]]);
  if (main.outputs.size() == 1) describe_output(metadata, main.values[main.outputs[0]]);
  size_t variables = 0;
  for (GraphId id = 0; id < model.graph_count(); ++id) {
    variables += describe_state(model.graph(id).graph(), model.budget());
  }
  if (variables > 0) model.set_property("state variables", variables);
}

}  // namespace netloupe::openvino
