// Joins the text graph and the weight file: a layer's resources become its constant inputs.
#pragma once

#include <vector>

#include "formats/tnn/proto.h"
#include "formats/tnn/weights.h"

namespace netloupe::tnn {

enum class Match : uint8_t { kNeedsNoWeights, kFits, kMissing, kMisfits };

// Whether the weight file has what the layer needs, in the sizes that its parameters ask for.
Match match(const Layer& layer, const Weights& weights);

// Adds the layer with its constants. Where the weight file lacks them, they have no data.
void add_layer(Layer layer, const Weights& weights, GraphBuilder& graph);

// Makes the value the constant of its name, with data if the weight file has it.
void make_constant(Value& value, const Weights& weights);

// Gives the value the int8 scales that the weight file has for it, if any.
void set_blob_scale(Value& value, const Weights& weights);

}  // namespace netloupe::tnn
