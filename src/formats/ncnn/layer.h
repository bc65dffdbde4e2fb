// A layer of either form of the graph, before it is wired.
#pragma once

#include <string>
#include <vector>

#include "formats/reader/format.h"

namespace netloupe::ncnn {

// What ncnn writes for "not given", and for the end of a binary layer's parameters.
inline constexpr int64_t kUnset = -233;
// An array's id is written as kFirstArrayId - id.
inline constexpr int64_t kFirstArrayId = -23300;

inline constexpr Limit kParameters{256, "parameters of a layer"};

struct Layer {
  Node node;  // Without ports.
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  Ints shape_hints;  // For each output, its rank and then w, h, c, or w, h, d, c.
};

// The parameter with that id in the operator table; null if there is none.
const AttributeSchema* parameter_schema(const Node& node, int64_t id);

// Stores the value under the parameter's name. A later one replaces an earlier one.
void set_parameter(Layer& layer, int64_t id, Datum value);

// Adds the absent parameters that default to others, as kernel_h does to kernel_w, and those whose
// default has a name, as a pool's "max" does.
void add_implied_parameters(Node& node);

// A parameter or its default; 0 if it isn't a 32-bit integer.
int64_t integer(const Node& node, std::string_view name);

}  // namespace netloupe::ncnn
