// A document's comparison with another one, which is made when it is first asked for.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compare/records.h"
#include "model/model.h"

namespace netloupe {

class Document;
namespace compare {
class Comparison;
}

// compare/comparison.h describes the methods that only pass a call on.
class ComparedDocument {
 public:
  explicit ComparedDocument(Document& left) : left_(left) {}

  void set_right(std::shared_ptr<Document> right);

  // Also gives both documents the columns "verdict" and "noise".
  api::ComparisonSummary summary();
  // Takes one turn, and returns the progress from 0 to 1. To cancel, stop calling it.
  double compare_weights();
  std::vector<api::ComparisonRow> list(uint32_t offset, uint32_t limit);
  api::ComparisonRow row(uint32_t id);
  std::optional<api::ComparisonRow> row_of_node(api::Side side, GraphId graph, NodeId node);
  std::optional<api::ComparisonRow> row_of_value(api::Side side, GraphId graph, ValueId value);
  std::vector<api::ComparedParameter> parameters(uint32_t id);
  std::optional<api::ComparedWeights> weights(uint32_t id, const api::WeightWindow& window);
  std::string text(bool all);
  std::string json();
  // For a report without weights: what summary() and list() gave when it was made.
  void restore(const api::ComparisonSummary& summary, const std::vector<api::ComparisonRow>& rows);

 private:
  struct State;

  compare::Comparison& current();
  void set_columns();

  Document& left_;
  std::shared_ptr<Document> right_;
  // Shared, so that its destructor stays out of the code that every document loads.
  std::shared_ptr<State> state_;
};

}  // namespace netloupe
