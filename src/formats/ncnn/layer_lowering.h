// What the lowerings of ncnn's layers have in common.
#pragma once

#include <optional>

#include "formats/ncnn/layer.h"
#include "formats/reader/lowering.h"

namespace netloupe::ncnn {

class LayerLowering : public NodeLowering {
 public:
  using NodeLowering::NodeLowering;

 protected:
  int64_t number(std::string_view name) const { return integer(node_, name); }
  bool flag(std::string_view name) const { return number(name) != 0; }
  Ints list(std::string_view name) const { return node_.attribute(name).as_ints(); }

  // Empty if the rank is unknown: no blob is a scalar.
  Shape shape(size_t position = 0) const {
    return has_operand(position) ? operand(position).shape.value_or(Shape()) : Shape();
  }
  size_t rank(size_t position = 0) const { return shape(position).size(); }

  // The letters of an operand's axes, outermost first; empty if its rank is unknown or past 4.
  std::string_view axis_names(size_t position = 0) const {
    constexpr std::string_view kNames[] = {"", "w", "hw", "chw", "cdhw"};
    return rank(position) < std::size(kNames) ? kNames[rank(position)] : "";
  }
  // The source for an operand's size along w, h, d or c. It is 1 along an axis that it lacks.
  Datum size_along(char letter, size_t position = 0) const {
    const std::string_view names = axis_names(position);
    if (names.empty()) return "?";
    return names.contains(letter) ? Datum(cat("#", position, "[", names.find(letter), "]")) : 1;
  }

  void put_output(List sizes) { put("outputs", List{Datum(std::move(sizes))}); }
  void put_unknown_output() { put("outputs", List{"*"}); }
};

}  // namespace netloupe::ncnn
