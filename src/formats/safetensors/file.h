// One safetensors file: the length of a JSON header, the header, and the tensors' data.
#pragma once

#include "model/builder.h"

namespace netloupe::safetensors {

bool has_header(const Range& file);

// Makes a constant of each tensor, and adds the file's metadata to the model's.
void read_file(const Range& file, std::string_view name, GraphBuilder& graph);

}  // namespace netloupe::safetensors
