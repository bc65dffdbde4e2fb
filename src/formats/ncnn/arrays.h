// Which arrays a layer takes from the weight file. The file itself has no names or lengths, so
// all of this follows from the layer's parameters.
#pragma once

#include <string>
#include <vector>

#include "model/model.h"

namespace netloupe::ncnn {

enum class Use : uint8_t {
  kOperand,
  kWeightScales,  // Of an earlier array, whose integers are divided by them.
  kSetting,       // Shown among the layer's attributes, as the scale of its input is.
};

struct Array {
  std::string name;
  Ints dims;               // Outermost first.
  bool is_tagged = false;  // Starts with a tag that tells its encoding. Others are float32.
  Use use = Use::kOperand;
  uint32_t packed_bits = 0;  // Rows of signed integers of this width, each padded to whole bytes.
  std::string scaled;        // For weight scales: the array that they belong to,
  Ints block;                // and how much of it each serves, along each axis.
};

// In the order of the file.
std::vector<Array> arrays_of(const Node& node);

// The sizes w, h, d and c of an Input or a MemoryData, outermost first. Empty if it has none.
Ints declared_sizes(const Node& node);

// The channels that a convolution expects; 0 for other layers.
int64_t input_channels(const Node& node);

}  // namespace netloupe::ncnn
