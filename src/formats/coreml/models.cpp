#include "formats/coreml/models.h"

#include <utility>

#include "formats/coreml/network.h"
#include "formats/coreml/program.h"
#include "formats/coreml/settings.h"

namespace netloupe::coreml {
namespace {

void read_pipeline(Context& context, const Message& message, Scope& scope, uint32_t depth) {
  limits::kGraphNesting.check(depth);
  const std::vector<std::string> names = message.texts(pipeline::kNames);
  size_t index = 0;
  for (const Message& member : message.each(pipeline::kModels)) {
    const auto read_member = [&] {
      read_model(context, body_of(member), interfaces_of(member[model_message::kDescription])[0],
                 scope, index < names.size() ? names[index] : "", depth + 1);
    };
    within(read_member, "model ", index, " of the pipeline");
    ++index;
  }
}

// A linear model, a tree ensemble, a transform of features or one of Apple's own is one node.
void read_classical_model(const Context& context, const Message& body, const Interface& interface,
                          const std::string& name, Scope& scope) {
  Node node;
  node.name = name;
  node.schema = entry_for(context, Family::kModel, body);
  node.type = node.schema ? node.schema->name : cat("model ", body.number());
  if (node.schema) {
    read_settings(context, body, node);
  } else {
    context.model.warn_unknown_operator(node.type);
  }
  for (const Value& input : interface.inputs) {
    node.inputs.push_back({input.name, {scope.read(input.name)}});
  }
  GraphBuilder& graph = scope.graph();
  const std::string prefix = name.empty() ? node.type : name;
  std::erase_if(node.attributes, [&](const Attribute& setting) {
    const TensorPtr* weights = setting.value.get<TensorPtr>();
    if (!weights) return false;
    node.inputs.push_back(
        {setting.name, {graph.add_constant(cat(prefix, ".", setting.name), *weights)}});
    return true;
  });
  for (const Value& output : interface.outputs) {
    node.outputs.push_back({output.name, {scope.write(output)}});
  }

  if (node.schema && node.schema->attribute("stringClassLabels")) {
    const std::string_view scores = node.attribute("confidenceOutputFeatureName").as_text();
    ValueId labelled = scope.find(scores.empty() ? interface.probabilities : scores);
    if (labelled == kNone) labelled = scope.find(interface.predicted);
    if (labelled != kNone) graph.value(labelled).labels = class_labels(body);
  }
  graph.add_node(std::move(node));
}

}  // namespace

Message body_of(const Message& model) {
  const Message body = chosen_field(model, model_message::kFirstKind);
  if (!body) fail("it has a description, but no model. The file may be cut short");
  return body;
}

std::string kind_name(const Context& context, const Message& body) {
  using namespace model_message;
  switch (body.number()) {
    case kPipelineClassifier: return "pipeline classifier";
    case kPipelineRegressor: return "pipeline regressor";
    case kPipeline: return "pipeline";
    case kNetworkRegressor: return "neural network regressor";
    case kNetworkClassifier: return "neural network classifier";
    case kNetwork: return "neural network";
    case kProgram: return "program";
    default: break;
  }
  const Operator* known = entry_for(context, Family::kModel, body);
  return known ? known->name : "model";
}

void read_model(Context& context, const Message& body, const Interface& interface, Scope& features,
                const std::string& name, uint32_t depth) {
  // The names inside a model are its own.
  Scope scope(features.graph());
  for (const Value& input : interface.inputs) scope.bind(input.name, features.read(input.name));
  for (const Value& state : interface.states) scope.write(state);

  using namespace model_message;
  switch (body.number()) {
    case kPipelineClassifier:
    case kPipelineRegressor: read_pipeline(context, body[kOnlyField], scope, depth); break;
    case kPipeline: read_pipeline(context, body, scope, depth); break;
    case kNetworkRegressor:
    case kNetworkClassifier:
    case kNetwork: read_network(context, body, interface, scope); break;
    case kProgram: read_program(context, body, interface, scope); break;
    default: read_classical_model(context, body, interface, name, scope);
  }

  for (const Value& output : interface.outputs) {
    const ValueId id = scope.read(output.name);
    complete_output(scope.graph().value(id), output);
    features.bind(output.name, id);
  }
}

}  // namespace netloupe::coreml
