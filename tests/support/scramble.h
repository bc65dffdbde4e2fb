// Replaces every name in a model and shuffles its nodes, which must not change what it computes.
#pragma once

#include <algorithm>
#include <numeric>
#include <random>

#include "io/text.h"
#include "model/model.h"

namespace netloupe::testing {

// Call it before shapes are inferred.
inline void scramble(Model& model, uint32_t seed) {
  std::mt19937 generator(seed);
  // Equal names stay equal, since a captured value is found by its name. So is a TNN layer's
  // constant, which the reader names after the layer.
  const auto rename = [](std::string& name) {
    const std::string suffix = name.ends_with(".constant") ? ".constant" : "";
    name.resize(name.size() - suffix.size());
    if (!name.empty()) name = hex(std::hash<std::string>()(name)) + suffix;
  };
  for (Graph& graph : model.graphs) {
    std::vector<NodeId> places(graph.nodes.size());
    std::iota(places.begin(), places.end(), 0);
    if (!graph.order_only) std::ranges::shuffle(places, generator);

    std::vector<Node> nodes(places.size());
    for (NodeId id = 0; id < places.size(); ++id) {
      Node& node = nodes[places[id]] = std::move(graph.nodes[id]);
      rename(node.name);
      std::ranges::for_each(node.source_layers, rename);
      for (NodeId& earlier : node.control_inputs) earlier = places[earlier];
    }
    graph.nodes = std::move(nodes);
    for (Value& value : graph.values) {
      rename(value.name);
      if (value.producer != kNone) value.producer = places[value.producer];
      for (NodeId& user : value.consumers) user = places[user];
      std::ranges::sort(value.consumers);
    }
  }
}

}  // namespace netloupe::testing
