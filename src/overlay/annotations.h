// A page's own data about nodes, as a column.
#pragma once

#include "overlay/column.h"

namespace netloupe::api {

struct Annotation {
  seam::Omittable<double> value;
  std::string color;  // A CSS colour, which wins over the value.
  std::string note;
  NETLOUPE_OPTIONS(Annotation, value, color, note)
};

struct AnnotationKey {
  std::string color, label;
  NETLOUPE_RECORD(AnnotationKey, color, label)
};

struct Annotations {
  // By node name; for a nameless node, by the name of its first output.
  seam::Dictionary<Annotation> nodes;
  std::string title, unit;
  std::vector<AnnotationKey> legend;
  NETLOUPE_OPTIONS(Annotations, nodes, title, unit, legend)
};

}  // namespace netloupe::api

namespace netloupe::overlay {

inline constexpr std::string_view kAnnotationsKey = "annotations";

Column annotation_column(const Model& model, const api::Annotations& annotations);

}  // namespace netloupe::overlay
