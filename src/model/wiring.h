// The builder's last step, after which every index in a Model can be trusted.
#pragma once

#include "model/model.h"

namespace netloupe {

// Checks every index, and fills in producers and consumers. Where several nodes write one value,
// the first is its producer.
void wire(Model& model);

void move_graph_to_front(Model& model, GraphId graph);

}  // namespace netloupe
