// How much memory a graph's activations take while it runs. docs/deployment.md gives the method.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "model/model.h"

namespace netloupe::deploy {

// The steps in which a value takes memory, both included.
struct Lifetime {
  ValueId value;
  uint32_t first;
  uint32_t last;
  std::optional<uint64_t> bytes;
};

struct MemoryUse {
  std::optional<uint64_t> peak_bytes;
  std::string why_unknown;  // Then: the cause, and what to give.

  std::vector<NodeId> steps;  // The nodes that run, in order.
  // By step. Values of unknown size are left out, so without `peak_bytes` these are lower bounds.
  std::vector<uint64_t> live_bytes;
  size_t peak_step = 0;
  std::vector<Lifetime> lifetimes;
};

// From the last infer_shapes(). An open batch counts as 1.
MemoryUse memory_use(const Model& model, GraphId graph);

}  // namespace netloupe::deploy
