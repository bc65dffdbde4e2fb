// One op as a node, without its ports.
#pragma once

#include "formats/mnn/weights.h"

namespace netloupe::mnn {

Node node_of(const Context& context, const schema::Op& op);

// Whether the op's table has a tag that has since been given to another table.
bool has_retired_table(const schema::Op& op);

// A decoded list of Attribute tables, as attributes named by their keys.
Attributes keyed_attributes(const Datum& list);

}  // namespace netloupe::mnn
