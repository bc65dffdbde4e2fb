#include "document/compared_document.h"

#include <array>
#include <utility>

#include "compare/comparison.h"
#include "document/document.h"

namespace netloupe {

struct ComparedDocument::State {
  State(const Model& left, const Model& right)
      : inferences{left.inference, right.inference}, comparison(left, right) {}

  // What the comparison stands on. New input sizes replace them.
  std::array<std::shared_ptr<const Inference>, 2> inferences;
  compare::Comparison comparison;
  std::unique_ptr<Job> weights_job = comparison.weights_job();
  std::optional<api::ComparisonSummary> restored_summary;
};

void ComparedDocument::set_right(std::shared_ptr<Document> right) {
  state_.reset();
  right_ = std::move(right);
}

compare::Comparison& ComparedDocument::current() {
  if (!right_) fail("there is no other model to compare with");
  const Model& left = left_.model();
  const Model& right = right_->model();
  if (!state_ || state_->inferences != std::array{left.inference, right.inference}) {
    state_.reset();
    state_ = std::make_shared<State>(left, right);
    set_columns();
  }
  return state_->comparison;
}

void ComparedDocument::set_columns() {
  for (const api::Side side : {api::Side::kLeft, api::Side::kRight}) {
    for (overlay::Column& column : state_->comparison.columns(side)) {
      // The other document may outlive this one.
      column.cell = [state = std::weak_ptr(state_), cell = std::move(column.cell)](GraphId graph,
                                                                                   NodeId node) {
        return state.expired() ? overlay::Cell{} : cell(graph, node);
      };
      (side == api::Side::kLeft ? left_ : *right_).columns().set(std::move(column));
    }
  }
}

double ComparedDocument::compare_weights() {
  current();
  Job& job = *state_->weights_job;
  if (job.done()) return 1;
  job.step();
  if (job.done()) set_columns();
  return job.progress();
}

api::ComparisonSummary ComparedDocument::summary() {
  const compare::Comparison& comparison = current();
  return state_->restored_summary ? *state_->restored_summary : comparison.summary();
}

void ComparedDocument::restore(const api::ComparisonSummary& summary,
                               const std::vector<api::ComparisonRow>& rows) {
  current().restore(rows);
  state_->restored_summary = summary;
  set_columns();
}

std::vector<api::ComparisonRow> ComparedDocument::list(uint32_t offset, uint32_t limit) {
  return current().list(offset, limit);
}

api::ComparisonRow ComparedDocument::row(uint32_t id) { return current().row(id); }

std::optional<api::ComparisonRow> ComparedDocument::row_of_node(api::Side side, GraphId graph,
                                                                NodeId node) {
  return current().row_of_node(side, graph, node);
}

std::optional<api::ComparisonRow> ComparedDocument::row_of_value(api::Side side, GraphId graph,
                                                                 ValueId value) {
  return current().row_of_value(side, graph, value);
}

std::vector<api::ComparedParameter> ComparedDocument::parameters(uint32_t id) {
  return current().parameters(id);
}

std::optional<api::ComparedWeights> ComparedDocument::weights(uint32_t id,
                                                              const api::WeightWindow& window) {
  return current().weights(id, window);
}

std::string ComparedDocument::text(bool all) { return current().text(all); }

std::string ComparedDocument::json() { return current().json(); }

}  // namespace netloupe
