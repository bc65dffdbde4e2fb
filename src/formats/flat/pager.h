// Copies the structure of a flatbuffer out of a file, checking every offset on the way.
//
// The copy is laid out anew from the schema, so it is well-formed whatever the file holds, and its
// size doesn't depend on the weights. It differs from an ordinary flatbuffer in two ways: a vector
// of scalars has no elements, and both such vectors and tables note where the file has them.
#pragma once

#include <cstdint>
#include <string_view>

#include "formats/flat/schema.h"
#include "io/limits.h"
#include "io/range.h"

namespace netloupe::flat {

// Returns a buffer whose root is the table at `position` in the file. Fields named `tolerated` are
// left out if they don't parse.
Bytes page_in(const Range& file, uint64_t position, Schema schema, const TableType& type,
              Budget& budget, std::string_view tolerated);

// For a table of the copy, where it starts in the file; for a vector of scalars, where its
// elements do.
uint64_t position_in_file(const void* table_or_vector);

}  // namespace netloupe::flat
