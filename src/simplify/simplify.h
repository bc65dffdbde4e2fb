// The simplified graph: a graph's nodes, folded into one box per layer. docs/simplify.md says what
// folds.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/model.h"
#include "ops/op.h"

namespace netloupe::simplify {

using BoxId = uint32_t;  // Index into SimplifiedGraph::boxes.

// A constant that a box computes with. Shapes, axes and quantisation scales are none.
struct Weight {
  std::string name;         // "W", "bias"
  ValueId stored = kNone;   // The constant in the file, behind any cast, transpose or dequantising.
  ValueId operand = kNone;  // What the node is given. The same, if nothing lies between.
  NodeId user = kNone;
};

// Data that enters a box: from the box of its producer, or from an input of the graph.
struct Input {
  ValueId value = kNone;
  // The value that carries the edge's element type and scale. Between a quantising and a
  // dequantising node, it is the quantised one. Else it is `value`.
  ValueId typed = kNone;
};

struct Box {
  std::string label;  // The main node's title, or the pattern's: "LayerNorm".
  ops::Op op = ops::Op::kUnknown;
  std::vector<NodeId> nodes;             // Ascending.
  NodeId main = kNone;                   // The node that stands for the box: the convolution.
  bool is_pattern = false;               // Then no single node says what the box computes.
  std::vector<std::string> activations;  // What follows it within the box: "BatchNorm", "ReLU".
  std::vector<Weight> weights;
  std::vector<Input> inputs;     // Without constants and without the results of shape arithmetic.
  std::vector<ValueId> outputs;  // Those that are another box's `inputs`, or the graph's outputs.
};

// Every node lies in exactly one box. If the stored graph has no cycle, the boxes have none either,
// over all stored edges, and they are in topological order.
struct SimplifiedGraph {
  std::vector<Box> boxes;
  std::vector<BoxId> box_of_node;
};

// Takes linear time.
SimplifiedGraph simplify(const Model& model, GraphId graph);

// The same, for those who need its ingredients too.
class Dataflow;
struct Patterns;
SimplifiedGraph simplify(const Dataflow& flow, const Patterns& patterns);

}  // namespace netloupe::simplify
