#include "formats/aten/lower.h"

#include <algorithm>
#include <numeric>

#include "formats/reader/lowering.h"
#include "io/limits.h"
#include "io/text.h"

namespace netloupe::aten {
namespace {

class AtenLowering : NodeLowering {
 public:
  using NodeLowering::NodeLowering;

  void lower() {
    if (!node_.schema || operands_.empty() || operands_[0] == kNone) return;
    const std::string kind = spec_.kind;
    if (kind == "reshape") return reshape();
    if (has_computed_setting() || has_unusual_setting()) return give_up();
    if (kind == "convolution") convolution();
    if (kind.ends_with("_pool")) pool();
    if (kind == "transpose" && node_.schema->parameters["order"].is_null()) swap_axes();
    if (kind == "squeeze") squeeze();
    if (kind == "pad") pad();
    if (kind == "concat") concat();
    if (kind == "div" && text("rounding_mode") == "floor") spec_.kind = "floor_div";
    if (kind == "layer_norm" || kind == "rms_norm") {
      put("axis", -std::ssize(node_.attribute("normalized_shape").as_ints()));
    }
    if (kind == "cast" && !node_.results().empty()) {
      put("type", type_name(graph_.values[node_.results()[0]].type));
    }
  }

 private:
  // The file has the shapes of all results, so little is lost.
  void give_up() { spec_.kind = "other"; }

  std::optional<int64_t> rank() const {
    if (!operand(0).shape) return std::nullopt;
    return std::ssize(*operand(0).shape);
  }

  // A size or a bound that is computed has a port after the schema's, and the table would take it
  // for one that was left out.
  bool has_computed_setting() const {
    if (spec_.kind == "call" || spec_.kind.ends_with("quantize")) return false;
    const auto is_setting = [&](const Port& port) {
      return node_.schema->attribute(port.name) && !graph_.values[port.values[0]].constant &&
             graph_.values[port.values[0]].producer != kNone;
    };
    const size_t listed = std::min(node_.schema->inputs.size(), node_.inputs.size());
    return std::ranges::any_of(std::span(node_.inputs).subspan(listed), is_setting) ||
           (spec_.kind == "clip" && node_.inputs.size() > listed);
  }

  bool has_unusual_setting() const {
    const auto differs = [&](std::string_view name, double usual) {
      return node_.attribute(name).as_float().value_or(usual) != usual;
    };
    const std::string& kind = spec_.kind;
    if (kind == "add" || kind == "sub" || kind == "dense" || kind == "matmul") {
      return differs("alpha", 1) || differs("beta", 1);
    }
    if (kind == "elu") return differs("scale", 1) || differs("input_scale", 1);
    if (kind == "softplus") return differs("beta", 1);
    if (kind == "batch_norm") return differs("training", 0);
    if (kind == "dropout") return differs("train", 0) && differs("p", 0);
    if (kind == "round") return differs("decimals", 0);
    if (kind == "average_pool") return differs("divisor_override", 0);
    if (kind == "instance_norm") return differs("use_input_stats", 1);
    return kind == "div" && text("rounding_mode") == "trunc";
  }

  // Sizes that are computed leave the result's stored shape as the only account of it.
  void reshape() {
    if (!node_.attribute("dtype").is_null()) return give_up();  // A view as another element type.
    if (node_.inputs.size() > node_.schema->inputs.size()) {
      put("shape", "?");
      put("outputs", List{"*"});
    } else if (node_.schema->name == "aten::unflatten") {
      const int64_t given =
          std::clamp<int64_t>(number("dim"), -rank().value_or(0), rank().value_or(0));
      const int64_t axis = given < 0 ? given + *rank() : given;
      const std::string later_sizes = cat("#0[", axis + 1, ":", rank().value_or(0), "]");
      put("axis", axis);
      put("shape", List{"@sizes", later_sizes});
      if (!rank()) put("outputs", List{"*"});
    }
  }

  void convolution() {
    const bool has_weights = operands_.size() > 1 && operands_[1] != kNone && operand(1).shape;
    if (has_weights && rank() != std::ssize(*operand(1).shape)) give_up();  // It has no batch.
    if (!text("padding").empty()) {
      put("padding", text("padding"));
      put("pads", {});
    }
  }

  void pool() {
    const Ints output_size = node_.attribute("output_size").as_ints();
    const Ints kernel = node_.attribute("kernel_size").as_ints();
    const std::string& name = node_.schema->name;
    const int64_t spatial_axes = name.contains("1d") ? 1 : name.contains("3d") ? 3 : 2;
    if (rank() != spatial_axes + 2) return give_up();
    if (output_size.empty()) {
      if (node_.attribute("stride").as_ints().empty()) put("strides", kernel);
    } else if (std::ranges::all_of(output_size, [](int64_t size) { return size == 1; })) {
      put("global", true);
    } else {
      put("kernel", "?");
      put("strides", "?");
    }
  }

  void swap_axes() {
    if (!rank()) return put("order", "?");
    Ints order(static_cast<size_t>(*rank()));
    std::iota(order.begin(), order.end(), 0);
    const auto axis = [&](std::string_view name, int64_t otherwise) {
      const int64_t given = node_.attribute(name).as_int().value_or(otherwise);
      return static_cast<size_t>(
          std::clamp<int64_t>(given < 0 ? given + *rank() : given, -1, *rank()));
    };
    const size_t first = axis("dim0", 0);
    const size_t second = axis("dim1", 1);
    if (first < order.size() && second < order.size()) std::swap(order[first], order[second]);
    put("order", order);
  }

  // PyTorch keeps a listed axis whose size is not 1.
  void squeeze() {
    Ints axes = node_.attribute("dim").as_ints();
    if (axes.empty() || !rank()) return;
    std::erase_if(axes, [&](int64_t axis) {
      if (axis < 0) axis += *rank();
      return axis < 0 || axis >= *rank() ||
             (*operand(0).shape)[static_cast<size_t>(axis)].size != 1;
    });
    if (axes.empty()) spec_.kind = "identity";
    put("axes", axes);
  }

  // The pairs of amounts start at the last axis.
  void pad() {
    const Datum& amounts = node_.attribute(node_.schema->attribute("pad") ? "pad" : "padding");
    Ints axes;
    for (size_t pair = 0; pair < amounts.as_ints().size() / 2 && pair < limits::kRank.most;
         ++pair) {
      axes.push_back(-1 - static_cast<int64_t>(pair));
    }
    put("axes", axes);
  }

  // An empty list may stand among tensors of any rank.
  void concat() {
    for (const ValueId id : operands_) {
      if (id != kNone && graph_.values[id].shape == Shape{Dim{0}}) give_up();
    }
  }
};

}  // namespace

void lower(const Graph& graph, const Node& node, OpSpec& spec) {
  AtenLowering(graph, node, spec).lower();
}

}  // namespace netloupe::aten
