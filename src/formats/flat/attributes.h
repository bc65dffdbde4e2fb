// Any table as attributes, by its schema's reflection data.
#pragma once

#include <string_view>

#include "formats/flat/image.h"
#include "model/builder.h"

namespace netloupe::flat {

// True for a field that the reader handles itself. It is asked about nested tables' fields too.
using Skip = bool (*)(std::string_view table, std::string_view field);

// The fields, in the order of their ids:
// - A scalar that is absent or has its default gets Role::kDefault. A null table has all defaults.
// - Enums and the tags of unions are names. An unknown number stays one, with a warning.
// - Tables are records. Absent tables, strings and vectors are left out.
// - A long vector of scalars is a tensor, and stays in the file.
Attributes attributes_of(const Image& image, const void* table, const TableType& type,
                         ModelBuilder& model, Skip skip = nullptr);

}  // namespace netloupe::flat
