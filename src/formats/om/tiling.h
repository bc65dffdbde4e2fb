// The layouts in which the matrix unit wants its weights, undone on request.
#pragma once

#include <memory>

#include "formats/om/descriptor.h"

namespace netloupe::om {

// Gives the elements of a tiled constant in the order of its logical shape. Null if we don't know
// the layout, or if the sizes aren't those that it should have.
std::shared_ptr<const Decoder> untiling_decoder(const Descriptor& descriptor, const Range& bytes);

}  // namespace netloupe::om
