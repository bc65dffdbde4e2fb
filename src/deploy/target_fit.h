// Which of a model's nodes a target supports, and how often the work passes to the CPU and back.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "deploy/target.h"

namespace netloupe::deploy {

enum class Support : uint8_t {
  kFolded,  // Computed beforehand, or only a call of nodes that are judged themselves.
  kSupported,
  kUnknownType,  // The list gives types, and the node's is unknown. It counts as supported.
  kUnsupported,
};

struct UnsupportedNode {
  GraphId graph;
  NodeId node;
  std::string reason;  // "not in the list", "float32, but the list has int8"
};

struct TargetFit {
  std::vector<std::vector<Support>> support;  // By graph, then by node.
  std::vector<UnsupportedNode> unsupported;
  // Changes between device and CPU, if the nodes are ordered so that there are as few as can be.
  uint64_t hand_overs = 0;
  // The values that one side writes and the other reads.
  uint64_t crossing_values = 0;
  std::optional<uint64_t> crossing_bytes = 0;
};

TargetFit target_fit(const Model& model, const Target& target);

}  // namespace netloupe::deploy
