#include "formats/mnn/idst.h"

#include <cmath>
#include <utility>

#include "formats/mnn/decoders.h"

namespace netloupe::mnn {
namespace {

enum IdstType : uint8_t { kDense = 1, kSparse = 2, kHalf = 3, kPlainInt8 = 4, kExternalFloat = 8 };

bool is_quantized(const Idst& idst) {
  const int32_t type = idst.table.type();
  return idst.index.size == 0 && (type == kDense || type == kSparse || type == kPlainInt8);
}

std::optional<StreamOptions> stream_options(const Idst& idst) {
  if (!is_quantized(idst) || idst.table.type() == kPlainInt8) return std::nullopt;
  return StreamOptions{idst.table.type() == kSparse, idst.table.shapeInt32()};
}

Scales scales_of(const Idst& idst) {
  const schema::IDSTQuan& table = idst.table;
  const bool is_legacy =
      table.type() == kPlainInt8 && table.aMin() == 0 && std::abs(table.quantScale()) < 1e-6;
  Scales scales{.bytes = idst.alpha.bytes, .has_minimums = is_legacy || table.readType() != 0};
  if (table.scaleStorage() == schema::ScaleStorageType::FP16) scales.type = ElementType::kFloat16;
  // A positive aMin says that the lowest integer is already folded into the minimums.
  if (scales.has_minimums && table.aMin() <= 0) {
    constexpr int32_t kLowest = -(1 << 16);  // Far below any real one, and safe to subtract.
    scales.lowest = table.aMin() == 0 ? -128 : std::max(table.aMin(), kLowest);
  }
  if (!is_legacy && !table.has_scaleInt()) scales.factor = table.quantScale();
  return scales;
}

ElementType narrowest_type(uint32_t bits) {
  if (bits > 4) return ElementType::kInt8;
  return bits > 2 ? ElementType::kInt4 : ElementType::kInt2;
}

// Gives the tensor its size and type, and returns the bits per weight, or 0 if unknown.
uint32_t measure_stream(const Idst& idst, StreamOptions options,
                        std::optional<uint64_t> expected_count, Tensor& tensor) {
  tensor.dims = {expected_count ? static_cast<int64_t>(*expected_count) : -1};
  if (idst.buffer.is_external && !options.is_sparse && expected_count) {
    if (const auto bits = bits_by_size(idst.buffer.size, *expected_count, options.has_wide_dims)) {
      tensor.type = narrowest_type(*bits);
      return *bits;
    }
  }
  if (!tensor.unavailable.empty()) return 0;

  const Stream stream(idst.buffer.bytes, options);
  tensor.dims = {static_cast<int64_t>(stream.count)};
  // Few distinct values make narrow indexes, however wide the values are.
  const ElementType narrow = narrowest_type(stream.indexes.bits);
  const int32_t bound = 1 << (bit_width(narrow) - 1);
  const bool fits = stream.table[0] >= -bound && stream.table[stream.table_size - 1] < bound;
  if (fits) tensor.type = narrow;
  return stream.indexes.bits;
}

Tensor quantized_tensor(const Idst& idst, std::optional<uint64_t> expected_count) {
  Tensor tensor = plain_tensor(idst.buffer, ElementType::kInt8);
  const std::optional<StreamOptions> options = stream_options(idst);
  const uint32_t bits = options ? measure_stream(idst, *options, expected_count, tensor) : 8;
  const uint64_t count = element_count(tensor.dims).value_or(0);

  Scales scales = scales_of(idst);
  tensor.encoding = cat("IDST type ", idst.table.type());
  if (options && options->is_sparse) tensor.encoding += ", sparse";
  if (bits > 0) tensor.encoding += cat(", ", bits, bits == 1 ? " bit" : " bits");
  const uint64_t groups = idst.alpha.size / byte_width(scales.type) / scales.numbers_per_group();
  if (groups > 0 && count > 0) {
    tensor.encoding += cat(", groups of ", count / groups,
                           scales.has_minimums ? " with a minimum and a scale" : " with a scale");
  }
  tensor.decoder = quantized_decoder(idst.buffer.bytes, options, count, std::move(scales));
  return tensor;
}

Tensor indexed_tensor(const Idst& idst) {
  Tensor tensor = plain_tensor(idst.index, ElementType::kFloat32);
  tensor.dims = {idst.table.weightSize()};
  tensor.encoding = cat("sparse, ", count_text(idst.index.size / sizeof(uint32_t)), " entries");
  tensor.decoder = indexed_decoder(idst.index.bytes, scales_of(idst), idst.table.weightSize());
  return tensor;
}

}  // namespace

Idst idst_of(const flat::Image& image, const schema::IDSTQuan& table) {
  const bool is_half = table.scaleStorage() == schema::ScaleStorageType::FP16;
  return {.table = table,
          .buffer = stored(image, table.buffer()),
          .alpha = is_half ? stored(image, table.alphaFp16()) : stored(image, table.alpha()),
          .index = stored(image, table.index())};
}

Tensor idst_tensor(const Idst& idst, std::optional<uint64_t> expected_count) {
  if (idst.index.size == 0 && !is_quantized(idst)) {
    if (idst.table.type() == kHalf) return plain_tensor(idst.buffer, ElementType::kFloat16);
    if (idst.table.type() == kExternalFloat)
      return plain_tensor(idst.buffer, ElementType::kFloat32);
    fail("IDST type ", idst.table.type(), " is not known");
  }
  Tensor tensor =
      is_quantized(idst) ? quantized_tensor(idst, expected_count) : indexed_tensor(idst);
  if (tensor.unavailable.empty()) tensor.unavailable = idst.alpha.unavailable;
  tensor.stored_size = idst.buffer.size + idst.alpha.size + idst.index.size;
  return tensor;
}

std::string header_mismatch(const Idst& idst, uint64_t expected_count) {
  const std::optional<StreamOptions> options = stream_options(idst);
  if (!options || !idst.buffer.unavailable.empty()) return "";
  try {
    const uint64_t count = Stream(idst.buffer.bytes, *options).count;
    return count == expected_count ? "" : cat("it has ", count, " weights, not ", expected_count);
  } catch (const Error& error) {
    return error.what();
  }
}

std::shared_ptr<const Quantization> channel_quantization(const Idst& idst, int64_t channels,
                                                         Budget& budget) {
  const Scales scales = scales_of(idst);
  if (!is_quantized(idst) || idst.alpha.is_external || channels <= 0) return nullptr;
  if (std::cmp_not_equal(scales.group_count(), channels)) return nullptr;
  budget.spend(scales.bytes.size());

  const uint32_t width = scales.numbers_per_group();
  const Floats numbers = scales.read(0, scales.group_count() * width);
  Quantization quantization{.axis = 0};
  for (size_t index = 0; index < numbers.size(); index += width) {
    const double scale = numbers[index + width - 1];
    quantization.scale.push_back(static_cast<float>(scales.factor * scale));
    if (!scales.has_minimums) continue;
    if (scale == 0) return nullptr;  // No zero point can stand for its minimum.
    quantization.zero_point.push_back(static_cast<float>(scales.lowest - numbers[index] / scale));
  }
  return std::make_shared<const Quantization>(std::move(quantization));
}

}  // namespace netloupe::mnn
