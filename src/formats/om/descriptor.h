// A TensorDescriptor: a value as the chip holds it, and as the source model had it.
#pragma once

#include <optional>
#include <string>

#include "formats/om/attributes.h"

namespace netloupe::om {

struct Descriptor {
  std::string type;
  Ints dims;
  std::string layout;  // May end in a count of groups: "FRACTAL_Z:96".

  // Only ATC writes these. Other tools put the logical sizes in `dims`, whatever the layout.
  bool has_origin = false;
  Ints origin_dims;
  std::string origin_layout;

  std::optional<int64_t> merged_offset;

  bool is_tiled() const;
  const Ints& logical_dims() const;
  std::string_view logical_layout() const;
};

Descriptor read_descriptor(const proto::Message& message, const Dialect& dialect,
                           uint32_t depth = 0);

// Sets the logical type, shape and layout, and puts the tiled form among the properties.
void describe(Value& value, const Descriptor& descriptor, ModelBuilder& model);

std::string descriptor_text(const Descriptor& descriptor);

}  // namespace netloupe::om
