// Two models, compared. The structure is compared at once, and the weights by a job.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "compare/records.h"
#include "compare/tensors.h"
#include "io/job.h"
#include "overlay/column.h"

namespace netloupe::compare {

class Comparison {
 public:
  // Both models must outlive it, and their shapes must have been inferred.
  Comparison(const Model& left, const Model& right);
  // Its jobs and columns refer to it.
  Comparison(const Comparison&) = delete;
  Comparison& operator=(const Comparison&) = delete;

  // Reads all weights, and brings the rows up to date as it goes. It gives no bytes. A new job goes
  // on where a cancelled one stopped.
  std::unique_ptr<Job> weights_job();

  // Replaces the rows with those that the same two models gave when they had their weights.
  void restore(std::vector<api::ComparisonRow> saved);

  api::ComparisonSummary summary() const;
  // What has changed comes first, then what is left over, then the rest from the noisiest down.
  std::vector<api::ComparisonRow> list(uint32_t offset, uint32_t limit);
  api::ComparisonRow row(uint32_t id);
  std::optional<api::ComparisonRow> row_of_node(api::Side side, GraphId graph, NodeId node);
  std::optional<api::ComparisonRow> row_of_value(api::Side side, GraphId graph, ValueId value);
  std::vector<api::ComparedParameter> parameters(uint32_t id) const;
  // Nothing if the row has no weights that can be read on both sides.
  std::optional<api::ComparedWeights> weights(uint32_t id, const api::WeightWindow& window) const;

  // Of `netloupe compare`. Without `all`, the text lists only the few noisiest of the rest.
  std::string text(bool all);
  std::string json() const;
  // "verdict" and "noise".
  std::vector<overlay::Column> columns(api::Side side);

  const Model& model(size_t side) const { return *models_[side]; }
  // Whether either model is compiled into a form whose layers or edges are not known.
  bool hides_layers() const;
  const std::vector<Row>& rows() const { return rows_; }

 private:
  class WeightsJob;

  void match_graphs();
  void index_rows();
  const Row& row_at(uint32_t id) const;
  const std::vector<uint32_t>& order();

  std::array<const Model*, 2> models_;
  std::array<LayerGraphs, 2> graphs_;
  std::vector<Row> rows_;
  std::vector<api::ComparisonRow> saved_rows_;  // Restored rows view its labels.
  Changes ends_;
  bool is_related_ = true;

  size_t rows_with_weights_compared_ = 0;
  uint32_t unreadable_tensors_ = 0;
  // By side, graph and node. In a file of weights, tensors take the place of nodes, as in a column.
  std::array<std::vector<std::vector<uint32_t>>, 2> row_of_node_;
  std::vector<uint32_t> order_;  // Empty when it is out of date.
  std::vector<uint32_t> positions_;
};

// The name of the part's main node, or else of its result or its tensor.
std::string_view name_of_part(const Model& model, const RowPart& part);

}  // namespace netloupe::compare
