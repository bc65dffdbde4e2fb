#include "formats/coreml/lower.h"

#include <algorithm>

#include "formats/reader/lowering.h"
#include "io/limits.h"
#include "io/text.h"

namespace netloupe::coreml {
namespace {

class CoremlLowering : NodeLowering {
 public:
  using NodeLowering::NodeLowering;

  void lower() {
    if (!node_.schema || operands_.empty() || operands_[0] == kNone) return;
    slice_masks();
    if (spec_.kind == "concat" && number("interleave") != 0) make_opaque("*");
    const std::string& family = node_.schema->domain;
    if (family == "layer") lower_layer();
    if (family == "program") lower_operation();
    if (family == "activation" && node_.label == "linear" && real("alpha") == 1 &&
        real("beta") == 0) {
      spec_.kind = "identity";
    }
  }

 private:
  void lower_layer() {
    const std::string& type = node_.type;
    // With five axes these layers take the first two as the batch, for which there is no rule.
    const bool needs_four_axes = type == "convolution" || type == "pooling" || type == "permute" ||
                                 type == "reorganizeData" || type == "lrn";
    if (needs_four_axes && rank() && rank() != 4) return make_opaque("*");
    if (type == "innerProduct") inner_product();
    if (type == "flatten" || type == "reshape") reshape();
    if (type == "unary") unary();
    if (type == "batchnorm" && number("computeMeanVar") != 0) {
      spec_.kind = number("instanceNormalization") != 0 ? "instance_norm" : "same";
    }
    if (type == "layerNormalization") put("axis", -std::ssize(list("normalizedShape")));
    if (type == "batchedMatmul" && number("weightMatrixFirstDimension") != 0) spec_.kind = "dense";
    if ((type == "scale" || type == "bias") &&
        (list("shapeScale").size() > 1 || list("shapeBias").size() > 1 ||
         list("shape").size() > 1)) {
      spec_.kind = "same";  // Its numbers are not by channel.
    }
    // With one input, the other operand of these is their alpha.
    if (node_.schema->category == "Elementwise" && node_.schema->attribute("alpha") &&
        type != "unary" && operands_.size() == 1) {
      spec_.kind = "same";
    }
  }

  void lower_operation() {
    if (node_.type == "pad") {
      // The pairs of amounts are for the last axes.
      Ints axes;
      const auto pairs = std::min<int64_t>(std::ssize(list("pad")) / 2, limits::kRank.most);
      for (int64_t axis = -pairs; axis < 0; ++axis) axes.push_back(axis);
      put("axes", axes);
    }
    if (node_.type == "layer_norm" && !ends_with_last_axis(list("axes"))) spec_.kind = "same";
  }

  std::optional<int64_t> rank() const {
    if (!operand(0).shape) return std::nullopt;
    return std::ssize(*operand(0).shape);
  }
  Ints list(std::string_view name) const { return node_.attribute(name).as_ints(); }
  double real(std::string_view name) const { return node_.attribute(name).as_float().value_or(0); }

  void make_opaque(Datum output_shape) {
    spec_.kind = "other";
    put("outputs", List{std::move(output_shape)});
  }

  bool ends_with_last_axis(const Ints& axes) const {
    return axes.empty() || axes.back() == -1 || axes.back() == rank().value_or(0) - 1;
  }

  // Core ML has a flag for each axis where the rule has a bit.
  void slice_masks() {
    static constexpr std::string_view kParameters[] = {"begin_mask", "end_mask", "shrink_mask"};
    const std::span<const Datum> attributes = node_.schema->entry["masks"].items();
    for (size_t index = 0; index < std::min(attributes.size(), std::size(kParameters)); ++index) {
      const Ints flags = list(attributes[index].as_text());
      int64_t bits = 0;
      for (size_t axis = 0; axis < std::min<size_t>(flags.size(), 32); ++axis) {
        if (flags[axis] != 0) bits |= int64_t{1} << axis;
      }
      put(kParameters[index], bits);
    }
  }

  // From four axes on, it takes channels, height and width together, and keeps the last two as 1.
  void inner_product() {
    if (!rank()) return put("outputs", List{"*"});
    if (*rank() < 4) return;
    put("axis", *rank() - 3);
    put("keep_rank", true);
  }

  void reshape() {
    Datum shape = node_.schema->parameters["shape"];
    if (node_.type == "reshape") {
      // A target of four sizes starts with the sequence.
      const bool has_sequence = list("targetShape").size() == 4;
      shape = !has_sequence ? List{"#0[0:-3]", "@targetShape"}
              : rank() == 4 ? List{"@targetShape"}
                            : List{"@targetShape[0]", "#0[1]", "@targetShape[1,2,3]"};
    }
    put("shape", shape);
    // Taking the channels last moves the elements too.
    if (text("mode") == "CHANNEL_LAST") make_opaque(shape);
  }

  void unary() {
    if (real("scale") != 1 || real("shift") != 0) return;
    const std::string function = lowercase(text("type"));
    if (function == "threshold") {
      spec_.kind = "clip";
      put("min", "@alpha");
    } else if (function == "inverse") {
      spec_.kind = "reciprocal";
    } else if (function != "power" && !function.empty()) {
      spec_.kind = function;
    }
  }
};

}  // namespace

void lower(const Graph& graph, const Node& node, OpSpec& spec) {
  CoremlLowering(graph, node, spec).lower();
}

}  // namespace netloupe::coreml
