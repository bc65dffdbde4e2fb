#include "formats/om/weights.h"

#include <algorithm>
#include <utility>

#include "formats/om/schema.h"
#include "formats/om/tiling.h"

namespace netloupe::om {
namespace {

uint64_t plain_size(const Descriptor& descriptor) {
  return (element_count(descriptor.dims).value_or(0) * bit_width(type_named(descriptor.type)) + 7) /
         8;
}

// Tiled data that we can't put in order is shown as it is stored, and says so.
void arrange(Tensor& tensor, const Descriptor& descriptor) {
  tensor.dims = descriptor.logical_dims();
  if (!descriptor.is_tiled() || !tensor.unavailable.empty()) return;
  tensor.encoding = descriptor.layout;
  tensor.decoder = untiling_decoder(descriptor, tensor.bytes);
  if (tensor.decoder) return;

  tensor.encoding += ", in stored order with its padding";
  const uint64_t count = 8 * tensor.bytes.size() / std::max(1U, bit_width(tensor.type));
  tensor.dims = descriptor.has_origin ? descriptor.dims : Ints{static_cast<int64_t>(count)};
}

void set_data(Value& value, Tensor tensor, const Descriptor& descriptor, ModelBuilder& model) {
  describe(value, descriptor, model);
  tensor.type = value.type;
  arrange(tensor, descriptor);
  model.budget().spend(sizeof tensor);
  value.constant = true;
  value.tensor = seal(std::move(tensor));
}

Tensor stretch_of(const Range& bytes, uint64_t offset, uint64_t size, std::string_view why_not) {
  if (size == 0) return {};
  if (bytes.holds(offset, size)) return {.bytes = bytes.slice(offset, size, "weights")};
  return {.unavailable = std::string(why_not), .stored_size = size};
}

}  // namespace

void read_constant(Value& value, const proto::Message& tensor, const Descriptor& output,
                   const WeightStore& store, const Dialect& dialect) {
  const proto::Message stored = tensor[tensor_def::kDescriptor];
  Descriptor descriptor = read_descriptor(stored, dialect);
  if (!descriptor.has_origin && output.has_origin && output.dims == descriptor.dims) {
    descriptor.has_origin = true;
    descriptor.origin_dims = output.origin_dims;
    descriptor.origin_layout = output.origin_layout;
  }

  Tensor data{.bytes = tensor[tensor_def::kData].bytes()};
  if (data.bytes.empty()) {
    const int64_t offset =
        descriptor.merged_offset.value_or(stored[descriptor_def::kDataOffset].integer());
    const uint64_t start = checked_sum(descriptor.merged_offset ? 0 : store.base,
                                       static_cast<uint64_t>(offset), "a weight's offset");
    const auto size = static_cast<uint64_t>(stored[descriptor_def::kWeightSize].integer());
    data = stretch_of(store.bytes, start, size, "it lies past the end of the file's weights");
    if (!data.unavailable.empty()) {
      dialect.model.warn("Some weights lie past the end of those in the file, and can't be shown.");
    }
  }
  set_data(value, std::move(data), descriptor, dialect.model);
}

void read_file_constant(Value& value, const AttributeMap& attributes, const Descriptor& output,
                        proto::Companions& files, ModelBuilder& model) {
  std::string path(attributes["location"].as_text());
  if (path.empty()) path = attributes["file_path"].as_text();
  // The path may be one on the machine that converted the model.
  const std::string name = path.substr(path.rfind('/') + 1);
  const std::optional<Range> file =
      name.empty() ? std::nullopt : files.open(cat("weight/", name), name);

  const auto offset = static_cast<uint64_t>(attributes["offset"].as_int().value_or(0));
  const auto length = static_cast<uint64_t>(attributes["length"].as_int().value_or(0));
  Tensor data = stretch_of(file.value_or(Range()), offset, length > 0 ? length : plain_size(output),
                           files.why_not_in(cat("weight/", name)));
  if (file && !data.unavailable.empty()) {
    model.warn(cat("The file ", in_quotes(name), " is cut short or belongs to another model."));
  }
  set_data(value, std::move(data), output, model);
}

void quantize_weights(Value& weights, const Datum& quantize_info, Budget& budget) {
  Quantization quantization{.scale = quantize_info["scale_weight_value"].as_floats()};
  const size_t count = quantization.scale.size();
  if (count == 0 || !weights.tensor || !is_integer(weights.type)) return;
  // Which sign an offset has isn't documented.
  for (const double offset : quantize_info["offset_weight_value"].as_floats()) {
    if (offset != 0) return;
  }
  if (count > 1) {
    const Ints& dims = weights.tensor->dims;
    if (dims.empty() || std::cmp_not_equal(dims[0], count)) return;
    quantization.axis = 0;
  }
  budget.spend(sizeof(double) * count);
  weights.quantization = std::make_shared<const Quantization>(std::move(quantization));
}

}  // namespace netloupe::om
