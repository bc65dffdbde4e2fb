// Puts a PICO network together, whether its layers come from the trailer or from records.
#pragma once

#include <vector>

#include "formats/reader/format.h"

namespace netloupe::om::pico {

// What the caller feeds and gets, as the records give it.
struct Ends {
  std::vector<Value> inputs;
  std::vector<Value> outputs;
};

class LayerAdder {
 public:
  LayerAdder(GraphBuilder& graph, const OperatorTable& operators, const Ends& ends)
      : graph_(graph), operators_(operators), ends_(ends) {}

  // "preprocess" and "reportop" layers become the graph's inputs and outputs. They stay nodes
  // only where they change the shape.
  void add(Node node, std::vector<ValueId> inputs, std::vector<ValueId> outputs,
           const std::string& public_name = "");

 private:
  // A new value for the next end, if its shape isn't that of the value inside; else that one.
  ValueId outer_value(const std::vector<Value>& ends, size_t position, ValueId inner);

  GraphBuilder& graph_;
  const OperatorTable& operators_;
  const Ends& ends_;
};

// The protobuf at the end of the file, which holds the whole network.
void read_trailer(const Range& trailer, const OperatorTable& operators, const Ends& ends,
                  ModelBuilder& model);

}  // namespace netloupe::om::pico
