// The JSON of `netloupe inspect --json`, which is public: keys may be added, never changed.
#pragma once

#include <string>

#include "json/writer.h"
#include "model/model.h"

namespace netloupe {

// Writes the model in pieces, so that a large one doesn't hold up the worker.
class ModelJson {
 public:
  explicit ModelJson(const Model& model);

  bool done() const { return graph_ == model_.graphs.size(); }
  // The text of the next few thousand values and nodes.
  std::string step();

 private:
  void write_next_item();

  const Model& model_;
  JsonWriter json_;
  size_t graph_ = 0;
  size_t item_ = 0;
};

std::string model_json(const Model& model);

}  // namespace netloupe
