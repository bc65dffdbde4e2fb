// The register commands that drive an RV1103's or RV1106's NPU. They are the only place where a
// file keeps the absolute scale of its int8 weights: as the factor that turns a convolution's sums
// into its output's integers.
#pragma once

#include <optional>
#include <vector>

#include "io/range.h"

namespace netloupe::rknn {

struct Rescaling {
  // Input scale × the largest weight scale / output scale.
  double factor = 0;
  int32_t output_zero_point = 0;
};

class RegisterCommands {
 public:
  RegisterCommands() = default;
  RegisterCommands(const Range& tasks, Range commands);

  // Of the node with that index in the file. Nothing unless its first task sets the registers in
  // one of the ways that have been held against a source model.
  std::optional<Rescaling> rescaling(uint32_t node) const;

 private:
  struct Task {
    uint32_t flags;
    uint32_t node;
    uint32_t masks_and_status[4];
    uint32_t command_count;
    uint32_t unused;
    uint64_t command_offset;
  };

  std::vector<Task> first_tasks_;  // One for each node that has any, in the nodes' order.
  Range commands_;
};

}  // namespace netloupe::rknn
