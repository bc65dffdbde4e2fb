// The start screen's sample.onnx as a converter would leave it: channels last, activations fused,
// weights in int8, and without its mask. Two faults are planted, for a comparison to find.
#include <algorithm>
#include <cmath>

#include "formats/tflite/lite_json.h"
#include "support/named.h"
#include "tensor/reader.h"

namespace netloupe::testing {
namespace {

// TensorFlow Lite's numbers for its operators.
enum Code : uint8_t {
  kAdd = 0,
  kConcatenation = 2,
  kConv = 3,
  kFullyConnected = 9,
  kMaxPool = 17,
  kSoftmax = 25,
  kPad = 34,
  kMean = 40,
};

template <class Number>
std::string list_of(const std::vector<Number>& numbers) {
  std::string text = "[";
  for (const Number number : numbers) text += cat(number, ",");
  return text + "]";
}

struct Image {
  int64_t tensor = 0;
  int64_t side = 0;
  int64_t channels = 0;
};

struct ConvOptions {
  const char* activation = "NONE";
  int64_t stride = 1;
  bool reverses_inputs = false;
};

class Converter {
 public:
  Image input(const std::string& name, int64_t side) { return image(name, side, 3); }

  Image conv(const std::string& scope, Image data, const ConvOptions& options = {}) {
    const Ints dims = source(scope + ".weight").tensor->dims;
    if (options.stride > 1) data = pad(scope, data);
    const Ints inputs{data.tensor, filter(scope, options.reverses_inputs), bias(scope)};
    const int64_t side =
        options.stride > 1 ? (data.side - dims[2]) / options.stride + 1 : data.side;
    const Image result = image(scope, side, dims[0]);
    add_operator(kConv, inputs, result.tensor, "Conv2D",
                 cat(window(options.stride), "fused_activation_function: ", options.activation));
    return result;
  }

  Image max_pool(const std::string& scope, Image data, int64_t stride) {
    if (stride > 1) data = pad(scope, data);
    const Image result =
        image(scope, stride > 1 ? (data.side - 3) / stride + 1 : data.side, data.channels);
    add_operator(kMaxPool, {data.tensor}, result.tensor, "Pool2D",
                 window(stride) + "filter_width: 3, filter_height: 3");
    return result;
  }

  Image add_relu(const std::string& scope, Image one, Image other) {
    const Image result = image(scope, one.side, one.channels);
    add_operator(kAdd, {one.tensor, other.tensor}, result.tensor, "Add",
                 "fused_activation_function: RELU");
    return result;
  }

  Image concat_relu(const std::string& scope, const std::vector<Image>& parts) {
    Ints inputs;
    int64_t channels = 0;
    for (const Image& part : parts) {
      inputs.push_back(part.tensor);
      channels += part.channels;
    }
    const Image result = image(scope, parts.front().side, channels);
    add_operator(kConcatenation, inputs, result.tensor, "Concatenation",
                 "axis: 3, fused_activation_function: RELU");
    return result;
  }

  int64_t classifier(Image data) {
    const int64_t axes = constant("classifier/axes", "INT32", {2}, bytes_of<int32_t>({1, 2}));
    const int64_t mean = tensor("classifier/mean", "FLOAT32", {1, data.channels});
    add_operator(kMean, {data.tensor, axes}, mean, "Reducer", "");
    const Ints inputs{mean, filter("classifier", false), bias("classifier")};
    const int64_t scores = tensor("classifier", "FLOAT32", {1, 10});
    add_operator(kFullyConnected, inputs, scores, "FullyConnected", "");
    const int64_t classes = tensor("classes", "FLOAT32", {1, 10});
    add_operator(kSoftmax, {scores}, classes, "Softmax", "beta: 1");
    return classes;
  }

  std::string file(int64_t input, int64_t output) const {
    std::string codes;
    for (const Code code : codes_) codes += cat("{builtin_code: ", int{code}, "},");
    return tflite_file(
        cat("{version: 3, description: \"sample.onnx, converted with two faults planted\", ",
            json_buffers(buffers_), ", operator_codes: [", codes,
            "], subgraphs: [{name: \"main\", inputs: [", input, "], outputs: [", output,
            "], tensors: [", tensors_, "], operators: [", operators_, "]}]}"));
  }

 private:
  static std::string window(int64_t stride) {
    return cat("padding: ", stride > 1 ? "VALID" : "SAME", ", stride_w: ", stride,
               ", stride_h: ", stride, ", ");
  }

  const Value& source(const std::string& name) const { return find_value(source_, name); }
  Floats numbers(const std::string& name) const {
    return *read_floats(source(name).tensor, 1 << 16);
  }

  int64_t tensor(const std::string& name, const char* type, const Ints& shape,
                 const std::string& more = "") {
    tensors_ += cat("{name: \"", replaced(name, ".", "/"), "\", type: ", type,
                    ", shape: ", list_of(shape), more, "},");
    return tensor_count_++;
  }

  int64_t constant(const std::string& name, const char* type, const Ints& shape, std::string bytes,
                   const std::string& more = "") {
    buffers_.push_back(std::move(bytes));
    return tensor(name, type, shape, cat(", buffer: ", buffers_.size(), more));
  }

  Image image(const std::string& name, int64_t side, int64_t channels) {
    return {tensor(name, "FLOAT32", {1, side, side, channels}), side, channels};
  }

  int64_t bias(const std::string& scope) {
    const Floats all = numbers(scope + ".bias");
    return constant(scope + ".bias", "FLOAT32", {std::ssize(all)},
                    bytes_of(std::vector<float>(all.begin(), all.end())));
  }

  // From OIHW to OHWI, with a scale for each output channel.
  int64_t filter(const std::string& scope, bool reverses_inputs) {
    const Floats all = numbers(scope + ".weight");
    Ints dims = source(scope + ".weight").tensor->dims;
    const auto inputs = static_cast<size_t>(dims[1]);
    const size_t length = all.size() / static_cast<size_t>(dims[0]);
    Floats scales;
    std::vector<int8_t> stored;
    for (size_t first = 0; first < all.size(); first += length) {
      const auto [least, most] = std::ranges::minmax(std::span(all).subspan(first, length));
      scales.push_back(static_cast<float>(std::max(-least, most) / 127));
      for (size_t index = 0; index < length; ++index) {
        const size_t channel = reverses_inputs ? inputs - 1 - index % inputs : index % inputs;
        const double weight = all[first + channel * (length / inputs) + index / inputs];
        stored.push_back(static_cast<int8_t>(std::lround(weight / scales.back())));
      }
    }
    std::rotate(dims.begin() + 1, dims.begin() + 2, dims.end());
    return constant(scope + ".filter", "INT8", dims, bytes_of(stored),
                    cat(", quantization: {scale: ", list_of(scales), "}"));
  }

  Image pad(const std::string& scope, Image data) {
    const int64_t pads =
        constant(scope + ".pads", "INT32", {4, 2}, bytes_of<int32_t>({0, 0, 1, 1, 1, 1, 0, 0}));
    const Image result = image(scope + ".padded", data.side + 2, data.channels);
    add_operator(kPad, {data.tensor, pads}, result.tensor, "", "");
    return result;
  }

  void add_operator(Code code, const Ints& inputs, int64_t output, const std::string& table,
                    const std::string& options) {
    if (!std::ranges::contains(codes_, code)) codes_.push_back(code);
    operators_ += cat("{opcode_index: ", std::ranges::find(codes_, code) - codes_.begin(),
                      ", inputs: ", list_of(inputs), ", outputs: [", output, "]");
    if (!table.empty()) {
      operators_ +=
          cat(", builtin_options_type: ", table, "Options, builtin_options: {", options, "}");
    }
    operators_ += "},";
  }

  Model source_ = open({{"sample.onnx", read_file("web/public/sample.onnx")}});
  std::vector<Code> codes_;
  std::vector<std::string> buffers_;
  std::string tensors_;
  std::string operators_;
  int64_t tensor_count_ = 0;
};

Files converted_showpiece() {
  Converter net;
  const Image image = net.input("image", 96);
  // The first fault: BGR in place of RGB.
  const Image first =
      net.conv("stem", image, {.activation = "RELU", .stride = 2, .reverses_inputs = true});
  const Image stem = net.max_pool("stem.pool", first, 2);
  const Image inner = net.conv("residual.conv1", stem, {.activation = "RELU"});
  const Image block = net.add_relu("residual", net.conv("residual.conv2", inner), stem);
  const Image narrow = net.conv("mixed.narrow", block);
  // The second: ReLU6 in place of ReLU.
  const Image wide =
      net.conv("mixed.wide", net.conv("mixed.reduce", block, {.activation = "RELU6"}));
  const Image project = net.conv("mixed.project", net.max_pool("mixed.pool", block, 1));
  const int64_t classes = net.classifier(net.concat_relu("mixed", {narrow, wide, project}));
  return {{"sample.tflite", net.file(image.tensor, classes)}};
}

const Sample kConvertedShowpiece("tflite", converted_showpiece);

}  // namespace
}  // namespace netloupe::testing
