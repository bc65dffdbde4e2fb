// What runs when a graph runs, and in which order.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/model.h"

namespace netloupe::deploy {

struct Schedule {
  // Every node once: in the file's order, except that none comes before what it reads.
  std::vector<NodeId> order;
  // By node: its results are the same for every input, so a runtime computes them beforehand.
  std::vector<uint8_t> is_folded;
  // By value: a constant, or the result of a folded node.
  std::vector<uint8_t> is_constant;
};

Schedule schedule_of(const Model& model, GraphId graph);

// The node's inputs, with those that its subgraphs capture.
std::vector<ValueId> values_read(const Node& node);
std::vector<ValueId> values_written(const Node& node);

// Its name, else its first output's, else "#" and its index.
std::string node_name(const Graph& graph, NodeId node);

}  // namespace netloupe::deploy
