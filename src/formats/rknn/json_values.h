// The tensors of the JSON graph, and the preprocessing of its inputs.
#pragma once

#include "model/builder.h"

namespace netloupe::rknn {

// From any of the toolkits' spellings: "INT8", "BOOL8", "FLOAT", "FP16".
ElementType element_type_named(std::string_view name);

// Toolkit 1 writes sizes innermost first; the value has them outermost first.
Value json_value(const Datum& tensor, bool innermost_first);

// Gives the graph's inputs and outputs their layout, mean, std and channel order.
void read_preprocessing(const Datum& root, GraphBuilder& graph);

// Adds a mean or std. A long list of one repeated number becomes that number.
void add_per_channel(Value& input, std::string_view name, Floats numbers);

std::shared_ptr<const Quantization> affine(double scale, double zero_point);
std::shared_ptr<const Quantization> fixed_point(int64_t fraction_bits);

}  // namespace netloupe::rknn
