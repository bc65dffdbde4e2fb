#include "formats/tnn/constants.h"

#include <algorithm>
#include <utility>

#include "formats/tnn/scales.h"
#include "ops/op.h"

namespace netloupe::tnn {
namespace {

bool is_buffer(const Datum& resource) {
  const std::string_view type = resource["type"].as_text();
  return type.empty() || type == "buffer";
}

std::span<const Datum> resources_of(const Node& node) {
  return node.schema ? node.schema->entry["resources"].items() : std::span<const Datum>();
}

// Judged by the text alone. A layer whose operands are all blobs stores none.
bool is_expected(const Datum& resource, const Node& node, size_t operands) {
  if (!is_buffer(resource) || operands >= node.schema->inputs.size()) return false;
  const std::string_view condition = resource["if"].as_text();
  return condition.empty() || node.attribute(condition).as_int().value_or(0) != 0;
}

// An attribute's name, or a quotient of two; -1 for anything else.
int64_t declared_size(const Node& node, std::string_view term) {
  const std::vector<std::string_view> names = split(term, "/");
  const int64_t size = node.attribute(names.front()).as_int().value_or(-1);
  const int64_t divisor = names.size() == 1 ? 1 : node.attribute(names[1]).as_int().value_or(0);
  return size > 0 && divisor > 0 ? size / divisor : -1;
}

// With -1 for the size that only the data can tell.
Ints declared_dims(const Datum& resource, const Node& node) {
  Ints dims;
  for (const Datum& term : resource["shape"].items()) {
    dims.push_back(declared_size(node, term.as_text()));
  }
  return dims;
}

// The declared dims, made to hold `count` elements; empty if they can't.
Ints solved(Ints dims, uint64_t count) {
  const auto open = std::ranges::find(dims, -1);
  if (open != dims.end()) {
    *open = 1;
    *open = static_cast<int64_t>(count / std::max<uint64_t>(1, element_count(dims).value_or(0)));
  }
  return element_count(dims) == count ? dims : Ints();
}

uint64_t count_of(const Buffer& buffer) { return element_count(buffer.tensor.dims).value_or(0); }

// "input_channel" is per group in some files and the total in others, and some converters write 1
// whatever it is. This gives it only where those readings agree.
int64_t open_convolution_size(const Node& node) {
  const int64_t channels = declared_size(node, "input_channel");
  const int64_t groups = declared_size(node, "group");
  if (groups == 1) return channels > 1 ? channels : -1;
  const bool is_depthwise =
      groups == declared_size(node, "output_channel") && (channels == 1 || channels == groups);
  if (groups < 1 || !is_depthwise) return -1;
  return node.schema->name.contains("Deconvolution") ? groups : 1;
}

void set_quantization(Value& value, Quantization quantization, int64_t channel_axis) {
  if (quantization.scale.empty()) return;
  if (quantization.scale.size() > 1) quantization.axis = channel_axis;
  value.quantization = std::make_shared<const Quantization>(std::move(quantization));
}

const Quantization* blob_scale(std::string_view blob, const Weights& weights) {
  const Record* record = weights.record(cat(blob, "_scale_data_"));
  return record ? &record->quantization : nullptr;
}

void set_data(Value& value, const Datum& resource, const Node& node, const Record& record,
              const Quantization* input_scale) {
  const Buffer& buffer = *record.buffer(resource["name"].as_text());
  Tensor tensor = buffer.tensor;
  const Ints dims = solved(declared_dims(resource, node), count_of(buffer));
  const bool is_flat = !buffer.has_dims || (!dims.empty() && tensor.dims.size() != dims.size());
  if (is_flat && !dims.empty()) tensor.dims = dims;
  set_tensor(value, seal(std::move(tensor)));
  // Shape inference finds it from the other operand.
  const ops::Op family = family_of(ops::op_named(node.schema->kind));
  const bool has_partner = family == ops::Op::kElementwise || family == ops::Op::kMatmul;
  if (has_partner && is_flat && dims.empty() && count_of(buffer) > 1) value.shape.reset();

  const bool runs_in_int8 = node.type.starts_with("Quantized");
  const bool is_bias = runs_in_int8 && value.type == ElementType::kInt32;
  if (value.type != ElementType::kInt8 && !is_bias) return;
  if (runs_in_int8 && !is_bias && !record.quantization.scale.empty()) {
    value.quantization = std::make_shared<const Quantization>(
        weight_quantization(node, value.tensor->dims, record.quantization, input_scale));
    return;
  }
  Quantization quantization = record.quantization;
  if (is_bias) quantization.zero_point.clear();
  set_quantization(value, std::move(quantization), 0);
}

void set_declared_shape(Value& value, const Datum& resource, const Node& node) {
  Ints dims = declared_dims(resource, node);
  if (dims.size() > 2) std::ranges::replace(dims, -1, open_convolution_size(node));
  if (!dims.empty()) value.shape = shape_of(dims);
}

// Where the attribute under "position" says, else at the input of the resource's name, else last.
size_t position_of(const Datum& resource, const Node& node, size_t operands) {
  if (const std::string_view attribute = resource["position"].as_text(); !attribute.empty()) {
    return node.attribute(attribute).as_int() == 0 ? 0 : operands;
  }
  const std::vector<PortSchema>& ports = node.schema->inputs;
  const auto port = std::ranges::find(ports, resource["name"].as_text(), &PortSchema::name);
  return port == ports.end() ? operands : std::min<size_t>(port - ports.begin(), operands);
}

// A record's type may be the plain one where the layer's is quantised.
const Record* record_for(const Node& node, const Weights& weights) {
  const Record* record = weights.record(node.name);
  if (!record || !node.schema) return nullptr;
  const Datum& resources = record->schema->entry["resources"];
  const auto name_of = [](const Datum& resource) { return resource["name"].as_text(); };
  const bool is_alike =
      std::ranges::equal(resources.items(), resources_of(node), {}, name_of, name_of);
  return is_alike ? record : nullptr;
}

}  // namespace

Match match(const Layer& layer, const Weights& weights) {
  const Node& node = layer.node;
  const Record* record = record_for(node, weights);
  bool needs_weights = false;
  for (const Datum& resource : resources_of(node)) {
    needs_weights |= is_expected(resource, node, layer.inputs.size());
    const Buffer* buffer = record ? record->buffer(resource["name"].as_text()) : nullptr;
    const Ints dims = declared_dims(resource, node);
    if (buffer && !dims.empty() && solved(dims, count_of(*buffer)).empty()) return Match::kMisfits;
  }
  if (!needs_weights) return Match::kNeedsNoWeights;
  return record ? Match::kFits : Match::kMissing;
}

void add_layer(Layer layer, const Weights& weights, GraphBuilder& graph) {
  const Node& node = layer.node;
  std::vector<ValueId> inputs;
  std::vector<ValueId> outputs;
  inputs.reserve(layer.inputs.size());
  outputs.reserve(layer.outputs.size());
  for (const std::string_view name : layer.inputs) inputs.push_back(graph.named(name));

  const Record* record = record_for(node, weights);
  for (const Datum& resource : resources_of(node)) {
    const std::string_view name = resource["name"].as_text();
    if (record ? !record->buffer(name) : !is_expected(resource, node, inputs.size())) continue;
    Value value;
    value.name = cat(node.name, ".", name);
    value.constant = true;
    if (record) {
      set_data(value, resource, node, *record,
               layer.inputs.empty() ? nullptr : blob_scale(layer.inputs.front(), weights));
    } else {
      set_declared_shape(value, resource, node);
    }
    const auto position = static_cast<ptrdiff_t>(position_of(resource, node, inputs.size()));
    inputs.insert(inputs.begin() + position, graph.add_value(std::move(value)));
  }

  for (const std::string_view name : layer.outputs) outputs.push_back(graph.named(name));
  graph.add_node(std::move(layer.node), inputs, outputs);
}

void make_constant(Value& value, const Weights& weights) {
  value.constant = true;
  const Buffer* buffer = weights.constant(value.name);
  if (!buffer) return;
  set_tensor(value, seal(buffer->tensor));
  if (const Buffer* scale = weights.constant(value.name + "_dynamic_range_quant_scale")) {
    set_quantization(value, {.scale = numbers_of(*scale)}, 0);
  }
}

void set_blob_scale(Value& value, const Weights& weights) {
  if (const Quantization* scale = blob_scale(value.name, weights))
    set_quantization(value, *scale, 1);
}

}  // namespace netloupe::tnn
