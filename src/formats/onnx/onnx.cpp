// ONNX: https://onnx.ai/onnx/repo-docs/IR.html
#include "formats/onnx/onnx.h"

#include <utility>

#include "formats/onnx/graphs.h"
#include "formats/onnx/lowering.h"
#include "formats/onnx/quantization.h"
#include "formats/onnx/recognize.h"
#include "formats/onnx/schema.h"
#include "formats/onnx/scopes.h"
#include "formats/onnx/types.h"
#include "formats/onnx/usage.h"

namespace netloupe::onnx {
namespace {

using proto::Field;
using proto::Message;

// The parts of a ModelProto that hold nodes. They need the imports, which come after the graph.
struct Parts {
  Message graph;
  std::vector<Message> functions;
  std::vector<Message> training;
  bool is_cut = false;
};

Parts read_header(const Message& root, Opsets& opsets, ModelBuilder& model) {
  Parts parts;
  std::string producer;
  std::string producer_version;
  for (const Field& field : root.surviving_fields()) {
    parts.is_cut = field.is_cut();
    if (field.is_cut() && field.number() != model_proto::kGraph) break;
    limits::kGraphs.check(parts.functions.size() + parts.training.size());
    switch (field.number()) {
      case model_proto::kIrVersion:
        model.set_property("version", cat("IR ", field.integer()));
        break;
      case model_proto::kProducerName: producer = field.text(); break;
      case model_proto::kProducerVersion: producer_version = field.text(); break;
      case model_proto::kDomain: model.set_property("domain", field.text()); break;
      case model_proto::kModelVersion:
        if (field.integer() != 0) model.set_property("model version", field.integer());
        break;
      case model_proto::kDocString: model.set_property("description", field.text()); break;
      case model_proto::kGraph: parts.graph = field; break;
      case model_proto::kOpsetImport: opsets.import(field); break;
      case model_proto::kMetadata: read_entry(field, model.model().metadata, model); break;
      case model_proto::kTrainingInfo: parts.training.push_back(field); break;
      case model_proto::kFunction: parts.functions.push_back(field); break;
      default: break;
    }
  }
  model.set_property("producer", trim(cat(producer, " ", producer_version)));
  model.set_property("opsets", join(opsets.descriptions(), ", "));
  return parts;
}

void warn_of_losses(const Parts& parts, const Opsets& opsets, ModelBuilder& model) {
  if (parts.graph.is_cut()) {
    model.warn(cat("The file is cut short by at least ",
                   byte_size_text(parts.graph.bits() - parts.graph.size()),
                   ". Its nodes are shown, but weights, inputs and outputs may be missing."));
  } else if (parts.is_cut) {
    model.warn("The file is cut short after its graph, so functions and metadata may be missing.");
  }
  if (opsets.descriptions().empty()) {
    model.warn("The file states no operator set, so operators are read as their newest versions.");
  }
}

// These graphs use the main one's values, though no node owns them.
void read_training(const Message& training, GraphReader& main) {
  for (const Field& field : training.fields()) {
    if (field.number() > training_proto::kAlgorithm) continue;
    const bool is_algorithm = field.number() == training_proto::kAlgorithm;
    std::vector<ValueId> captures;
    main.read_subgraph(field, is_algorithm ? "training algorithm" : "training initialization",
                       captures);
  }
}

void read(const Input& input, ModelBuilder& model) {
  model.model().title = "ONNX";
  proto::File file(input.bytes);
  Opsets opsets(input.operators);
  const Parts parts = read_header(file.root(), opsets, model);
  if (!parts.graph) fail("the file is cut short before its graph");
  warn_of_losses(parts, opsets, model);

  Context context{.model = model, .tensors = {input, model}};
  GraphReader main(context, opsets, model.add_graph("main"));
  const GraphId first_function = model.graph_count();
  for (const Message& function : parts.functions) declare_function(function, context);

  main.read_graph(parts.graph);
  for (GraphId index = 0; index < parts.functions.size(); ++index) {
    Opsets own_opsets(input.operators, &opsets);
    GraphBuilder& function = model.graph(first_function + index);
    GraphReader reader(context, own_opsets, function);
    within([&] { reader.read_function(parts.functions[index]); }, "function ",
           in_quotes(function.graph().name));
  }
  for (const Message& training : parts.training) read_training(training, main);
  describe_captures(context.enclosing_graphs, model);
  attach_quantization(model, input.bytes);
  describe_usage(model.model().metadata, model.graph(0).graph());
}

}  // namespace

std::string documentation(const Node& node) {
  const Operator& schema = *node.schema;
  if (schema.domain == "com.microsoft") {
    return cat("https://github.com/microsoft/onnxruntime/blob/main/docs/ContribOperators.md#",
               schema.domain, ".", schema.name);
  }
  if (!schema.domain.empty() && !schema.domain.starts_with("ai.onnx.")) return "";
  std::string domain = schema.domain;
  std::erase(domain, '.');
  return cat("https://onnx.ai/onnx/operators/onnx_", domain, "_", schema.name, ".html");
}

const Format kFormat{.name = "onnx",
                     .recognize = recognize,
                     .read = read,
                     .documentation = documentation,
                     .lower = lower};

}  // namespace netloupe::onnx
