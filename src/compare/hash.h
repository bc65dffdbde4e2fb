// Hashes by which equal things are found without comparing each with each.
#pragma once

#include <cstdint>
#include <string_view>

#include "simplify/dataflow.h"

namespace netloupe::compare {

using Hash = uint64_t;

// Depends on the order of its arguments. Add hashes up where order must not count.
inline Hash mix(Hash first, Hash second) {
  Hash mixed = (first ^ first >> 31) * 0x9E3779B97F4A7C15 + second + 1;
  mixed = (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9;
  return mixed ^ mixed >> 32;
}

Hash hash_of_text(std::string_view text);
// Rounded to float32.
Hash hash_of_number(double number);
// Tensors and bytes count by their content.
Hash hash_of_datum(const Datum& datum);
// The numbers in the node's small constants, whatever their type and order of operands.
Hash hash_of_small_constants(const simplify::Dataflow& flow, NodeId node);
// All that the file says of a node, but for names and large constants' numbers.
Hash hash_of_node(const simplify::Dataflow& flow, NodeId node);

}  // namespace netloupe::compare
