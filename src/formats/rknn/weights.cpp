#include "formats/rknn/weights.h"

#include <algorithm>

#include "formats/rknn/blocked.h"
#include "io/error.h"

namespace netloupe::rknn {
namespace {

// The bias of an int8 convolution is a list of records. Each holds the int32 biases of a few
// channels, then their int16 weight zero points, then their int16 scales relative to the largest.
class BiasDecoder final : public Decoder {
 public:
  static constexpr uint64_t kBytesPerChannel = 8;

  BiasDecoder(Range bytes, uint64_t channels, uint32_t per_record)
      : bytes_(std::move(bytes)), channels_(channels), per_record_(per_record) {}

  void read(uint64_t first, std::span<uint8_t> out) const override {
    check_records();
    for (size_t index = 0; index < out.size() / sizeof(int32_t); ++index) {
      const uint64_t channel = first + index;
      bytes_.read(record_start(channel) + channel % per_record_ * sizeof(int32_t),
                  out.subspan(index * sizeof(int32_t), sizeof(int32_t)), "a bias");
    }
  }

 private:
  uint64_t record_start(uint64_t channel) const {
    return (channel - channel % per_record_) * kBytesPerChannel;
  }

  // The records' size is known only by chip, so the scales have to confirm it.
  void check_records() const {
    constexpr int16_t kLargestScale = 16384;
    if (checked_) return;
    const uint64_t scales = per_record_ * (kBytesPerChannel - sizeof(int16_t));
    int16_t largest = 0;
    for (uint64_t channel = 0; channel < channels_; ++channel) {
      const uint64_t place = record_start(channel) + scales + channel % per_record_ * 2;
      largest = std::max(largest, bytes_.load<int16_t>(place, "a relative scale"));
    }
    if (largest != kLargestScale) fail("the bias is packed in records of an unknown form");
    checked_ = true;
  }

  Range bytes_;
  uint64_t channels_;
  uint32_t per_record_;
  mutable bool checked_ = false;
};

bool is_packed_bias(const StoredTensor& stored) {
  return stored.purpose == Purpose::kWeight && stored.type == ElementType::kInt32 &&
         stored.stored_shape != stored.shape;
}

void unpack_bias(const StoredTensor& stored, const Use& use, Tensor& tensor) {
  tensor.encoding = "records of bias, zero point and scale";
  // A depthwise filter starts with 1 rather than the channels. Compressed ones have lost their
  // type.
  const StoredTensor* filter = use.filter;
  const bool is_known = filter && use.channels_per_bias_record > 0 &&
                        (filter->type == ElementType::kInt8 || filter->compressed) &&
                        filter->shape.size() == 4 && stored.shape == Ints{filter->shape[0]};
  if (!is_known) {
    tensor.unavailable = "the bias is packed in records of an unknown form";
  } else if (const auto channels = static_cast<uint64_t>(stored.shape[0]);
             tensor.bytes.size() / BiasDecoder::kBytesPerChannel < channels) {
    tensor.unavailable = "the file has too few bytes for its records";
  } else {
    tensor.decoder =
        std::make_shared<BiasDecoder>(tensor.bytes, channels, use.channels_per_bias_record);
  }
}

}  // namespace

uint32_t channels_per_bias_record(std::string_view chip, std::string_view toolkit) {
  if (toolkit.starts_with("1.1.")) return 0;
  const std::string name = lowercase(chip.substr(0, 6));
  return name == "rk3588" || name == "rk3576" ? 8 : 4;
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
    unpack_filter(stored.stored_shape, tensor);
  } else if (stored.layout != Layout::kPlain && stored.layout != Layout::kNchw) {
    tensor.unavailable = "it is arranged for the NPU, in an order that is not known";
  } else if (is_packed_bias(stored)) {
    unpack_bias(stored, use, tensor);
  }
  return seal(std::move(tensor));
}

}  // namespace netloupe::rknn
