// What shape inference keeps, beside what it writes into the model's values.
#pragma once

#include <optional>
#include <vector>

#include "analysis/infer.h"
#include "analysis/shapes/undo_log.h"

namespace netloupe {

struct GraphInference {
  shapes::UndoLog dropped_sizes;  // Stored ones that the user's input sizes outdate.
  shapes::UndoLog undo_log;
  std::vector<ops::CanonicalOp> ops;  // By node.
  // By node, summed over the graph's calls. NaN if unknown; nothing if it was never reached.
  std::vector<std::optional<double>> macs;
  // By value; NaN if unknown. Empty unless the batch is open, since the shapes then tell.
  std::vector<double> elements_per_image;
};

struct Inference {
  std::vector<InputShape> inputs;
  std::vector<GraphInference> graphs;
  std::vector<Contradiction> contradictions;
  bool is_per_image = false;      // The counts take an open batch as 1.
  bool overruled_a_size = false;  // A stored size won over another that a rule found.
};

}  // namespace netloupe
