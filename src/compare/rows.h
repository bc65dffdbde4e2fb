// The entries of a comparison's list: matches, and what is left over.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "compare/weights.h"

namespace netloupe::compare {

struct RowPart {
  bool exists() const { return !nodes.empty() || !values.empty(); }

  GraphId graph = 0;
  std::vector<NodeId> nodes;
  NodeId main = kNone;
  std::string_view label;
  // The stored weights first. Only tensors of a file of weights have more than that.
  std::vector<ValueId> values;
};

struct Row {
  bool is_match() const { return parts[kLeft].exists() && parts[kRight].exists(); }
  api::Verdict verdict() const;

  std::array<RowPart, 2> parts;
  bool computes = false;
  bool precedes_match = false;   // Of what is left over: a matched linear layer depends on it.
  bool is_stored_alike = false;  // All that the files say of it is the same, names aside.
  Changes changes;
  std::vector<LayerPair> layers;
  // For tensors that were matched without layers.
  std::function<void(WeightPlan& plan)> plan_tensors;
  std::optional<api::WeightNoise> noise;
  bool is_rearranged = false;
};

WeightPlan plan_of(const Row& row);

// Appends the rows of two matched graphs, in the order in which they compute.
void add_graph_rows(const LayerGraph& left, const LayerGraph& right, const Matching& matching,
                    std::vector<Row>& rows);
// For a graph that has no counterpart.
void add_unmatched_rows(const LayerGraph& graph, size_t side, std::vector<Row>& rows);

}  // namespace netloupe::compare
