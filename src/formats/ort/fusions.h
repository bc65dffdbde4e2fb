// The fusions that a file records, and that the runtime applies as it loads the model, unless an
// execution provider takes the nodes first.
#pragma once

#include "formats/flat/image.h"
#include "model/builder.h"
#include "ort_generated.h"

namespace netloupe::ort {

// Lists them among the graph's properties, and notes on each node the one that takes it. Returns
// their number.
size_t read_fusions(const schema::Body& body, const flat::Image& image, Graph& graph);

}  // namespace netloupe::ort
