#include "formats/lite/quantization.h"

#include <utility>

#include "formats/flat/attributes.h"
#include "tensor/reader.h"

namespace netloupe::lite {
namespace {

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

// Runs of elements along the last axis, each with a scale and perhaps a zero point.
std::optional<BlockScales> blocks_of(const Value& value, const Value* scales,
                                     const Value* zero_points, int64_t size) {
  if (!value.tensor || value.tensor->dims.empty() || !scales) return std::nullopt;
  if (zero_points && !zero_points->tensor) return std::nullopt;
  Ints block(value.tensor->dims.size(), 1);
  block.back() = size;
  return BlockScales{block, scales->tensor, zero_points ? zero_points->tensor : nullptr};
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
  std::optional<BlockScales> blocks;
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
      blocks = blocks_of(value, scales, zero_points, size);
    }
    for (Attribute& detail : details) add(value.properties, detail.name, std::move(detail.value));
  } else {
    scheme = cat("scheme ", tag);
    file.model.warn(cat("Quantization scheme ", tag, " is not known."));
  }
  value.quantization =
      std::make_shared<const Quantization>(Quantization{.scheme = scheme, .blocks = blocks});
  if (blocks && value.tensor->unavailable.empty() && !can_dequantize(value)) {
    file.model.warn(cat("The block scales of ", in_quotes(value.name), " can't be applied."));
  }
}

}  // namespace netloupe::lite
