#include "formats/ncnn/lower.h"

#include <algorithm>
#include <utility>

#include "formats/ncnn/layer_lowering.h"

namespace netloupe::ncnn {
namespace {

class Arithmetic : public LayerLowering {
 public:
  using LayerLowering::LayerLowering;

  void run() {
    const std::string& type = node_.schema->name;
    if (type == "BinaryOp") binary();
    if (type == "Eltwise" && !has_plain_coefficients()) put("operation", "weighted_sum");
    if (type == "ReLU") leaky();
    if (type == "Reduction") reduction();
    if (type == "Dropout" && node_.attribute("scale").as_float() != 1) spec_.kind = "same";
    if (type == "LayerNorm" || type == "RMSNorm") normalized_axes();
    if (type == "GLU") put("size", cat("#0[", number("axis"), "]/2"));
    if (type == "PriorBox") prior_box();
  }

 private:
  bool has_plain_coefficients() const {
    const Floats coefficients = node_.attribute("coeffs").as_floats();
    return std::ranges::all_of(coefficients, [](double each) { return each == 1; });
  }

  void binary() {
    // RSub, RDiv and their like take the operands the other way round.
    const std::string_view label = node_.label;
    if (label.starts_with('R') && label != "Remainder") {
      put("operation", label.substr(1));
      put("inputs", Ints{1, 0});
    }
    if (rank(0) > 0 && rank(1) > 0 && rank(0) != rank(1)) broadcast(rank(0) > rank(1) ? 0 : 1);
  }

  // ncnn lines up the outermost axes, unlike NumPy. Only a vector that doesn't fit there goes last.
  void broadcast(size_t larger) {
    const Shape large = shape(larger);
    const Shape small = shape(1 - larger);
    const bool is_known = small[0].is_number() && large[0].is_number();
    if (small.size() == 1 && is_known && small[0] != large[0]) return;
    const bool is_aligned = small.size() > 1 || is_known;
    List sizes;
    for (size_t axis = 0; axis < large.size(); ++axis) {
      const bool may_grow = large[axis].size == 1 && axis < small.size();
      const Datum grown = is_aligned ? Datum(cat("#", 1 - larger, "[", axis, "]")) : "?";
      sizes.push_back(may_grow ? grown : cat("#", larger, "[", axis, "]"));
    }
    put_output(std::move(sizes));
  }

  void leaky() {
    if (node_.attribute("slope").as_float() == 0) return;
    spec_.kind = "leaky_relu";
    put("alpha", "@slope");
  }

  void reduction() {
    const bool is_scaled = node_.attribute("coeff").as_float() != 1;
    put("operation", cat(is_scaled ? "scaled_" : "reduce_", text("operation")));
    const bool takes_all = flag("reduce_all") || list("axes").size() == rank();
    if (!flag("reduce_all")) put("axes", "@axes|?");
    if (takes_all && !flag("keepdims") && (flag("reduce_all") || rank() > 0)) put_output({1});
  }

  // As many of the last axes as hold affine_size elements.
  void normalized_axes() {
    const Shape sizes = shape();
    Datum axis = "?";
    for (size_t first = 0; first < sizes.size(); ++first) {
      const Shape last(sizes.begin() + static_cast<ptrdiff_t>(first), sizes.end());
      if (element_count(last) == number("affine_size")) axis = -std::ssize(last);
    }
    put("axis", std::move(axis));
  }

  void prior_box() {
    const auto count = [&](const char* name) {
      return std::ssize(node_.attribute(name).as_floats());
    };
    const int64_t sizes = count("min_sizes");
    const int64_t ratios = count("aspect_ratios");
    const bool is_mxnet = !has_operand(1) && number("image_width") == kUnset &&
                          number("image_height") == kUnset && count("max_sizes") == 0;
    if (is_mxnet) return put_output({cat("#0[-1]*#0[-2]*", 4 * (sizes + ratios - 1))});
    const int64_t boxes = sizes * (1 + ratios * (flag("flip") ? 2 : 1)) + count("max_sizes");
    put_output({2, cat("#0[-1]*#0[-2]*", 4 * boxes)});
  }
};

}  // namespace

void lower(const Graph& graph, const Node& node, OpSpec& spec) {
  if (!node.schema) return;
  if (!node.schema->number) return lower_pnnx(graph, node, spec);
  Arithmetic(graph, node, spec).run();
  lower_layer(graph, node, spec);
  lower_movement(graph, node, spec);
}

}  // namespace netloupe::ncnn
