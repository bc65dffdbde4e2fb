#include "analysis/infer.h"

namespace netloupe {

// Not written yet.
void forget_stored_shapes(Model& /*model*/) {}

void infer_shapes(Model& /*model*/, const std::vector<InputShape>& /*inputs*/) {}

}  // namespace netloupe
