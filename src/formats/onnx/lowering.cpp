#include "formats/onnx/lowering.h"

#include <algorithm>

#include "formats/onnx/lower_attention.h"
#include "formats/reader/lowering.h"
#include "io/text.h"

namespace netloupe::onnx {
namespace {

// A list's item for a spatial axis.
double item_or(const Ints& list, size_t axis, double otherwise) {
  return axis < list.size() ? static_cast<double>(list[axis]) : otherwise;
}

class Lowerer : public NodeLowering {
 public:
  using NodeLowering::NodeLowering;

  void layer_normalization() {
    if (node_.outputs.size() < 2) return;
    // The mean and the deviation keep the input's rank, with 1s from the axis on.
    const int64_t count = rank(0);
    int64_t axis = node_.attribute("axis").as_int().value_or(count);
    if (axis < 0) axis += count;
    Datum statistics = "*";
    if (axis >= 0 && axis < count) {
      statistics = List{cat("#0[:", axis, "]"), Ints(static_cast<size_t>(count - axis), 1)};
    }
    put("outputs", List{Datum(), statistics, statistics});
  }

  // A Constant stays a node only where it takes its value from the caller of its function.
  void constant() {
    const bool is_integer = !node_.attribute("value_int").is_null();
    if (!is_integer && node_.attribute("value_float").is_null()) return;
    spec_.kind = "fill";
    put("shape", Ints());
    put("value", "@value_int|@value_float");
    put("type", is_integer ? "int64" : "float32");
  }

  // The rule scans only along the first axis.
  void scan() {
    for (const char* name : {"scan_input_axes", "scan_output_axes"}) {
      const Datum& axes = node_.attribute(name);
      if (axes.get<std::string>() ||
          std::ranges::any_of(axes.as_ints(), [](int64_t axis) { return axis != 0; })) {
        spec_.kind.clear();
      }
    }
  }

  // Where a window is shorter than its stride, ONNX Runtime's output is smaller than the
  // specification's.
  void transposed_convolution() {
    if (!text("auto_pad").starts_with("SAME") || !ints("output_shape").empty()) return;
    const Ints weight = sizes(1);
    const Ints strides = ints("strides");
    for (size_t axis = 0; axis < std::min(strides.size(), weight.size()); ++axis) {
      const double extent =
          (item_or(ints("dilations"), axis, 1) * (item_or(weight, axis + 2, 1) - 1)) + 1;
      if (extent + item_or(ints("output_padding"), axis, 0) < item_or(strides, axis, 1)) {
        put("output_size", "?");
      }
    }
  }

  // ONNX Runtime pads as if there were no dilation, and the specification doesn't.
  void pool() {
    const bool is_dilated =
        std::ranges::any_of(ints("dilations"), [](int64_t step) { return step > 1; });
    if (is_dilated && text("auto_pad").starts_with("SAME")) put("padding", "?");
  }

  void center_crop_pad() {
    const int64_t count = rank(0);
    const Ints axes = ints("axes");
    if (axes.empty()) return put("outputs", List{"$1"});
    List shape;
    for (int64_t axis = 0; axis < count; ++axis) {
      const auto listed = std::ranges::find_if(
          axes, [&](int64_t each) { return each == axis || each == axis - count; });
      shape.emplace_back(listed == axes.end() ? cat("#0[", axis, "]")
                                              : cat("$1[", listed - axes.begin(), "]"));
    }
    if (count > 0) put("outputs", List{Datum(std::move(shape))});
  }

  // Before version 20 the axis is an attribute. The last axis holds the real and imaginary parts.
  void fourier_transform() {
    const int64_t count = rank(0);
    if (count < 2 || has_operand(2) || (number("onesided") == 1 && number("inverse") == 1)) return;
    int64_t axis = node_.attribute("axis").as_int().value_or(-2);
    if (axis < 0) axis += count;
    if (axis < 0 || axis >= count - 1) return;
    std::string length = has_operand(1) ? "$1" : cat("#0[", axis, "]");
    if (number("onesided") == 1) length += "/2+1";
    put("outputs",
        List{Datum(List{cat("#0[:", axis, "]"), length, cat("#0[", axis + 1, ":-1]"), 2})});
  }

  void short_time_fourier_transform() {
    const std::string length = has_operand(3) ? "$3" : "#2[0]";
    const std::string bins = number("onesided") == 1 ? length + "/2+1" : length;
    put("outputs", List{Datum(List{"#0[0]", length + "*-1+#0[1]/$1+1", bins, 2})});
  }

  void one_hot_encoder() { put("size", item_count("cats_int64s") + item_count("cats_strings")); }

  void classifier() {
    const size_t named = item_count("classlabels_strings");
    const size_t classes =
        named + item_count("classlabels_ints") + item_count("classlabels_int64s");
    put("type", List{named > 0 ? "string" : "int64", "float32"});
    // An SVM may give a score for each pair of classes.
    if (node_.type == "SVMClassifier" || rank(0) != 2) return;
    put("outputs", List{"#0[0]", List{"#0[0]", classes}});
  }

  void linear_model() {
    if (rank(0) == 2) put("macs", List{"#0[0]", item_count("coefficients")});
  }

 private:
  Ints ints(std::string_view name) const { return node_.attribute(name).as_ints(); }

  size_t item_count(std::string_view name) const {
    const Datum& list = node_.attribute(name);
    return list.get<List>() ? list.items().size() : list.as_floats().size();
  }
};

using Step = void (Lowerer::*)();

constexpr std::pair<std::string_view, Step> kSteps[] = {
    {"AveragePool", &Lowerer::pool},
    {"CenterCropPad", &Lowerer::center_crop_pad},
    {"Constant", &Lowerer::constant},
    {"ConvTranspose", &Lowerer::transposed_convolution},
    {"DFT", &Lowerer::fourier_transform},
    {"LayerNormalization", &Lowerer::layer_normalization},
    {"LinearClassifier", &Lowerer::classifier},
    {"LinearClassifier", &Lowerer::linear_model},
    {"LinearRegressor", &Lowerer::linear_model},
    {"LpPool", &Lowerer::pool},
    {"MaxPool", &Lowerer::pool},
    {"OneHotEncoder", &Lowerer::one_hot_encoder},
    {"STFT", &Lowerer::short_time_fourier_transform},
    {"SVMClassifier", &Lowerer::classifier},
    {"Scan", &Lowerer::scan},
    {"TreeEnsembleClassifier", &Lowerer::classifier},
};

}  // namespace

void lower(const Graph& graph, const Node& node, OpSpec& spec) {
  if (!node.subgraphs.empty() && node.subgraphs.back().role == "function") {
    spec.kind = "call";
    for (const char* name : {"operation", "inputs", "outputs", "type", "macs"})
      set(spec.parameters, name, {});
    return;
  }
  if (spec.kind == "attention") return lower_attention(graph, node, spec);
  if (!node.domain.empty() && node.domain != "ai.onnx.ml") return;
  for (const auto& [type, step] : kSteps) {
    if (node.type == type) (Lowerer(graph, node, spec).*step)();
  }
}

}  // namespace netloupe::onnx
