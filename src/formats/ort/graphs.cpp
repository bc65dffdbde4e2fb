#include "formats/ort/graphs.h"

#include <utility>

#include "formats/onnx/attributes.h"
#include "formats/onnx/scopes.h"
#include "formats/ort/fusions.h"
#include "formats/ort/values.h"

namespace netloupe::ort {
namespace {

enum class AttributeType : int32_t {
  kFloat = 1,
  kInt,
  kString,
  kTensor,
  kGraph,
  kFloats,
  kInts,
  kStrings,
  kTensors,
  kGraphs,
};

// ONNX has one type for text and bytes, and compiled programs are stored in it.
Datum text_or_bytes(std::string_view text) {
  return text.contains('\0') ? Datum(Range::of_text(text)) : Datum(text);
}

// Such weights keep the shape of plain ones, but not their order.
void mark_blocked_weights(Graph& graph) {
  for (const Node& node : graph.nodes) {
    if (node.domain != "com.microsoft.nchwc" || node.type != "Conv") continue;
    const std::vector<ValueId> operands = node.operands();
    if (operands.size() < 2 || operands[1] == kNone) continue;
    set(graph.values[operands[1]].properties, "stored layout",
        "channels in blocks, shown as stored");
  }
}

class GraphReader {
 public:
  GraphReader(Context& context, GraphBuilder& graph, uint32_t depth)
      : context_(context),
        image_(context.image),
        model_(context.model),
        graph_(graph),
        depth_(depth) {}

  void read(const schema::Body& body) {
    Graph& graph = graph_.graph();
    graph.inputs = values_named(body.inputs());
    std::erase(graph.inputs, kNone);
    for (size_t index = 0; const schema::Operation* operation : flat::each(body.operations())) {
      within([&] { read_node(*operation); }, "node ", index++);
    }
    graph.outputs = values_named(body.outputs());
    std::erase(graph.outputs, kNone);

    for (const schema::Declaration* declaration : flat::each(body.declarations())) {
      declare(*declaration);
    }
    for (const schema::Dense* dense : flat::each(body.initializers())) {
      set_tensor(value_named(dense->name()), read_dense(*dense, image_, model_));
    }
    for (const schema::Sparse* sparse : flat::each(body.sparse_initializers())) {
      TensorPtr tensor = read_sparse(*sparse, image_, model_);
      set_tensor(value_named(sparse->values()->name()), std::move(tensor));
    }
    onnx::remove_initialized_inputs(graph);
    mark_blocked_weights(graph);
    context_.fusions += read_fusions(body, image_, graph);
  }

 private:
  Value& value_named(const flatbuffers::String* name) {
    model_.budget().spend(flat::text(name).size());
    return graph_.value(graph_.named(flat::text(name)));
  }

  // The empty name stands for an omitted operand.
  std::vector<ValueId> values_named(
      const flatbuffers::Vector<flatbuffers::Offset<flatbuffers::String>>* names) {
    std::vector<ValueId> values;
    for (const flatbuffers::String* name : flat::each(names)) {
      model_.budget().spend(sizeof(ValueId) + name->size());
      values.push_back(name->empty() ? kNone : graph_.named(flat::text(name)));
    }
    return values;
  }

  // The list keeps the values that optimisers have removed.
  void declare(const schema::Declaration& declaration) {
    const std::string_view name = flat::text(declaration.name());
    const std::string_view description = flat::text(declaration.description());
    model_.budget().spend(sizeof(Attribute) + name.size() + description.size());
    const ValueId id = graph_.find(name);
    if (id == kNone) return;
    Value& value = graph_.value(id);
    if (declaration.type()) read_type(*declaration.type(), value, model_);
    if (!description.empty()) set(value.properties, "description", description);
  }

  void read_node(const schema::Operation& operation) {
    Node node;
    node.name = flat::text(operation.name());
    node.type = flat::text(operation.type());
    node.domain = flat::text(operation.domain());
    if (node.domain == "ai.onnx") node.domain.clear();
    context_.used_domains.insert(node.domain, 0);
    node.schema = find_schema(node, operation.since_version());

    const std::vector<ValueId> inputs = values_named(operation.inputs());
    const std::vector<ValueId> outputs = values_named(operation.outputs());
    std::vector<ValueId> captures;
    for (const schema::Setting* setting : flat::each(operation.settings())) {
      read_attribute(*setting, node, captures);
    }
    const std::string_view description = flat::text(operation.description());
    if (!description.empty()) add(node.attributes, "doc_string", description, Role::kDetail);
    const std::string_view activation = find(node.attributes, "activation").as_text();
    if (!node.domain.empty() && !activation.empty()) node.activations.emplace_back(activation);
    Node& added = graph_.add_node(std::move(node), inputs, outputs);
    onnx::add_attribute_constants(added, graph_);
    onnx::add_captures(added, std::move(captures), "implicit_inputs");
  }

  // A Conv of another domain, such as one for channels-last data, is not ONNX's.
  const Operator* find_schema(const Node& node, int32_t version) {
    const Operator* schema =
        context_.operators.find(node.type, node.domain, version > 0 ? version : INT64_MAX);
    if (schema && schema->name == node.type && schema->domain == node.domain) return schema;
    model_.warn_unknown_operator(node.domain.empty() ? node.type
                                                     : cat(node.domain, ".", node.type));
    return nullptr;
  }

  void read_attribute(const schema::Setting& setting, Node& node, std::vector<ValueId>& captures) {
    const std::string name(flat::text(setting.name()));
    model_.budget().spend(sizeof(Attribute) + name.size());
    const auto type = static_cast<AttributeType>(setting.type());
    if (type == AttributeType::kGraph && setting.graph()) {
      node.subgraphs.push_back({name, read_subgraph(*setting.graph(), name, captures)});
    } else if (type == AttributeType::kGraphs) {
      for (size_t index = 0; const schema::Body* body : flat::each(setting.graphs())) {
        const std::string role = cat(name, " ", index++);
        node.subgraphs.push_back({role, read_subgraph(*body, role, captures)});
      }
    } else {
      add(node.attributes, name, attribute_value(setting));
      model_.budget().spend(footprint(node.attributes.back().value));
    }
  }

  Datum attribute_value(const schema::Setting& setting) {
    switch (static_cast<AttributeType>(setting.type())) {
      case AttributeType::kFloat: return double{setting.real()};
      case AttributeType::kInt: return setting.integer();
      case AttributeType::kString: return text_or_bytes(flat::text(setting.text()));
      case AttributeType::kFloats: return image_.floats(setting.reals());
      case AttributeType::kInts: return image_.ints(setting.integers());
      case AttributeType::kStrings: return texts_of(setting.texts(), model_.budget());
      case AttributeType::kTensor:
        return setting.tensor() ? read_dense(*setting.tensor(), image_, model_) : Datum();
      case AttributeType::kTensors: {
        List tensors;
        for (const schema::Dense* dense : flat::each(setting.tensors())) {
          tensors.emplace_back(read_dense(*dense, image_, model_));
        }
        return tensors;
      }
      default:
        model_.warn(cat("Attribute ", in_quotes(flat::text(setting.name())), " has the type ",
                        setting.type(), ", and no value that can be read."));
        return {};
    }
  }

  GraphId read_subgraph(const schema::Body& body, const std::string& role,
                        std::vector<ValueId>& captures) {
    limits::kGraphNesting.check(depth_ + 1);
    GraphBuilder& subgraph = model_.add_graph(role, GraphKind::kSubgraph);
    context_.enclosing_graphs.push_back(graph_.id());
    within([&] { GraphReader(context_, subgraph, depth_ + 1).read(body); }, printable(role));
    onnx::capture_free_values(subgraph.graph(), graph_, captures);
    return subgraph.id();
  }

  Context& context_;
  const flat::Image& image_;
  ModelBuilder& model_;
  GraphBuilder& graph_;
  uint32_t depth_;
};

}  // namespace

void read_main_graph(const schema::Body& body, Context& context) {
  GraphBuilder& main = context.model.add_graph("main");
  context.enclosing_graphs.push_back(kNone);
  GraphReader(context, main, 0).read(body);
  onnx::warn_of_free_values(main.graph(), context.model);
  onnx::describe_captures(context.enclosing_graphs, context.model);
}

}  // namespace netloupe::ort
