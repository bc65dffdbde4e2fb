#include "formats/om/imod.h"

#include <array>
#include <memory>
#include <utility>

#include "formats/om/graphs.h"
#include "formats/om/schema.h"

namespace netloupe::om {
namespace {

using proto::Field;
using proto::Message;

struct Fact {
  const char* attribute;
  const char* property;
};

constexpr std::array<Fact, 10> kTextFacts{{
    {"soc_version", "chip"},
    {"framework_type", "source framework"},
    {"opp_version", "operator library"},
    {"ATTR_MODEL_OP_TYPE", "single operator"},
    {"target_type", "target"},
    {"host_env_os", "host system"},
    {"host_env_cpu", "host processor"},
    {"stream_num", "streams"},
    {"event_num", "events"},
    {"atc_cmdline", "command line"},
}};

constexpr std::array<Fact, 4> kMemoryFacts{{
    {"memory_size", "working memory"},
    {"weight_size", "weight memory"},
    {"zero_copy_memory_size", "zero-copy memory"},
    {"variable_size", "variable memory"},
}};

// One ModelDef of a file. Messages point into it, so it stays where it is.
struct Definition {
  Definition(const Partitions& partitions, Family family, const Dialect* first, ModelBuilder& model)
      : file(partitions.definition),
        weights(partitions.weights),
        dialect{.model = model, .family = family},
        attributes(file.root(), model_def::kAttributes, dialect) {
    // Partitions may overlap, and be read any number of times.
    model.budget().spend(sizeof *this + partitions.definition.size());
    dialect.names = attributes["attr_name_enum"];
    dialect.texts = attributes["attr_value_enum"];
    dialect.is_text = attributes["attrs_use_string_value"].as_ints();
    dialect.first = first;
  }

  proto::File file;
  Range weights;
  Dialect dialect;
  AttributeMap attributes;
};

void add_size(Attributes& properties, std::string_view name, int64_t bytes) {
  if (bytes > 0) set(properties, name, byte_size_text(static_cast<uint64_t>(bytes)));
}

void add_memory_facts(Attributes& properties, const Definition& definition) {
  add_size(properties, "weight memory", static_cast<int64_t>(definition.weights.size()));
  for (const Fact& fact : kMemoryFacts) {
    add_size(properties, fact.property, definition.attributes[fact.attribute].as_int().value_or(0));
  }
}

// The value in "--name=value" or "--name value".
std::string_view option(std::string_view command, std::string_view name) {
  const size_t start = command.find(name);
  if (start == std::string_view::npos) return "";
  for (const std::string_view part : split(command.substr(start + name.size()), "= \"'")) {
    if (!part.empty()) return part;
  }
  return "";
}

void add_facts(const Container& container, Definition& definition, ModelBuilder& model) {
  const AttributeMap& attributes = definition.attributes;
  model.model().title = container.family == Family::kAscend ? "OM (Ascend)" : "OM (HiAI)";
  const std::string name = definition.file.root()[model_def::kName].text();
  model.set_property("name", name.empty() ? container.name : name);
  if (const Datum version = attributes["atc_version"]; !version.as_text().empty()) {
    model.set_property("producer", cat("ATC ", version.as_text()));
  }
  const Datum command = attributes["atc_cmdline"];
  model.set_property("chip", option(command.as_text(), "--soc_version"));
  model.set_property("model type", container.model_type);
  model.set_property("platform version", container.platform);
  model.set_property("description", container.user_text);
  add_memory_facts(model.model().properties, definition);
  for (const Fact& fact : kTextFacts) {
    const Datum value = attributes[fact.attribute];
    if (value.as_int() != 0) model.set_property(fact.property, value);
  }
  constexpr std::array kFrameworks{"Caffe", "MindSpore", "", "TensorFlow", "", "ONNX"};
  const int64_t framework = parse_integer(option(command.as_text(), "--framework")).value_or(-1);
  if (framework >= 0 && framework < std::ssize(kFrameworks)) {
    model.set_property("source framework", kFrameworks[static_cast<size_t>(framework)]);
  }
}

class ImodReader {
 public:
  ImodReader(const Input& input, ModelBuilder& model)
      : input_(input), model_(model), files_(input, model) {}

  // Returns the file's first graph.
  GraphId read(const Range& file, uint32_t depth) {
    limits::kGraphNesting.check(depth);
    const Container container = read_container(file, model_);
    std::vector<std::unique_ptr<Definition>> definitions;
    for (const Partitions& partitions : container.models) {
      const Dialect* first = definitions.empty() ? nullptr : &definitions[0]->dialect;
      definitions.push_back(
          std::make_unique<Definition>(partitions, container.family, first, model_));
    }
    if (depth == 0) add_facts(container, *definitions[0], model_);

    const GraphId first_graph = model_.graph_count();
    read_graphs(definitions);
    if (model_.graph_count() == first_graph) {
      model_.add_graph(container.name, depth == 0 ? GraphKind::kMain : GraphKind::kSubgraph);
      model_.warn(
          "The file holds no graph that netloupe can read, so there are no layers to show.");
    }
    if (depth > 0) add_memory_facts(model_.graph(first_graph).graph().properties, *definitions[0]);
    for (const Range& submodel : container.models[0].flow_submodels) read_submodel(submodel, depth);
    return first_graph;
  }

 private:
  struct StoredGraph {
    Definition* definition;
    Message message;
  };

  // A later model's graph is the compiled form of the first model's graph of that name.
  void read_graphs(const std::vector<std::unique_ptr<Definition>>& definitions) {
    const GraphId first_graph = model_.graph_count();
    NameIndex names;
    std::vector<StoredGraph> graphs;
    for (const auto& definition : definitions) {
      for (const Field& message : definition->file.root().each(model_def::kGraph)) {
        const std::string name = message[graph_def::kName].text();
        const GraphId next = model_.graph_count();
        const GraphId id = names.insert(name, next);
        if (id != next && definition != definitions[0]) {
          graphs[id - first_graph] = {definition.get(), message};
          continue;
        }
        model_.add_graph(name, next == 0 ? GraphKind::kMain : GraphKind::kSubgraph);
        graphs.push_back({definition.get(), message});
      }
    }

    const Datum output_names = definitions[0]->attributes["attr_model_out_nodes_name"];
    for (GraphId index = 0; index < graphs.size(); ++index) {
      const auto& [definition, message] = graphs[index];
      GraphBuilder& graph = model_.graph(first_graph + index);
      const bool starts_model = index > 0 && definition != definitions[0].get() &&
                                definition != graphs[index - 1].definition;
      if (starts_model) add_memory_facts(graph.graph().properties, *definition);
      const Surroundings surroundings{input_.operators, files_, definition->dialect,
                                      sorter_,          names,  {definition->weights}};
      within(
          [&] {
            GraphReader(surroundings, graph).read(message, index == 0 ? output_names : Datum());
          },
          "graph ", in_quotes(graph.graph().name));
    }
  }

  void read_submodel(const Range& bytes, uint32_t depth) {
    proto::File file(bytes);
    const std::string name = file.root()[flow_submodel_def::kName].text();
    const Range nested = file.root()[flow_submodel_def::kFile].bytes();
    model_.budget().spend(bytes.size() - nested.size());
    if (!nested.has_bytes_at(0, "IMOD")) {
      model_.warn(cat("The submodel ", in_quotes(name), " is not an OM model, and is not shown."));
      return;
    }
    const GraphId id =
        within([&] { return read(nested, depth + 1); }, "submodel ", in_quotes(name));
    add(model_.graph(id).graph().properties, "engine",
        file.root()[flow_submodel_def::kEngine].text());
  }

  const Input& input_;
  ModelBuilder& model_;
  proto::Companions files_;
  AttributeSorter sorter_;
};

std::vector<Port> ports_of(const Graph& graph, const std::vector<ValueId>& ends, Budget& budget) {
  std::vector<Port> ports;
  for (const ValueId id : ends) {
    budget.spend(graph.values[id].name.size());
    ports.push_back({graph.values[id].name, {id}});
  }
  return ports;
}

void share_preprocessing(const Graph& network, const Node& wrapper, Graph& outer) {
  const std::vector<ValueId> operands = wrapper.operands();
  for (size_t index = 0; index < std::min(operands.size(), network.inputs.size()); ++index) {
    const auto& stated = network.values[network.inputs[index]].preprocessing;
    if (stated && operands[index] != kNone) outer.values[operands[index]].preprocessing = stated;
  }
}

// A compiled HiAI model wraps its network in a GraphOp. With several, the outer graph is the
// overview.
void open_on_network(ModelBuilder& model) {
  const Graph& outer = model.graph(0).graph();
  const Node* wrapper = nullptr;
  for (const Node& node : outer.nodes) {
    if (node.type != "GraphOp" || node.subgraphs.empty()) continue;
    if (wrapper) return;
    wrapper = &node;
  }
  if (!wrapper) return;
  const GraphId network = wrapper->subgraphs[0].graph;
  model.open_on(network);
  share_preprocessing(model.graph(network).graph(), *wrapper, model.graph(0).graph());
  // The caller still feeds the outer graph.
  model.model().signatures.push_back({outer.name, 0, ports_of(outer, outer.inputs, model.budget()),
                                      ports_of(outer, outer.outputs, model.budget())});
  add_size(model.model().properties, "working memory",
           wrapper->attribute("memory_size").as_int().value_or(0));
  // HarmonyOS names the chip only on custom operators.
  for (const Node& node : model.graph(network).graph().nodes) {
    model.set_property("chip", find(node.attributes, "soc_version"));
  }
}

}  // namespace

void read_imod(const Input& input, ModelBuilder& model) {
  ImodReader(input, model).read(input.bytes, 0);
  open_on_network(model);
}

}  // namespace netloupe::om
