// What a file states about feeding a model and reading its results. Readers fill in only what the
// file says, so that the rest can be shown as "not stated".
#pragma once

#include <string>
#include <vector>

#include "model/shape.h"

namespace netloupe {

// The network sees (x - mean) / deviation * scale + bias. Each list is empty, or holds one number,
// or one per channel.
struct Preprocessing {
  std::string source;       // Where the file says it: "TFLite metadata", "AIPP".
  std::string color_order;  // Of what the caller supplies: "RGB", "BGR", "grayscale", "YUV420SP".
  Floats mean;
  Floats deviation;
  Floats scale;
  Floats bias;
  bool built_in = false;  // The model or its runtime does the arithmetic, so the caller must not.
  std::vector<std::string> steps;  // Whatever else is done first: "crop to 224×224".
};

// The names of an output's classes, in order of index.
struct Labels {
  std::string source;  // "labels.txt"
  std::vector<std::string> names;
};

}  // namespace netloupe
