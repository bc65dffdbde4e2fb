// A tensor as a small picture.
#pragma once

#include <memory>
#include <optional>

#include "io/job.h"
#include "seam/record.h"
#include "tensor/reader.h"

namespace netloupe::api {

struct TensorImage {
  uint64_t width = 0, height = 0, channels = 1;
  // Row by row, from -127 to 127 with zero at 0. 128 is NaN or infinite, and 129 a gap.
  Ints levels;
  double limit = 0;                // The magnitude of level 127. Filters each have their own.
  uint64_t rows = 0, columns = 0;  // Of the matrix, or of one filter.
  uint64_t filters = 0;            // 0 for a heat map.
  NETLOUPE_RECORD(TensorImage, width, height, channels, levels, limit, rows, columns, filters)
};

}  // namespace netloupe::api

namespace netloupe::preview {

struct FilterAxes {
  size_t outputs, inputs, height, width;
};

// Of the weights of a 2-D convolution whose filters each take one or three channels.
std::optional<FilterAxes> filter_axes(const Model& model, GraphId graph, ValueId value);

// The job's result is a TensorImage: tiles if there are `axes`, else a heat map whose rows run
// along the first axis that is longer than one.
std::unique_ptr<Job> image_job(TensorReader reader, bool dequantize,
                               std::optional<FilterAxes> axes);

}  // namespace netloupe::preview
