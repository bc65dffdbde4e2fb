// The drawing of one model.
#pragma once

#include "model/model.h"

namespace netloupe::scene {

class Stage {
 public:
  explicit Stage(const Model& model) : model_(model) {}

  // Shapes were inferred again.
  void model_changed() {}

 private:
  [[maybe_unused]] const Model& model_;
};

}  // namespace netloupe::scene
