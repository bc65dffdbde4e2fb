#include "formats/openvino/lower.h"

#include <algorithm>
#include <utility>

#include "formats/openvino/decompression.h"
#include "formats/reader/lowering.h"
#include "io/text.h"

namespace netloupe::openvino {
namespace {

class Lowerer : public NodeLowering {
 public:
  using NodeLowering::NodeLowering;

  void run() {
    if (applies_scales(node_)) spec_.kind = "dequantize";
    if (node_.schema->name == "StridedSlice") masks();
    if (node_.schema->domain == "legacy" && spec_.kind == "relu") leaky();
    if (spec_.kind != "identity") declare_types();
  }

 private:
  // Every port states its type, which the operator's own settings spell in OpenVINO's way.
  void declare_types() {
    List types;
    for (const ValueId id : node_.results()) {
      if (graph_.values[id].type == ElementType::kUnknown) return;
      types.emplace_back(type_name(graph_.values[id].type));
    }
    if (!types.empty()) put("type", std::move(types));
  }

  // The file lists a flag for each axis, where TensorFlow has a bit.
  void masks() {
    constexpr size_t kMostAxes = 52;
    for (const std::string_view name : words("begin end ellipsis new_axis shrink_axis")) {
      const Ints flags = node_.attribute(cat(name, "_mask")).as_ints();
      int64_t bits = 0;
      for (size_t axis = 0; axis < std::min(flags.size(), kMostAxes); ++axis) {
        if (flags[axis] != 0) bits |= int64_t{1} << axis;
      }
      put(cat(name == "shrink_axis" ? "shrink" : name, "_mask"), bits);
    }
  }

  void leaky() {
    if (node_.attribute("negative_slope").as_float().value_or(0) == 0) return;
    spec_.kind = "leaky_relu";
    put("alpha", "@negative_slope");
  }
};

}  // namespace

void lower(const Graph& graph, const Node& node, OpSpec& spec) {
  if (node.schema) Lowerer(graph, node, spec).run();
}

}  // namespace netloupe::openvino
