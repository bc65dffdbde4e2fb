// What inference makes of one value, as a test compares it: "float32 1×3".
#pragma once

#include <string>

#include "analysis/infer.h"
#include "support/sample.h"

namespace netloupe::testing {

inline std::string described(const Files& files, const std::string& name) {
  Model model = open(files);
  infer_shapes(model);
  for (const Value& value : model.graphs[0].values) {
    if (value.name != name) continue;
    return cat(value.type_text(), " ", value.shape ? shape_text(*value.shape) : "unknown");
  }
  return "no such value";
}

}  // namespace netloupe::testing
