// The JSON of `netloupe inspect --json`, which is public: keys may be added, never changed.
#pragma once

#include <string>

#include "io/job.h"
#include "json/writer.h"
#include "model/model.h"

namespace netloupe {

// Writes the model in pieces, so that a large one doesn't hold up the worker.
class ModelJson final : public Job {
 public:
  explicit ModelJson(const Model& model, bool with_boxes = false);

  double progress() const override { return fraction(written_, total_); }
  bool done() const override { return graph_ == model_.graphs.size(); }
  // The text of the next few thousand values and nodes.
  std::string step() override;

 private:
  void write_next_item();

  const Model& model_;
  bool with_boxes_;
  JsonWriter json_;
  size_t graph_ = 0;
  size_t item_ = 0;
  uint64_t written_ = 0;
  uint64_t total_ = 0;
};

std::string model_json(const Model& model, bool with_boxes = false);

std::string_view kind_name(GraphKind kind);

}  // namespace netloupe
