// https://github.com/Tencent/TNN/blob/master/tools/quantization/calibration.cc
#include "formats/tnn/scales.h"

#include <cstring>
#include <utility>

namespace netloupe::tnn {
namespace {

double for_channel(const Floats& numbers, uint64_t channel) {
  if (numbers.empty()) return 0;
  return numbers[numbers.size() == 1 ? 0 : static_cast<size_t>(channel)];
}

// An input channel that is always zero has the scale 0, and its weights are stored as 0.
float own_scale(double product, double input) {
  return input == 0 ? 0 : static_cast<float>(product / input);
}

struct Channels {
  uint64_t outputs;
  uint64_t inputs_per_group;
  uint64_t groups;

  uint64_t first_input_of(uint64_t output) const {
    return output / (outputs / groups) * inputs_per_group;
  }
};

// A number for each kernel, that is, each pair of an output and an input channel: the output's
// number, divided by the input's.
class PerKernelDecoder final : public Decoder {
 public:
  PerKernelDecoder(Channels channels, Floats by_output, Floats by_input)
      : channels_(channels), by_output_(std::move(by_output)), by_input_(std::move(by_input)) {}

  void read(uint64_t first, std::span<uint8_t> out) const override {
    for (size_t offset = 0; offset < out.size(); offset += sizeof(float), ++first) {
      const uint64_t output = first / channels_.inputs_per_group;
      const uint64_t input = channels_.first_input_of(output) + first % channels_.inputs_per_group;
      const float number =
          own_scale(for_channel(by_output_, output), for_channel(by_input_, input));
      std::memcpy(&out[offset], &number, sizeof number);
    }
  }

 private:
  Channels channels_;
  Floats by_output_;
  Floats by_input_;
};

TensorPtr per_kernel(Channels channels, Floats by_output, Floats by_input) {
  return seal({.type = ElementType::kFloat32,
               .dims = {static_cast<int64_t>(channels.outputs * channels.inputs_per_group)},
               .decoder = std::make_shared<PerKernelDecoder>(channels, std::move(by_output),
                                                             std::move(by_input))});
}

}  // namespace

Quantization weight_quantization(const Node& node, const Ints& dims, const Quantization& stored,
                                 const Quantization* input) {
  if (!input || input->scale.empty()) {
    return {.scheme = "its scale includes the input's, which the file doesn't have"};
  }
  if (input->scale.size() == 1) {
    Quantization own = stored;
    for (double& scale : own.scale) scale = own_scale(scale, input->scale.front());
    if (own.scale.size() > 1) own.axis = 0;
    return own;
  }

  Quantization misfit{.scheme = "its scale includes the input's, whose channels don't fit"};
  const int64_t groups = node.attribute("group").as_int().value_or(1);
  if (node.type != "QuantizedConvolution" || dims.size() != 4) return misfit;
  if (element_count(dims).value_or(0) == 0 || groups < 1 || dims[0] % groups != 0) return misfit;
  const Channels channels{static_cast<uint64_t>(dims[0]), static_cast<uint64_t>(dims[1]),
                          static_cast<uint64_t>(groups)};
  const auto serves_outputs = [&](const Floats& numbers) {
    return numbers.size() <= 1 || numbers.size() == channels.outputs;
  };
  if (input->scale.size() != channels.groups * channels.inputs_per_group ||
      !serves_outputs(stored.scale) || !serves_outputs(stored.zero_point)) {
    return misfit;
  }
  return {.scheme = "a scale per kernel",
          .blocks = BlockScales{.block = {1, 1, dims[2], dims[3]},
                                .scale = per_kernel(channels, stored.scale, input->scale),
                                .zero_point = per_kernel(channels, stored.zero_point, {1})}};
}

}  // namespace netloupe::tnn
