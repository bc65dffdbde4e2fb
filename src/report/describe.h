// What the viewer's panels show. Graphs, nodes and values are named by their indexes, which are
// those of `netloupe inspect --json`. The records refer to the model's text.
#pragma once

#include <string>

#include "model/model.h"
#include "seam/record.h"
#include "search/index.h"

namespace netloupe {

NETLOUPE_ENUM(Role, "ordinary", "default", "detail")
NETLOUPE_ENUM(GraphKind, "main", "subgraph", "function")

}  // namespace netloupe

namespace netloupe::api {

struct Property {
  std::string_view name;
  std::string text;  // For people; very long lists end in "…".
  Role role;
  NETLOUPE_RECORD(Property, name, text, role)
};

// real = scale × (stored − zero point). Several scales mean one per slice along `axis`.
struct Quantization {
  std::vector<seam::Scalar> scale;
  std::vector<seam::Scalar> zero_point;
  std::optional<int64_t> axis;
  std::string_view scheme;
  NETLOUPE_RECORD(Quantization, scale, zero_point, axis, scheme)
};

struct ValueSummary {
  ValueId id;
  std::string_view name;
  std::string_view dtype;  // Empty if unknown.
  std::optional<Shape> shape;
  std::string shape_text;  // "1×3×224×224", "scalar", or empty.
  std::string_view layout;
  bool inferred;
  bool constant;
  std::optional<Quantization> quantization;
  std::vector<Property> properties;
  NETLOUPE_RECORD(ValueSummary, id, name, dtype, shape, shape_text, layout, inferred, constant,
                  quantization, properties)
};

struct NodeSummary {
  NodeId id;
  std::string_view name;
  std::string_view type;
  std::string_view title;  // The label if there is one, else the type.
  std::string_view category;
  NETLOUPE_RECORD(NodeSummary, id, name, type, title, category)
};

struct NodeAddress {
  GraphId graph;
  NodeId node;
  NETLOUPE_RECORD(NodeAddress, graph, node)
};

struct GraphSummary {
  GraphId id;
  std::string_view name;
  GraphKind kind;
  size_t nodes;
  std::optional<NodeAddress> caller;  // The first node that links to this graph.
  NETLOUPE_RECORD(GraphSummary, id, name, kind, nodes, caller)
};

struct PortInfo {
  std::string_view name;
  std::vector<ValueSummary> values;  // Empty for an omitted optional operand.
  NETLOUPE_RECORD(PortInfo, name, values)
};

struct SignatureInfo {
  std::string_view name;
  GraphId graph;
  std::vector<PortInfo> inputs;
  std::vector<PortInfo> outputs;
  NETLOUPE_RECORD(SignatureInfo, name, graph, inputs, outputs)
};

// A file beside the model that holds some of it.
struct CompanionInfo {
  std::string path;
  uint64_t bytes;
  NETLOUPE_RECORD(CompanionInfo, path, bytes)
};

struct ModelInfo {
  std::string_view name;  // Of the file that holds the graph.
  uint64_t bytes;
  std::string_view format;
  std::string_view title;
  std::vector<Property> properties;
  std::vector<Property> metadata;
  std::vector<std::string> warnings;
  std::vector<std::string> missing_files;
  std::vector<GraphSummary> graphs;
  std::optional<uint64_t> tensors;  // Their number, for a file of weights that has no graph.
  std::vector<SignatureInfo> signatures;
  std::vector<CompanionInfo> companions;
  std::vector<std::string> unusable_files;  // Companions that are there. A warning gives the cause.
  NETLOUPE_RECORD(ModelInfo, name, bytes, format, title, properties, metadata, warnings,
                  missing_files, graphs, tensors, signatures, companions, unusable_files)
};

struct GraphInfo {
  GraphId id;
  std::string_view name;
  std::vector<ValueSummary> inputs;
  std::vector<ValueSummary> outputs;
  std::vector<Property> properties;
  bool order_only;
  NETLOUPE_RECORD(GraphInfo, id, name, inputs, outputs, properties, order_only)
};

struct SubgraphInfo {
  std::string_view role;
  GraphId graph;
  std::string_view name;
  NETLOUPE_RECORD(SubgraphInfo, role, graph, name)
};

struct NodeInfo : NodeSummary {
  std::string_view domain;
  std::string_view description;
  std::string documentation;  // An http(s) address, or empty.
  std::string_view device;
  std::vector<std::string> activations;
  std::vector<std::string> source_layers;
  std::vector<Property> attributes;  // Those that the file stores, then the defaults.
  std::vector<PortInfo> inputs;
  std::vector<PortInfo> outputs;
  std::vector<NodeSummary> control_inputs;
  std::vector<SubgraphInfo> subgraphs;
  NETLOUPE_RECORD(NodeInfo, id, name, type, title, category, domain, description, documentation,
                  device, activations, source_layers, attributes, inputs, outputs, control_inputs,
                  subgraphs)
};

struct TensorInfo {
  std::string_view dtype;
  Ints dims;
  uint64_t count;
  uint64_t stored_bytes;
  std::string_view encoding;     // Empty if plain.
  std::string_view unavailable;  // Why there are no elements to show, or empty.
  bool can_dequantize;
  Ints dequantized_dims;  // Other than `dims` where several numbers are packed into an element.
  std::string why_not_dequantized;  // Empty unless it is quantised, and that can't be undone.
  NETLOUPE_RECORD(TensorInfo, dtype, dims, count, stored_bytes, encoding, unavailable,
                  can_dequantize, dequantized_dims, why_not_dequantized)
};

struct ValueInfo : ValueSummary {
  bool is_input;
  bool is_output;
  bool captured;
  std::optional<NodeSummary> producer;
  std::vector<NodeSummary> consumers;
  std::optional<TensorInfo> tensor;
  NETLOUPE_RECORD(ValueInfo, id, name, dtype, shape, shape_text, layout, inferred, constant,
                  quantization, properties, is_input, is_output, captured, producer, consumers,
                  tensor)
};

enum class MatchKind : uint8_t { kNode, kValue };
NETLOUPE_ENUM(MatchKind, "node", "value")

struct Match {
  GraphId graph;
  MatchKind kind;
  uint32_t id;
  std::string_view title;  // The name, or the operator if the node has none.
  std::string detail;      // The operator, or the value's type and shape.
  NETLOUPE_RECORD(Match, graph, kind, id, title, detail)
};

struct SearchResult {
  size_t total;
  std::vector<Match> matches;  // The page that was asked for.
  NETLOUPE_RECORD(SearchResult, total, matches)
};

}  // namespace netloupe::api

namespace netloupe::describe {

api::ModelInfo model(const Model& model, std::string_view file_name, uint64_t file_bytes);
api::GraphInfo graph(const Model& model, GraphId id);
api::NodeInfo node(const Model& model, const Graph& graph, NodeId id, std::string documentation);
api::ValueInfo value(const Graph& graph, ValueId id);
api::SearchResult matches(const Model& model, const std::vector<Match>& found, size_t offset,
                          size_t limit);

api::NodeSummary node_summary(const Graph& graph, NodeId id);
api::ValueSummary value_summary(const Graph& graph, ValueId id);

}  // namespace netloupe::describe
