#pragma once

#include "formats/lite/lite.h"

namespace netloupe::lite {

// Reads the named buffers and lists appended files, once the graphs are there. An entry that we
// don't interpret goes into Model::metadata as text or as its bytes.
void read_metadata(const File& file);

// Damage to metadata never costs the graph.
void warn_of_damaged_metadata(ModelBuilder& model, std::string_view name, const Error& error);

}  // namespace netloupe::lite
