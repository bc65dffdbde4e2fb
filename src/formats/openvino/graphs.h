// Wires the layers of a network, and of the bodies of its loops and branches.
#pragma once

#include "formats/openvino/constants.h"

namespace netloupe::openvino {

// What all the graphs of a model share.
struct Context {
  const OperatorTable& operators;
  WeightFile& weights;
  ModelBuilder& model;
  bool has_results;  // From IR 10, Parameter and Result layers mark a graph's ends.
};

void read_main_graph(Element net, const Context& context);

}  // namespace netloupe::openvino
