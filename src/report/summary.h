#pragma once

#include <string>

#include "model/model.h"

namespace netloupe {

// The text of `netloupe inspect`: first of all, what one needs to call the model.
std::string summary(const Model& model, std::string_view file_name, uint64_t file_bytes);

}  // namespace netloupe
