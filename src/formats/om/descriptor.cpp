#include "formats/om/descriptor.h"

#include "formats/om/schema.h"
#include "formats/om/types.h"
#include "io/text.h"

namespace netloupe::om {
namespace {

constexpr int64_t kUnknownRank = -2;

std::string dims_text(const Ints& dims) { return shape_text(shape_of(dims)); }

}  // namespace

bool Descriptor::is_tiled() const { return layout.contains("FRACTAL") || layout.contains("C0"); }

const Ints& Descriptor::logical_dims() const {
  return is_tiled() && has_origin ? origin_dims : dims;
}

std::string_view Descriptor::logical_layout() const {
  if (!is_tiled()) return layout;
  return has_origin ? std::string_view(origin_layout) : "NCHW";
}

Descriptor read_descriptor(const proto::Message& message, const Dialect& dialect, uint32_t depth) {
  Descriptor descriptor;
  for (const proto::Field& field : message.fields()) {
    if (field.number() == descriptor_def::kDataType) {
      descriptor.type = descriptor_type_name(field.integer(), dialect.family);
    } else if (field.number() == descriptor_def::kShape) {
      descriptor.dims = field.integers(descriptor_def::kShapeDims);
    } else if (field.number() == descriptor_def::kLayout) {
      descriptor.layout = field.text();
    }
  }
  const AttributeMap attributes(message, descriptor_def::kAttributes, dialect, depth);
  const Datum origin_shape = attributes["origin_shape"];
  descriptor.has_origin =
      !origin_shape.is_null() && attributes["origin_shape_initialized"].as_int() != 0;
  descriptor.origin_dims = origin_shape.as_ints();
  descriptor.origin_layout = attributes["origin_format"].as_text();
  descriptor.merged_offset = attributes["merged_offset"].as_int();
  limits::kRank.check(descriptor.dims.size());
  limits::kRank.check(descriptor.origin_dims.size());
  return descriptor;
}

void describe(Value& value, const Descriptor& descriptor, ModelBuilder& model) {
  value.type = type_named(descriptor.type);
  if (value.type == ElementType::kUnknown) value.type_label = descriptor.type;
  if (descriptor.type.starts_with("type ")) {
    model.warn(cat("Element ", descriptor.type, " is not known to netloupe."));
  }

  const Ints& dims = descriptor.logical_dims();
  if (dims.size() != 1 || dims[0] != kUnknownRank) value.shape = shape_of(dims);
  // The tools write "NCHW" at any rank, and "ND" for no layout.
  const std::string_view layout = descriptor.logical_layout();
  if (layout.size() == dims.size() && layout != "ND") value.layout = layout;

  if (descriptor.is_tiled()) {
    if (descriptor.has_origin) set(value.properties, "stored shape", dims_text(descriptor.dims));
    set(value.properties, "stored layout", descriptor.layout);
  } else if (descriptor.has_origin && !descriptor.origin_dims.empty() &&
             descriptor.origin_dims != dims) {
    set(value.properties, "original shape", dims_text(descriptor.origin_dims));
    set(value.properties, "original layout", descriptor.origin_layout);
  }
  model.budget().spend(sizeof(Dim) * dims.size() + sizeof(Attribute) * value.properties.size());
}

std::string descriptor_text(const Descriptor& descriptor) {
  return cat(descriptor.type, " ", dims_text(descriptor.dims), " ", descriptor.layout);
}

}  // namespace netloupe::om
