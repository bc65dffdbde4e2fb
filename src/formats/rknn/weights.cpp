#include "formats/rknn/weights.h"

#include <algorithm>
#include <cstring>

#include "io/error.h"

namespace netloupe::rknn {
namespace {

constexpr int16_t kLargestScale = 16384;

// The bias of an int8 convolution is a list of records. Each holds the int32 biases of a few
// channels, then their negated int16 weight zero points, then their int16 scales relative to the
// largest. Zero points that lie in the filter are left out.
class RecordDecoder final : public Decoder {
 public:
  // Each is read as int32.
  enum class Field : uint8_t { kBias, kZeroPoint, kRelativeScale };

  RecordDecoder(Range bytes, uint64_t channels, uint32_t per_record, uint32_t bytes_per_channel,
                Field field = Field::kBias)
      : bytes_(std::move(bytes)),
        channels_(channels),
        per_record_(per_record),
        bytes_per_channel_(bytes_per_channel),
        field_(field) {}

  bool is_presumed() const override { return true; }

  void read(uint64_t first, std::span<uint8_t> out) const override {
    check_records();
    for (size_t index = 0; index < out.size() / sizeof(int32_t); ++index) {
      const int32_t number = field_of(first + index);
      std::memcpy(&out[index * sizeof number], &number, sizeof number);
    }
  }

 private:
  uint64_t record_start(uint64_t channel) const {
    return (channel - channel % per_record_) * bytes_per_channel_;
  }

  int16_t relative_scale(uint64_t channel) const {
    const uint64_t scales = per_record_ * (bytes_per_channel_ - sizeof(int16_t));
    return bytes_.load<int16_t>(record_start(channel) + scales + channel % per_record_ * 2,
                                "a relative scale");
  }

  int32_t field_of(uint64_t channel) const {
    const uint64_t start = record_start(channel);
    const uint64_t place = channel % per_record_;
    if (field_ == Field::kBias) return bytes_.load<int32_t>(start + place * 4, "a bias");
    if (field_ == Field::kRelativeScale) return relative_scale(channel);
    return -bytes_.load<int16_t>(start + per_record_ * sizeof(int32_t) + place * 2, "a zero point");
  }

  // The records' size is known only by chip, so the scales have to confirm it. A lone channel
  // has no scale, and comes first in any record.
  void check_records() const {
    if (checked_ || channels_ == 1) return;
    int16_t largest = 0;
    for (uint64_t channel = 0; channel < channels_; ++channel) {
      largest = std::max(largest, relative_scale(channel));
    }
    if (largest != kLargestScale) fail("the bias is packed in records of an unknown form");
    checked_ = true;
  }

  Range bytes_;
  uint64_t channels_;
  uint32_t per_record_;
  uint32_t bytes_per_channel_;
  Field field_;
  mutable bool checked_ = false;
};

bool is_packed_bias(const StoredTensor& stored) {
  return stored.purpose == Purpose::kWeight && stored.type == ElementType::kInt32 &&
         stored.stored_shape != stored.shape;
}

// Its filter is 1×C×H×W, like that of a convolution with one output channel.
bool is_depthwise(const Use& use) {
  if (!use.filter || !use.output) return false;
  const Ints& filter = use.filter->shape;
  const Ints& output = use.output->shape;
  return filter.size() == 4 && output.size() == 4 && filter[0] == 1 && filter[1] > 1 &&
         output[1] == filter[1];
}

ZeroPoints zero_points(const Use& use) {
  return is_depthwise(use) ? use.packing.depthwise_zero_points : ZeroPoints::kApart;
}

void unpack_bias(const StoredTensor& stored, const Use& use, Tensor& tensor) {
  const bool has_zero_points = zero_points(use) == ZeroPoints::kApart;
  const uint32_t bytes_per_channel = has_zero_points ? 8 : 6;
  const uint32_t per_record = use.packing.channels_per_bias_record;
  tensor.encoding =
      has_zero_points ? "records of bias, zero point and scale" : "records of bias and scale";
  // A compressed filter has lost its type.
  const StoredTensor* filter = use.filter;
  const bool is_known =
      filter && per_record > 0 && (filter->type == ElementType::kInt8 || filter->compressed) &&
      filter->shape.size() == 4 && stored.shape == Ints{filter->shape[is_depthwise(use) ? 1 : 0]};
  if (!is_known) {
    tensor.unavailable = "the bias is packed in records of an unknown form";
  } else if (const auto channels = static_cast<uint64_t>(stored.shape[0]);
             tensor.bytes.size() / bytes_per_channel < channels) {
    tensor.unavailable = "the file has too few bytes for its records";
  } else {
    tensor.decoder =
        std::make_shared<RecordDecoder>(tensor.bytes, channels, per_record, bytes_per_channel);
  }
}

}  // namespace

Packing packing_for(std::string_view chip, std::string_view toolkit) {
  if (toolkit.starts_with("1.1.")) return {};
  const std::string name = lowercase(chip.substr(0, 6));
  if (name == "rk3588") return {8, ZeroPoints::kApart};
  if (name == "rk3576") return {8, ZeroPoints::kAfterTwo};
  if (name == "rk3562") return {4, ZeroPoints::kAfterTwo};
  if (name == "rv1103" || name == "rv1106") return {4, ZeroPoints::kAfterEach};
  return {4, ZeroPoints::kApart};
}

std::shared_ptr<const Quantization> filter_quantization(const Tensor& bias, const Use& use,
                                                        double largest_scale) {
  if (!bias.decoder || !bias.unavailable.empty() || is_depthwise(use) || bias.dims[0] < 2)
    return nullptr;
  const auto field = [&](RecordDecoder::Field which) {
    constexpr uint32_t kBytesPerChannel = 8;
    Tensor numbers = bias;
    numbers.decoder = std::make_shared<RecordDecoder>(
        bias.bytes, bias.dims[0], use.packing.channels_per_bias_record, kBytesPerChannel, which);
    return seal(std::move(numbers));
  };
  Ints block = use.filter->shape;
  block.front() = 1;
  return std::make_shared<Quantization>(
      Quantization{.scheme = "per output channel, from the bias records and the NPU's commands",
                   .blocks = BlockScales{.block = std::move(block),
                                         .scale = field(RecordDecoder::Field::kRelativeScale),
                                         .zero_point = field(RecordDecoder::Field::kZeroPoint),
                                         .factor = largest_scale / kLargestScale}});
}

TensorPtr constant_data(const StoredTensor& stored, const Use& use) {
  Tensor tensor{.type = stored.type, .dims = stored.shape};
  if (!stored.bytes) {
    tensor.unavailable = "it is not known where this kind of file keeps its bytes";
    return seal(std::move(tensor));
  }
  tensor.bytes = *stored.bytes;
  if (stored.compressed) {
    tensor.encoding = "compressed";
    tensor.unavailable = "it is compressed for the NPU, in a way that is not known";
  } else if (stored.layout == Layout::kBlocked && use.filter == &stored &&
             stored.purpose != Purpose::kCompilerConstant) {
    unpack_filter(stored.stored_shape, zero_points(use), tensor);
  } else if (stored.layout != Layout::kPlain && stored.layout != Layout::kNchw) {
    tensor.unavailable = "it is arranged for the NPU, in an order that is not known";
  } else if (is_packed_bias(stored)) {
    unpack_bias(stored, use, tensor);
  }
  return seal(std::move(tensor));
}

}  // namespace netloupe::rknn
