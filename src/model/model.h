// The format-free model that every reader produces. Text is as the file has it, so it may not be
// UTF-8: whoever writes it out cleans it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/datum.h"
#include "model/operator.h"
#include "model/shape.h"
#include "model/tensor.h"
#include "model/usage.h"

namespace netloupe {

using ValueId = uint32_t;  // Index into Graph::values.
using NodeId = uint32_t;   // Index into Graph::nodes.
using GraphId = uint32_t;  // Index into Model::graphs.
inline constexpr uint32_t kNone = UINT32_MAX;

struct Value {
  Value();
  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  std::string name;
  ElementType type = ElementType::kUnknown;
  // Shown in place of the element type: "sequence<float32>", "resource", "type 57".
  std::string type_label;
  std::optional<Shape> shape;  // Logical; nothing if even the rank is unknown.
  std::string layout;          // Of the logical shape: "NHWC".
  std::shared_ptr<const Quantization> quantization;
  std::shared_ptr<const Preprocessing> preprocessing;  // Of a graph's input.
  std::shared_ptr<const Labels> labels;                // Of a graph's output.
  // Whatever else the file says: "description", "mean", "std", "stored shape", "stored layout".
  Attributes properties;

  bool constant = false;  // Its data may still be absent, as in a model without weights.
  TensorPtr tensor;
  bool captured = false;  // Belongs to an enclosing graph, where it has the same name.
  bool inferred = false;  // Its type or some of its shape is netloupe's work, not the file's.

  // Filled in by the builder. A node appears once among the consumers, in order of index.
  NodeId producer = kNone;
  std::vector<NodeId> consumers;

  // The type label, the element type's name, or nothing.
  std::string_view type_text() const;
};

struct Port {
  std::string name;
  std::vector<ValueId> values;  // Empty for an omitted optional operand, which keeps its position.
  bool implicit = false;        // What subgraphs capture: an edge, but not an operand.
};

struct SubgraphLink {
  std::string role;  // "body", "then_branch"
  GraphId graph = kNone;
};

struct Node {
  Node();
  Node(const Node& other);
  Node(Node&& other) noexcept;
  Node& operator=(const Node& other);
  Node& operator=(Node&& other) noexcept;
  ~Node();

  std::string name;
  std::string type;    // The vendor's name for the operator.
  std::string label;   // A better title than the type, if any: "Add" for MNN's BinaryOp.
  std::string domain;  // Where it isn't the format's main one.
  const Operator* schema = nullptr;  // Null for an unknown operator.

  std::vector<Port> inputs;  // Weights are inputs too.
  std::vector<Port> outputs;
  Attributes attributes;
  std::vector<std::string> activations;    // Fused into this node: "ReLU6".
  std::string device;                      // Where it runs: "NPU", "CPU".
  std::vector<std::string> source_layers;  // The original layers that were fused into it.
  std::vector<NodeId> control_inputs;
  std::vector<SubgraphLink> subgraphs;
  bool auxiliary = false;  // Added by a compiler, and drawn dimmed.
  // What is broken in the file's record of it, if it could be read all the same. A check reports
  // it.
  std::string damage;

  std::string_view title() const { return label.empty() ? type : label; }
  std::string_view category() const;
  // The file's value, else the operator's default, else a null Datum.
  const Datum& attribute(std::string_view attribute_name) const;
  // By position across ports, with kNone for an omitted one. Implicit ports are left out.
  std::vector<ValueId> operands() const;
  std::vector<ValueId> results() const;
};

enum class GraphKind : uint8_t { kMain, kSubgraph, kFunction };

struct Graph {
  std::string name;
  GraphKind kind = GraphKind::kMain;
  std::vector<Value> values;
  std::vector<Node> nodes;  // In the file's order, which need not be topological.
  std::vector<ValueId> inputs;
  std::vector<ValueId> outputs;
  Attributes properties;
  // The file gives the order of the nodes but no edges, so they are drawn as one column.
  bool order_only = false;
};

// A named entry point, with its own names for a graph's ends.
struct Signature {
  std::string name;
  GraphId graph = 0;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
};

// A node's operation as a table would spell it. docs/operators.md lists kinds and parameters.
struct OpSpec {
  std::string kind;
  Attributes parameters;
};

// Completes what the operator table can't say about a node's operation. It is called in topological
// order, so the node's inputs already have what could be inferred.
using Lowering = void (*)(const Graph& graph, const Node& node, OpSpec& spec);

struct Inference;

struct Model {
  std::string format;     // "tflite"
  std::string title;      // With the variant: "RKNN toolkit 2", "TensorFlow Lite".
  Attributes properties;  // Where they apply: "version", "producer", "chip", "source framework".
  Attributes metadata;    // What the model's author attached.
  std::vector<std::string> warnings;
  std::vector<std::string> missing_files;  // Companions that it asked for and didn't get.
  std::vector<Graph> graphs;               // Never empty; the viewer opens on the first.
  std::vector<Signature> signatures;

  Lowering lower = nullptr;
  std::shared_ptr<const void> schemas;         // Keeps alive what Node::schema points to.
  std::shared_ptr<const Inference> inference;  // What the file stored where shapes were inferred.
};

}  // namespace netloupe
