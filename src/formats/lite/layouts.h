#pragma once

#include "model/model.h"

namespace netloupe::lite {

// Files store no layouts, but convolutions, pools and their like have fixed ones, which the
// operator table gives.
void mark_layouts(Graph& graph);

}  // namespace netloupe::lite
