// The window of a convolution or a pooling, with a pad before it taken in.
#pragma once

#include "model/datum.h"
#include "simplify/dataflow.h"

namespace netloupe::compare {

bool has_window(const ops::CanonicalOp& op);

// Whether the pad does nothing that its users' own padding couldn't do.
bool pads_its_users(const simplify::Dataflow& flow, NodeId pad);

// Adds the pad to the "pads" of its user's resolved parameters, and says what it pads with.
void add_pad(const simplify::Dataflow& flow, NodeId pad, NodeId user, Attributes& parameters);

}  // namespace netloupe::compare
