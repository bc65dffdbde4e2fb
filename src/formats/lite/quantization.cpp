#include "formats/lite/quantization.h"

#include <utility>

#include "formats/flat/attributes.h"
#include "tensor/reader.h"

namespace netloupe::lite {
namespace {

// Runs of elements along the last axis, each with a scale and perhaps a zero point.
class BlockDecoder final : public Decoder {
 public:
  BlockDecoder(TensorPtr elements, TensorPtr scales, TensorPtr zero_points, uint64_t block_size)
      : elements_(std::move(elements)),
        scales_(std::move(scales)),
        zero_points_(std::move(zero_points)),
        block_size_(block_size) {}

  void read(uint64_t first, std::span<uint8_t> out) const override {
    TensorReader(elements_).read(first, out);
  }

  bool has_real_values() const override { return true; }

  void read_real(uint64_t first, std::span<double> out) const override {
    const uint64_t first_block = first / block_size_;
    const uint64_t last_block = (first + out.size() - 1) / block_size_;
    Floats scales(static_cast<size_t>(last_block - first_block + 1));
    Floats zero_points(scales.size());
    TensorReader(scales_).read_numbers(first_block, scales);
    if (zero_points_) TensorReader(zero_points_).read_numbers(first_block, zero_points);
    TensorReader(elements_).read_numbers(first, out);
    for (double& number : out) {
      const auto block = static_cast<size_t>((first++ / block_size_) - first_block);
      number = scales[block] * (number - zero_points[block]);
    }
  }

  Floats scales() const override {
    return read_floats(scales_, limits::kBytesAtOnce.most / sizeof(double)).value_or(Floats());
  }

 private:
  TensorPtr elements_;
  TensorPtr scales_;
  TensorPtr zero_points_;
  uint64_t block_size_;
};

// Refusing tensors with decoders keeps a file from chaining them.
bool is_plain(const TensorPtr& tensor, uint64_t count) {
  return tensor && !tensor->decoder && tensor->unavailable.empty() &&
         element_count(tensor->dims) == count;
}

// Replaces the index of a tensor by its name. Null for -1, which stands for none.
const Value* resolve(Attributes& details, std::string_view field, GraphBuilder& graph) {
  const std::optional<int64_t> index = find(details, field).as_int();
  if (index.value_or(-1) == -1) {
    std::erase_if(details, [&](const Attribute& detail) { return detail.name == field; });
    return nullptr;
  }
  const Value& value = graph.value(graph.checked(*index, field));
  graph.model().budget().spend(value.name.size());
  set(details, field, value.name.empty() ? cat("tensor ", *index) : value.name);
  return &value;
}

// False if the scales and zero points don't fit the tensor.
bool decode_blocks(Value& value, const Value* scales, const Value* zero_points, int64_t size) {
  Tensor data = *value.tensor;
  if (!scales || size <= 0 || data.dims.empty() || data.dims.back() % size != 0) return false;
  const uint64_t blocks = element_count(data.dims).value_or(0) / size;
  if (!is_plain(scales->tensor, blocks)) return false;
  if (zero_points && !is_plain(zero_points->tensor, blocks)) return false;
  data.decoder = std::make_shared<BlockDecoder>(value.tensor, scales->tensor,
                                                zero_points ? zero_points->tensor : nullptr, size);
  value.tensor = seal(std::move(data));
  return true;
}

void add_range(const File& file, std::string_view name, flat::Scalars stored, Value& value) {
  const Floats numbers = file.image.floats(stored);
  if (numbers.empty()) return;
  add(value.properties, name, numbers.size() == 1 ? Datum(numbers[0]) : Datum(numbers));
}

}  // namespace

void read_quantization(const File& file, const schema::QuantizationParameters& stored,
                       const Ints& dims, Value& value) {
  add_range(file, "calibration min", stored.min(), value);
  add_range(file, "calibration max", stored.max(), value);
  Quantization quantization{.scale = file.image.floats(stored.scale())};
  if (quantization.scale.empty()) return;
  quantization.zero_point = file.image.floats(stored.zero_point());
  // Some converters give a bias the axis of its filter.
  if (quantization.scale.size() > 1) {
    quantization.axis = dims.size() == 1 ? 0 : stored.quantized_dimension();
  }
  value.quantization = std::make_shared<const Quantization>(std::move(quantization));
}

void read_quantization_details(const File& file, const schema::QuantizationParameters& stored,
                               GraphBuilder& graph, ValueId id) {
  const int64_t tag = std::to_underlying(stored.details_type());
  if (tag == 0) return;
  Value& value = graph.value(id);
  const flat::Schema schema = file.vendor.schema();
  std::string scheme = "custom";
  if (const auto* custom = stored.details_as_CustomQuantization()) {
    add(value.properties, "custom quantization", file.image.bytes(custom->custom()));
  } else if (const auto* type = schema.member(schema.enumeration("QuantizationDetails"), tag)) {
    const flat::Image image = file.image.reread(stored.details(), schema, *type);
    Attributes details =
        flat::attributes_of(image, &image.root<flatbuffers::Table>(), *type, file.model);
    const Value* scales = resolve(details, "scales", graph);
    const Value* zero_points = resolve(details, "zero_points", graph);
    scheme = flat::name_of(*type);
    if (scheme == "Blockwise") {
      const int64_t size = find(details, "block_size").as_int().value_or(0);
      scheme = cat("blocks of ", size);
      if (value.tensor && !decode_blocks(value, scales, zero_points, size)) {
        file.model.warn(cat("The block scales of ", in_quotes(value.name), " can't be applied."));
      }
    }
    for (Attribute& detail : details) add(value.properties, detail.name, std::move(detail.value));
  } else {
    scheme = cat("scheme ", tag);
    file.model.warn(cat("Quantization scheme ", tag, " is not known."));
  }
  value.quantization = std::make_shared<const Quantization>(Quantization{.scheme = scheme});
}

}  // namespace netloupe::lite
