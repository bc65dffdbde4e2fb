// AIPP, the image preprocessing that the chip does before the first layer.
#pragma once

#include "formats/om/types.h"
#include "model/model.h"

namespace netloupe::om {

// The name of an AIPP configuration's input_format, or else its number.
Datum aipp_format(int64_t number, Family family);

// Tells the graph's inputs what is done to them.
void describe_aipp_inputs(Graph& graph);

}  // namespace netloupe::om
