#include "formats/mnn/lower.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "formats/reader/lowering.h"
#include "io/text.h"

namespace netloupe::mnn {
namespace {

// NC4HW4 has the sizes of NCHW. Its packing exists only at run time.
bool is_channels_last(std::string_view layout) { return layout.starts_with("NHWC"); }

int64_t rank_of(const Value& value) { return value.shape ? std::ssize(*value.shape) : -1; }

class Lowerer : public NodeLowering {
 public:
  using NodeLowering::NodeLowering;

  void run() {
    const ops::Op kind = family();
    if (kind == ops::Op::kUnknown || operands_.empty()) return;
    if (std::ranges::find(operands_, kNone) != operands_.end()) return spec_.kind.clear();
    follow_layout(kind == ops::Op::kElementwise && operands_.size() == 2);
    widen_half_constants();

    if (kind == ops::Op::kConvolution) return convolution();
    if (kind == ops::Op::kPool) return pool();
    if (kind == ops::Op::kReshape) return reshape();
    if (node_.type == "Eltwise") return weighted_sum();
    if (node_.type == "LayerNorm") return layer_norm();
    if (node_.type == "ConvertTensor") return convert_tensor();
    if (node_.type == "Im2Col") return image_to_columns();
    if (node_.type == "PriorBox") return prior_box();
    if (node_.type == "ScatterNd") return scatter();
    if (node_.type == "Shape") return shape();
    if (node_.type == "Slice") return split();
    if (node_.type == "StridedSlice") return strided_slice();
    if (node_.type.starts_with("Interp")) return interpolation();
    if (node_.type == "ArgMax" || node_.type == "ArgMin") return arg_max();
    if (node_.type == "Attention" && number("output_c4") == 1) return packed_attention();
    if (node_.type == "LSTM" && node_.results().size() == 1)
      put("outputs", List{Datum(List{"#0[0,1]", 1, "@outputCount"})});
  }

 private:
  const Value& data() const { return operand(0); }

  // A broadcast has the layout of its operand of highest rank, and all else that of its first.
  void follow_layout(bool is_broadcast) {
    const bool second_leads = is_broadcast && rank_of(operand(1)) > rank_of(data()) && data().shape;
    const bool rank_is_open = is_broadcast && data().constant && !operand(1).shape;
    const std::string& layout = operand(second_leads || rank_is_open ? 1 : 0).layout;
    if (!layout.empty() && node_.schema->parameters["output_layout"].is_null()) {
      put("output_layout", layout);
    }
    if (is_channels_last(data().layout)) put("layout", "NHWC");
  }

  // MNN loads them as float32, so no result has their type.
  void widen_half_constants() {
    const Datum& source = node_.schema->parameters["type"];
    const std::string_view given = source.as_text();
    const bool is_fixed = !given.starts_with('$') && !given.empty();
    if (is_fixed || !source[text("opType")].is_null() || !source.items().empty()) return;
    const int64_t position = given.empty() ? 0 : parse_integer(given.substr(1)).value_or(-1);
    if (position < 0 || position >= std::ssize(operands_)) return;
    const Value& value = operand(static_cast<size_t>(position));
    const bool is_half =
        value.type == ElementType::kFloat16 || value.type == ElementType::kBfloat16;
    if (value.constant && is_half) put("type", "float32");
  }

  // With coefficients it is no plain sum.
  void weighted_sum() {
    const Floats factors = node_.attribute("coeff").as_floats();
    if (std::ranges::any_of(factors, [](double factor) { return factor != 1; }))
      put("operation", "none");
  }

  // It normalises as many of the last axes as it lists, or else groups of channels.
  void layer_norm() {
    if (number("group") > 1) {
      spec_.kind = "group_norm";
      put("groups", "@group");
      return;
    }
    if (number("useRMSNorm") == 1) spec_.kind = "rms_norm";
    const int64_t count = std::ssize(node_.attribute("axis").as_ints());
    put("axis", count > 0 ? Datum(-count) : Datum("?"));
  }

  // An empty vector counts as an absent one.
  bool has_pads() const { return !node_.attribute("pads").as_ints().empty(); }

  void convolution() {
    if (node_.type.ends_with("3D")) return;
    // Converters give a fully connected layer's rows to a 1×1 convolution as they are.
    if (rank_of(data()) == 2) {
      spec_.kind = "dense";
      put("units", "@outputCount");
      return;
    }
    if (number("outputCount") == 0) {
      put("channels", Datum());
      put("kernel", Datum());
    }
    put("pads", has_pads() ? Datum("@pads") : Datum(List{"@padY", "@padX"}));
    if (node_.attribute("outPads").as_ints().empty()) put("output_padding", Datum());
    if (number("hasOutputShape") == 1) put("output_size", cat("$", operands_.size() - 1, "[1,2]"));
  }

  // Two pads are the top and the bottom.
  void pool() {
    if (node_.type != "Pooling") return;
    const size_t count = node_.attribute("pads").as_ints().size();
    if (count == 2) {
      put("pads", List{"@pads[0]", 0, "@pads[1]", 0});
    } else if (count == 4) {
      put("pads", "@pads");
    }
  }

  void reshape() {
    if (operands_.size() < 2) return;
    const bool is_from_tensorflow = text("dimType") != "NCHW" && text("dimType") != "NC4HW4";
    if (data().layout == "NC4HW4" && is_from_tensorflow) put("shape", "$1[0,3,1,2]");
    put("literal_zero", operand(1).layout == "NHWC");
  }

  // The channels move only between NHWC and the others. The "source" attribute is often stale.
  void convert_tensor() {
    const int64_t rank = rank_of(data());
    const bool to_last = is_channels_last(text("dest"));
    const bool is_flat = rank >= 0 && rank <= 2;
    if (is_flat || (!data().layout.empty() && is_channels_last(data().layout) == to_last)) return;
    if (rank < 0 || data().layout.empty()) {
      spec_.kind = "other";
      return;
    }
    Ints order(static_cast<size_t>(rank));
    std::iota(order.begin(), order.end(), 0);
    std::rotate(order.begin() + 1, to_last ? order.begin() + 2 : order.end() - 1, order.end());
    spec_.kind = "transpose";
    put("order", std::move(order));
  }

  // The number of windows along an axis of an image; 0 if that isn't known.
  int64_t window_count(std::string_view axis, size_t index) const {
    const Ints pads = node_.attribute("pads").as_ints();
    const int64_t padding =
        pads.size() == 4 ? pads[index] + pads[index + 2] : 2 * number(cat("pad", axis));
    const int64_t extent = number(cat("dilate", axis)) * (number(cat("kernel", axis)) - 1) + 1;
    const int64_t size = data().shape ? (*data().shape)[index + 2].size : -1;
    const int64_t stride = number(cat("stride", axis));
    const bool is_known = size > 0 && size <= INT32_MAX && stride > 0 && size + padding >= extent;
    return is_known ? (size + padding - extent) / stride + 1 : 0;
  }

  void image_to_columns() {
    if (rank_of(data()) != 4 || is_channels_last(data().layout) || text("padMode") != "CAFFE")
      return;
    const int64_t rows = window_count("Y", 0);
    const int64_t columns = window_count("X", 1);
    const std::string windows = rows > 0 && columns > 0 ? cat("#0[0]*", rows, "*", columns) : "?";
    put("outputs", List{Datum(List{"#0[1]*@kernelY*@kernelX", windows})});
  }

  // A ratio counts once, and 1 is always among them.
  void prior_box() {
    constexpr size_t kMostRatios = 64;
    const Floats stored = node_.attribute("aspectRatios").as_floats();
    if (stored.size() > kMostRatios) return;
    Floats ratios{1};
    for (const double ratio : stored) {
      const auto is_same = [&](double other) { return std::abs(other - ratio) < 1e-6; };
      if (std::ranges::any_of(ratios, is_same)) continue;
      ratios.push_back(ratio);
      if (number("flip") == 1) ratios.push_back(1 / ratio);
    }
    const size_t boxes = node_.attribute("minSizes").as_floats().size() * ratios.size() +
                         node_.attribute("maxSizes").as_floats().size();
    const char* places = is_channels_last(data().layout) ? "#0[1]*#0[2]*" : "#0[2]*#0[3]*";
    put("outputs", List{Datum(List{1, 2, cat(places, 4 * boxes), 1})});
    put("output_layout", "NC4HW4");
  }

  // The kind starts from zeros, and can't combine an update with what is there.
  void scatter() {
    const std::string_view operation = text("opType");
    const bool is_plain = operation.empty() || operation == "NONE" || operation == "ADD";
    if (operands_.size() > 3 || !is_plain) put("outputs", List{"$2"});
  }

  void shape() {
    if (data().layout == "NC4HW4" && text("defaultDimentionFormat") == "NHWC") {
      put("order", Ints{0, 2, 3, 1});
    }
    if (number("hasStart") == 1) put("start", "@start");
    if (number("hasEnd") == 1) put("end", "@end");
  }

  // What "slicePoints" holds depends on the framework that the model came from.
  void split() {
    const size_t count = node_.attribute("slicePoints").as_ints().size();
    if (text("sourceType") == "CAFFE") {
      put("points", "@slicePoints");
    } else if (operands_.size() > 1 || count > 1) {
      put("sizes", "$1|@slicePoints");
    } else if (text("sourceType") == "TORCH" && count == 1) {
      put("chunk", "@slicePoints[0]");
    }
  }

  // The table has TensorFlow's form. The others are ONNX's, and one that writes a fifth operand
  // into the slice.
  void strided_slice() {
    if (number("fromType") == 1) {
      put("axes", "$3");
      put("steps", "$4");
    } else if (operands_.size() == 5) {
      spec_.kind = "same";
    }
  }

  void interpolation() {
    if (operands_.size() < 2) return;
    const std::optional<uint64_t> length =
        operand(1).shape ? element_count(*operand(1).shape) : std::nullopt;
    const bool holds_scales = is_float(operand(1).type) && length != 2;
    put("sizes", holds_scales ? Datum() : Datum("$1"));
    put("scales", holds_scales ? Datum("$1") : Datum());
  }

  // On packed tensors it is Caffe's layer, with rules of its own.
  void arg_max() {
    if (data().layout == "NC4HW4") spec_.kind.clear();
  }

  void packed_attention() {
    put("outputs", List{Datum(List{"#0[0]*#0[1]", "#0[2]*#0[3]", 1, 1})});
    put("output_layout", "NC4HW4");
  }
};

}  // namespace

void lower(const Graph& graph, const Node& node, OpSpec& spec) {
  if (node.schema) Lowerer(graph, node, spec).run();
}

}  // namespace netloupe::mnn
