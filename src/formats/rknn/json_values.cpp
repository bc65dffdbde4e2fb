#include "formats/rknn/json_values.h"

#include <algorithm>
#include <cmath>

#include "io/text.h"

namespace netloupe::rknn {
namespace {

constexpr std::string_view kTypePrefix = "VSI_NN_TYPE_";
constexpr size_t kColorChannels = 3;

void read_type(std::string_view name, Value& value) {
  if (name.starts_with(kTypePrefix)) name.remove_prefix(kTypePrefix.size());
  value.type = element_type_named(name);
  if (value.type == ElementType::kUnknown) value.type_label = name;
}

void read_json_quantization(const Datum& dtype, Value& value) {
  const std::string_view scheme = dtype["qnt_type"].as_text();
  if (!scheme.starts_with("VSI_NN_QNT_TYPE_") || scheme.ends_with("_NONE")) return;
  const std::optional<int64_t> fraction_bits = dtype["fl"].as_int();
  const std::optional<double> scale = dtype["scale"].as_float();
  if (scheme.ends_with("_DFP") && fraction_bits) {
    value.quantization = fixed_point(*fraction_bits);
  } else if (scheme.ends_with("_AFFINE_ASYMMETRIC") && scale) {
    value.quantization = affine(*scale, dtype["zero_point"].as_float().value_or(0));
  } else {
    add(value.properties, "stored quantization", dtype);
  }
}

void set_layouts(GraphBuilder& graph, const std::vector<ValueId>& ends, const Datum& format) {
  const int64_t number = format.as_int().value_or(-1);
  if (number != 0 && number != 1) return;
  for (const ValueId id : ends) {
    Value& value = graph.value(id);
    if (value.shape && value.shape->size() == 4) value.layout = number == 0 ? "NCHW" : "NHWC";
  }
}

// Hands out consecutive parts of a list that holds something for every input.
class Parts {
 public:
  explicit Parts(const Datum& list) : numbers_(list.as_floats()) {}

  // Nothing if too few are left.
  Floats take(uint64_t count) {
    if (count > numbers_.size() - taken_) return {};
    const double* first = numbers_.data() + taken_;
    taken_ += static_cast<size_t>(count);
    return {first, first + count};
  }

 private:
  Floats numbers_;
  size_t taken_ = 0;
};

}  // namespace

ElementType element_type_named(std::string_view name) {
  const std::string lower = lowercase(name);
  if (lower == "bool8") return ElementType::kBool;
  if (lower == "float") return ElementType::kFloat32;
  return type_named(lower.starts_with("fp") ? "float" + lower.substr(2) : lower);
}

std::shared_ptr<const Quantization> affine(double scale, double zero_point) {
  return std::make_shared<const Quantization>(Quantization{{scale}, {zero_point}});
}

std::shared_ptr<const Quantization> fixed_point(int64_t fraction_bits) {
  const int bits = static_cast<int>(std::clamp<int64_t>(fraction_bits, -2000, 2000));
  return std::make_shared<const Quantization>(
      Quantization{.scale = {std::ldexp(1.0, -bits)},
                   .zero_point = {0},
                   .scheme = cat("fixed point, ", fraction_bits, " fraction bits")});
}

Value json_value(const Datum& tensor, bool innermost_first) {
  Value value;
  value.name = tensor["url"].as_text();
  if (!tensor["size"].is_null()) {
    Ints sizes = tensor["size"].as_ints();
    if (innermost_first) std::ranges::reverse(sizes);
    value.shape = shape_of(sizes);
  }
  read_type(tensor["dtype"]["vx_type"].as_text(), value);
  read_json_quantization(tensor["dtype"], value);
  return value;
}

void add_per_channel(Value& input, std::string_view name, Floats numbers) {
  if (numbers.empty()) return;
  const bool repeats = std::ranges::adjacent_find(numbers, std::not_equal_to()) == numbers.end();
  if (repeats && numbers.size() > 4) numbers.resize(1);
  add(input.properties, name, std::move(numbers));
}

void read_preprocessing(const Datum& root, GraphBuilder& graph) {
  const std::vector<ValueId>& inputs = graph.graph().inputs;
  set_layouts(graph, inputs, root["input_fmt"]);
  set_layouts(graph, graph.graph().outputs, root["output_fmt"]);

  for (const std::string_view key : {"mean_value", "std_value", "reorder"}) {
    if (root[key].items().empty()) continue;
    graph.model().warn(cat(in_quotes(key), " is not a list of numbers, and is left out."));
  }
  Ints counts = root["mean_value_chns"].as_ints();
  if (counts.empty()) counts = {static_cast<int64_t>(root["mean_value"].as_floats().size())};
  Parts means(root["mean_value"]);
  Parts deviations(root["std_value"]);
  Parts orders(root["reorder"]);
  for (size_t index = 0; index < std::min(inputs.size(), counts.size()); ++index) {
    Value& input = graph.value(inputs[index]);
    Floats mean = means.take(static_cast<uint64_t>(counts[index]));
    Floats deviation = deviations.take(static_cast<uint64_t>(counts[index]));
    // Before version 1.6, one divisor follows each input's means.
    if (root["std_value"].is_null() && mean.size() > 1) {
      deviation = {mean.back()};
      mean.pop_back();
    }
    add_per_channel(input, "mean", std::move(mean));
    add_per_channel(input, "std", std::move(deviation));
    const Floats order = orders.take(kColorChannels);
    if (!std::ranges::is_sorted(order)) add(input.properties, "channel order", order);
  }
}

}  // namespace netloupe::rknn
