#include "analysis/weight_check.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "io/error.h"
#include "io/job.h"
#include "tensor/elements.h"

namespace netloupe {
namespace {

using enum ElementType;

constexpr size_t kPieceBytes = 4 << 20;
constexpr uint64_t kFewestForSaturation = 16;
constexpr uint64_t kElementsPerStoredByte = 256;
constexpr uint64_t kMostScales = 1 << 22;

// The meaning of Tally::equal. For floats, Tally::above counts NaNs.
enum Target : uint8_t { kZero, kInfinity = 1, kHighest = 1, kLowest, kNearlyLowest };

bool is_narrow_integer(ElementType type) { return is_integer(type) && bit_width(type) <= 16; }

// Other types are converted to float32 first.
bool is_tallied_as_stored(ElementType type) {
  return is_narrow_integer(type) || type == kFloat16 || type == kBfloat16 || type == kFloat32;
}

// Nothing where channels differ in their zero points.
std::optional<int64_t> stored_zero(const Value& value) {
  if (!value.quantization || value.quantization->zero_point.empty()) return 0;
  const Floats& zeros = value.quantization->zero_point;
  if (!std::ranges::all_of(zeros, [&](double zero) { return zero == zeros[0]; })) return {};
  return Datum(zeros[0]).as_int();
}

TallyRule rule_for(const Value& value) {
  const ElementType type = value.tensor->type;
  if (is_narrow_integer(type)) {
    const bool is_signed = is_signed_integer(type);
    const uint32_t highest = (1U << (bit_width(type) - (is_signed ? 1 : 0))) - 1;
    const uint32_t lowest = is_signed ? ~highest : 0;
    const auto zero = static_cast<uint32_t>(stored_zero(value).value_or(0));
    return {.targets = {zero, highest, lowest, lowest + 1}};
  }
  const uint32_t infinity = type == kFloat16 ? 0x7C00 : type == kBfloat16 ? 0x7F80 : 0x7F800000;
  return {.mask = infinity > 0xFFFF ? 0x7FFFFFFFU : 0x7FFFU,
          .targets = {0, infinity},
          .threshold = infinity};
}

// Keeps only whether each element is zero, finite, infinite or NaN.
void classify_as_float32(ElementType type, Bytes& elements) {
  Floats numbers(elements.size() / byte_width(type));
  to_numbers(type, elements, numbers);
  elements.resize(numbers.size() * sizeof(float));
  for (size_t index = 0; index < numbers.size(); ++index) {
    const double number = numbers[index];
    const float single = std::isfinite(number) && number != 0 ? 1 : static_cast<float>(number);
    std::memcpy(&elements[index * sizeof single], &single, sizeof single);
  }
}

// The constant in the same node whose port is named like this value's, plus "_scale": how ONNX
// keeps scales apart from their weights.
ValueId separate_scale(const Graph& graph, ValueId id) {
  const std::vector<NodeId>& users = graph.values[id].consumers;
  if (users.empty()) return kNone;
  const std::vector<Port>& ports = graph.nodes[users.front()].inputs;
  for (size_t index = 0; index + 1 < std::min<size_t>(ports.size(), 16); ++index) {
    const Port& next = ports[index + 1];
    if (ports[index].values == std::vector{id} && next.name == ports[index].name + "_scale" &&
        next.values.size() == 1) {
      return next.values.front();
    }
  }
  return kNone;
}

std::string port_name(const Graph& graph, ValueId id) {
  const std::vector<NodeId>& users = graph.values[id].consumers;
  if (users.empty()) return "";
  const std::vector<Port>& ports = graph.nodes[users.front()].inputs;
  for (size_t index = 0; index < std::min<size_t>(ports.size(), 32); ++index) {
    const std::vector<ValueId>& values = ports[index].values;
    if (values.size() == 1 && values.front() == id) return lowercase(ports[index].name);
  }
  return "";
}

bool is_scale_operand(const Graph& graph, ValueId id) {
  const std::string port = port_name(graph, id);
  return port.size() == 7 && port.ends_with("_scale");  // x_scale, w_scale, y_scale
}

// Zero biases, zero points, indexes and single numbers are normal.
bool may_be_all_zeros(const Graph& graph, ValueId id, const TensorReader& reader) {
  if (reader.count() < 2 || reader.type() == kBool) return true;
  if (is_integer(reader.type()) && !is_narrow_integer(reader.type())) return true;
  const std::string port = port_name(graph, id);
  if (port.contains("zero_point") || port.contains("bias") || port.starts_with("initial_")) {
    return true;
  }
  const bool is_offset = port == "b" || port == "c" || port == "beta" || port == "offset";
  return is_offset && reader.tensor().dims.size() == 1 &&
         graph.nodes[graph.values[id].consumers.front()].category() != "Elementwise";
}

// How many scales the weight has; 0 if it isn't quantised.
uint64_t scale_count(const Graph& graph, ValueId id, const Floats& decoder_scales) {
  const Value& value = graph.values[id];
  if (!decoder_scales.empty()) return decoder_scales.size();
  if (value.quantization) return value.quantization->scale.size();
  const ValueId scale = separate_scale(graph, id);
  if (scale == kNone || !graph.values[scale].shape) return 0;
  return element_count(*graph.values[scale].shape).value_or(0);
}

uint64_t saturated_count(const Value& value, const Tally& counts) {
  const TallyRule rule = rule_for(value);
  uint64_t count = 0;
  for (const Target end : {kHighest, kLowest, kNearlyLowest}) {
    // Symmetric schemes stop at -127. An end that stands for zero is no sign of clipping.
    if (end == kNearlyLowest && !is_signed_integer(value.tensor->type)) continue;
    if (rule.targets[end] != rule.targets[kZero]) count += counts.equal[end];
  }
  return count;
}

std::string share_text(uint64_t part, uint64_t whole) {
  return cat(count_text(part), " of ", count_text(whole), " elements ", part == 1 ? "is" : "are");
}

}  // namespace

WeightCheck::WeightCheck(const Model& model) : model_(model) {
  NameIndex seen;
  for (GraphId graph = 0; graph < model.graphs.size(); ++graph) {
    for (ValueId value = 0; value < model.graphs[graph].values.size(); ++value) {
      consider({graph, value}, seen);
    }
  }
}

void WeightCheck::consider(Place place, NameIndex& seen) {
  const Value& value = model_.graphs[place.graph].values[place.value];
  if (value.captured) return;
  // Scales that are operands are checked as the constants that they are.
  if (value.quantization && separate_scale(model_.graphs[place.graph], place.value) == kNone) {
    check_scales(place, value.quantization->scale);
  }
  if (!value.constant || value.type == kString) return;
  if (!value.tensor || !value.tensor->unavailable.empty()) {
    ++report_.skipped;
    return;
  }
  const Tensor& tensor = *value.tensor;
  if (!tensor.bytes.empty()) {
    const std::string key =
        cat(reinterpret_cast<uintptr_t>(tensor.bytes.source()), " ", tensor.bytes.file_offset(),
            " ", tensor.bytes.size(), type_name(tensor.type));
    const auto index = static_cast<uint32_t>(weights_.size());
    if (seen.insert(key, index) != index) return;
  }
  // Each sparse tensor is within the limit, but a small file can claim thousands of them.
  const uint64_t count = element_count(tensor.dims).value_or(0);
  const uint64_t claimed = count / kElementsPerStoredByte > tensor.stored_bytes() ? count : 0;
  if (const Limit& limit = limits::kExpandedElements; claimed > limit.most - claimed_elements_) {
    add_finding(place, "unreadable",
                cat("with those before it, it is past netloupe's limit of ", count_text(limit.most),
                    " ", limit.what));
    return;
  }
  claimed_elements_ += claimed;
  weights_.push_back(place);
  total_elements_ += count;
}

double WeightCheck::progress() const {
  return done() ? 1 : fraction(scanned_elements_, total_elements_);
}

void WeightCheck::add_finding(Place place, std::string_view problem, std::string message) {
  report_.findings.push_back({place.graph, place.value, problem, std::move(message)});
}

void WeightCheck::check_scales(Place place, const Floats& scales) {
  const auto is_bad = [](double scale) { return !(scale > 0) || std::isinf(scale); };
  const auto bad = static_cast<size_t>(std::ranges::count_if(scales, is_bad));
  if (bad == 0) return;
  const double first = *std::ranges::find_if(scales, is_bad);
  add_finding(place, "scale",
              scales.size() == 1 ? cat("its scale is ", first)
                                 : cat(bad, " of ", scales.size(),
                                       " scales are not positive numbers; the first is ", first));
}

void WeightCheck::step() {
  // A tensor costs something however small it is.
  constexpr size_t kLeastCost = 4096;
  for (size_t spent = 0; spent < kPieceBytes && !done(); spent += kLeastCost) {
    spent += scan_next_piece();
  }
}

size_t WeightCheck::scan_next_piece() {
  const Place place = weights_[next_];
  const Value& value = model_.graphs[place.graph].values[place.value];
  const TensorReader reader(value);
  if (position_ == 0) counts_ = {};

  const uint32_t width = byte_width(reader.type());
  const uint64_t count = std::min<uint64_t>(kPieceBytes / width, reader.count() - position_);
  buffer_.resize(static_cast<size_t>(count * width));
  const bool is_last_piece = position_ + count == reader.count();
  Floats decoder_scales;
  const std::optional<std::string> failure = failure_of([&] {
    reader.read(position_, buffer_);
    if (is_last_piece && value.tensor->decoder) decoder_scales = value.tensor->decoder->scales();
  });
  if (failure) {
    if (value.tensor->decoder && value.tensor->decoder->is_presumed()) {
      ++report_.skipped;
    } else {
      add_finding(place, "unreadable", *failure);
    }
    ++next_;
    position_ = 0;
    return 0;
  }

  const bool as_stored = is_tallied_as_stored(reader.type());
  if (!as_stored) classify_as_float32(reader.type(), buffer_);
  tally(buffer_, as_stored ? width : 4, rule_for(value), counts_);

  position_ += count;
  scanned_elements_ += count;
  if (is_last_piece) {
    judge(place, reader, decoder_scales);
    position_ = 0;
    ++next_;
  }
  return buffer_.size();
}

void WeightCheck::judge(Place place, const TensorReader& reader, const Floats& decoder_scales) {
  const Graph& graph = model_.graphs[place.graph];
  const Value& value = graph.values[place.value];
  const uint64_t count = reader.count();
  ++report_.tensors;
  report_.bytes += value.tensor->stored_bytes();

  check_scales(place, decoder_scales);
  if (is_scale_operand(graph, place.value)) {
    check_scales(place, read_floats(value.tensor, kMostScales).value_or(Floats()));
  }
  if (counts_.equal[kZero] == count && stored_zero(value) &&
      !may_be_all_zeros(graph, place.value, reader)) {
    add_finding(place, "zeros", cat("all ", count_text(count), " elements are zero"));
  }
  if (!is_narrow_integer(reader.type())) {
    if (counts_.above > 0) add_finding(place, "nan", share_text(counts_.above, count) + " NaN");
    if (const uint64_t infinite = counts_.equal[kInfinity]; infinite > 0) {
      add_finding(place, "infinity", share_text(infinite, count) + " infinite");
    }
    return;
  }

  // Calibration puts up to two elements per scale at the ends of the range, and with 4 bits the
  // ends are a good part of all values.
  const uint64_t scales = scale_count(graph, place.value, decoder_scales);
  const uint32_t bits = bit_width(reader.type());
  if (scales == 0 || bits < 4 || count < kFewestForSaturation) return;
  const uint64_t saturated = saturated_count(value, counts_);
  if (saturated > 2 * scales + count / (bits == 4 ? 2 : 10)) {
    add_finding(place, "saturated",
                cat(share_text(saturated, count), " at the ends of ", type_name(reader.type())));
  }
}

}  // namespace netloupe
