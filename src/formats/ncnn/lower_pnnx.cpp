// The operators of pnnx that its entries in the table don't describe whole.
#include <algorithm>
#include <numeric>
#include <utility>

#include "formats/ncnn/layer_lowering.h"
#include "formats/ncnn/lower.h"

namespace netloupe::ncnn {
namespace {

class TorchOperators : public LayerLowering {
 public:
  using LayerLowering::LayerLowering;

  void run() {
    if (node_.type == "pnnx.Expression") expression();
    if (node_.type == "torch.transpose") transpose();
    if (node_.type == "torch.split") {
      const bool is_list = node_.attribute("split_size_or_sections").get<Ints>() != nullptr;
      put(is_list ? "sizes" : "chunk", "@split_size_or_sections|?");
    }
    if (spec_.kind == "layer_norm" || spec_.kind == "rms_norm") {
      put("axis", -std::ssize(list("normalized_shape")));
    }
  }

 private:
  // "add(@0,@1)" is one operation. A longer expression has at least the shape of a broadcast,
  // unless it takes sizes or makes a list.
  void expression() {
    const std::string_view formula = text("expr");
    for (const std::string_view name : words("add sub mul div pow")) {
      if (formula == cat(name, "(@0,@1)")) spec_.kind = name;
    }
    for (const std::string_view name : words("abs neg sqrt rsqrt exp log erf sin cos floor ceil")) {
      if (formula == cat(name, "(@0)")) spec_.kind = name;
    }
    const bool is_arithmetic = !formula.contains("size(") && !formula.contains('[');
    if (spec_.kind.empty() && is_arithmetic && !operands_.empty()) spec_.kind = "elementwise";
  }

  void transpose() {
    Ints order(rank());
    std::iota(order.begin(), order.end(), 0);
    const auto position = [&](const char* name) {
      return static_cast<size_t>(number(name) + (number(name) < 0 ? std::ssize(order) : 0));
    };
    if (std::max(position("dim0"), position("dim1")) >= order.size()) return put("order", "?");
    std::swap(order[position("dim0")], order[position("dim1")]);
    put("order", std::move(order));
  }
};

}  // namespace

void lower_pnnx(const Graph& graph, const Node& node, OpSpec& spec) {
  TorchOperators(graph, node, spec).run();
}

}  // namespace netloupe::ncnn
