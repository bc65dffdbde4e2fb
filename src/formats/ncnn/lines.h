// The lines of a text graph, which ncnn and pnnx share.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "model/builder.h"

namespace netloupe::ncnn {

inline constexpr int32_t kMagic = 7767517;

using Words = std::vector<std::string_view>;

// "Convolution conv1 1 1 data conv1 0=64 1=3"
struct Line {
  size_t number = 0;
  std::string_view type;
  std::string_view name;
  Words inputs;
  Words outputs;
  Words parameters;
};

struct TextGraph {
  bool has_magic = false;  // Files from before October 2017 have none.
  std::vector<Line> lines;
};

bool is_text_graph(const Range& file);

// The result points into the text.
TextGraph parse_lines(std::string_view text, ModelBuilder& model);

}  // namespace netloupe::ncnn
