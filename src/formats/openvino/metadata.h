// What a file says about the model as a whole.
#pragma once

#include "formats/openvino/xml.h"

namespace netloupe::openvino {

// Call it once the graphs are read: it also describes the state, and the main graph's ends.
void read_metadata(Element net, ModelBuilder& model);

}  // namespace netloupe::openvino
