// For a report without weights: where the weights lie in a model's files, and a model without them.
// web/src/report/pack.ts is the caller.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/model.h"
#include "seam/record.h"

namespace netloupe {

namespace api {

struct WeightPlace {
  GraphId graph = 0;
  std::optional<ValueId> value;  // Nothing for block scales, and for attributes.
  // A companion's path, "" for the model's own file, or nothing if it lies in neither directly.
  std::optional<std::string> file;
  uint64_t offset = 0, size = 0;
  NETLOUPE_RECORD(WeightPlace, graph, value, file, offset, size)
};

}  // namespace api

// Every constant is a weight, but for a few numbers, or a short list of shapes or indexes.
std::vector<api::WeightPlace> locate_weights(const Model& model, const Source* own_file);
// Reads the first byte of its data, which shows the host where a tensor inside a zip lies.
void touch_weight(const Value& value);
// The elements of all other constants.
std::string small_constants_text(const Model& model);
void leave_out_weights(Model& model);

}  // namespace netloupe
