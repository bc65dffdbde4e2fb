// What the picture says of a value: in a weight's row, and beside an edge.
#pragma once

#include <optional>
#include <string>

#include "scene/scene.h"

namespace netloupe::scene {

inline constexpr size_t kLongestName = 64;
inline constexpr size_t kLongestCell = 32;
inline constexpr double kLabelLineHeight = 11;

// Empty if it is unknown. Long symbols are shortened one by one, so that no dimension is lost.
std::string short_shape_text(const Value& value);

// To a few digits.
std::string real_number_text(double number);

// real = scale * (stored - zero_point)
struct LinearScale {
  double scale = 1;
  double zero_point = 0;

  std::string text() const;
};

// Of a node that quantises or dequantises, if its further operands are one scale and one zero
// point.
std::optional<LinearScale> operand_scale(const Graph& graph, const Node& node);
// Of a value with one scale: its own, or that of the node that quantises it.
std::optional<LinearScale> scale_of(const Scene& scene, ValueId value);

// A single number, or a short list of integers such as a shape or axes; else empty.
std::string numbers_text(const Value& value);
// Those numbers; else the constant's type and shape, as in "f32[64×3×7×7]".
std::string weight_text(const Value& value);
// The same for a constant that is converted on its way to the node that uses it.
std::string weight_text(const Scene& scene, const simplify::Weight& weight);

// The label of an edge.
struct Caption {
  std::string name;
  std::string type;  // Only where it is none of the types that entered the edge's source.
  std::string shape;

  Size size() const;
};

Caption caption_of(const Scene& scene, ValueId value);

}  // namespace netloupe::scene
