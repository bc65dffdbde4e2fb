// A small quantised classifier, as toolkit 2 would compile it for the RK3588.
#include "formats/rknn/files.h"

namespace netloupe::testing::rknn {
namespace {

class Convnet {
 public:
  std::string write() {
    const int64_t image = feature_map("image", 3, 32);
    node("InputOperator", "InputOperator:image", {}, image, "device: 0");
    const int64_t stem = convolution("ConvRelu", "stem", image, {8, 3, 3, 3}, 2, 16);
    const int64_t first = convolution("ConvRelu", "block/conv1", stem, {8, 8, 3, 3}, 1, 16);
    const int64_t second = convolution("Conv", "block/conv2", first, {8, 8, 3, 3}, 1, 16);
    const int64_t sum = feature_map("block/sum", 8, 16);
    node("Add", "Add:block/add", {second, stem}, sum, "device: 2, task_counts: [1]");
    const int64_t pooled = feature_map("pooled", 8, 2);
    node("MaxPool", "MaxPool:pool", {sum}, pooled,
         "device: 2, options_type: MaxPool, options: {kernel_shape: [8, 8], strides: [8, 8]}");
    const int64_t head = convolution("Conv", "head", pooled, {10, 8, 2, 2}, 1, 1);

    const int64_t shape = constant("flat_shape", bytes_of<int64_t>({1, 10}),
                                   "type: 7, role: 5, shape: [2], stored_shape: [2]");
    const int64_t scratch = tensor("head_output_exSecondary", "type: 3, role: 3, shape: [1, 10]");
    const int64_t logits =
        tensor("logits", "type: 3, role: 3, shape: [1, 10], scale: [0.125], zero_point: [4]");
    node("Reshape", "Reshape:flatten", {head, shape, scratch}, logits, "device: 2");
    const int64_t scores = tensor("scores", R"(type: 3, role: 2, shape: [1, 10], minimum: [0],
                                  maximum: [1], scale: [0.00390625], zero_point: [-128])");
    node("exSoftmax13", "Softmax:softmax", {logits}, scores,
         "device: 0, options_type: Softmax13, options: {axis: 1}");
    node("OutputOperator", "OutputOperator:scores", {scores}, 0, "device: 0");
    tensor("commands", "type: 13, role: 7");

    return flatbuffer(cat(R"json({
      family: "RKNPU v2", chip: "rk3588", framework: "ONNX", batch_size: "0",
      toolkit: "2.3.2(compiler version: 2.3.2 (@2025-01-01))",
      description: "{'attrs': {'image': {'shape': [1, 3, 32, 32], 'dtype': 'float32', 'mean': [123.675, 116.28, 103.53], 'std': [58.395, 57.12, 57.375], 'rgb2bgr': False}, 'scores': {'is_output': True, 'dtype': 'float32'}}}",
      input_formats: '{"image": {"dtype": "int8", "layout": "NHWC"}}',
      output_formats: '{"scores": {"dtype": "int8", "layout": "UNDEFINED"}}',
      memory: {weight_bytes: 4096, arena_bytes: 16384},
      buffers: [{})json",
                          buffers_, "], graphs: [{tensors: [{}", tensors_, "], nodes: [", nodes_,
                          "], inputs: [", image, "], outputs: [", scores, "]}]}"));
  }

 private:
  int64_t tensor(const std::string& name, const std::string& fields) {
    tensors_ += cat(", {name: \"", name, "\", ", fields, "}");
    return ++tensor_count_;
  }

  int64_t feature_map(const std::string& name, int64_t channels, int64_t side) {
    return tensor(name,
                  cat("type: 3, layout: 64, role: 3, shape: ", list({1, channels, side, side}),
                      ", stored_shape: ", list({1, 1, side, side, 16}),
                      ", scale: [0.0625], zero_point: [-14]"));
  }

  int64_t constant(const std::string& name, const std::string& bytes, const std::string& fields) {
    buffers_ += cat(", {data: ", byte_list(bytes), "}");
    return tensor(name, cat(fields, ", buffer: ", ++buffer_count_));
  }

  void node(const char* type, const std::string& name, const Ints& inputs, int64_t output,
            const std::string& fields) {
    nodes_ += cat("{type: \"", type, "\", name: \"", name, "\", inputs: ", list(inputs),
                  ", outputs: ", output == 0 ? "[]" : list({output}), ", ", fields, "},");
  }

  int64_t convolution(const char* type, const std::string& name, int64_t input, const Ints& shape,
                      int64_t stride, int64_t side) {
    const int64_t channels = shape[0];
    const int64_t kernel = shape[2];
    // Sums of two sawteeth, which heap up around zero as trained weights do.
    std::vector<int8_t> weights;
    for (int64_t index = 0; index < channels * shape[1] * kernel * kernel; ++index) {
      weights.push_back(static_cast<int8_t>(index * 37 % 101 + index * 53 % 89 - 94));
    }
    std::vector<int32_t> biases;
    for (int32_t channel = 0; channel < channels; ++channel) biases.push_back(100 * channel - 300);

    const Ints stored{1, 1, kernel, kernel, channels, 16};
    const int64_t filter = constant(name + ".weight", blocked(bytes_of(weights), shape, stored),
                                    cat("type: 3, layout: 65, role: 4, shape: ", list(shape),
                                        ", stored_shape: ", list(stored)));
    const int64_t bias =
        constant(name + ".bias", bias_records(biases, 8),
                 cat("type: 6, role: 4, shape: [", channels, "], stored_shape: [32]"));
    const int64_t output = feature_map(name + "_output", channels, side);
    const int64_t pad = (kernel - 1) / 2;
    const std::string bson = bson_document(bson_attribute("dilations", {1, 1}));
    node(type, "Conv:" + name, {input, filter, bias}, output,
         cat("device: 2, task_counts: [2, 4], options_type: Conv, options: {kernel_shape: ",
             list({kernel, kernel}), ", pads: ", list({pad, pad, pad, pad}),
             ", strides: ", list({stride, stride}), "}, bson: ", byte_list(bson)));
    return output;
  }

  std::string tensors_;
  std::string buffers_;
  std::string nodes_;
  int64_t tensor_count_ = 0;
  int64_t buffer_count_ = 0;
};

const Sample kConvnet("rknn", [] { return Files{{"convnet.rknn", convnet()}}; });

}  // namespace

std::string convnet() { return container(6, Convnet().write(), wrapper_json("RKNN_OP_NNBG")); }

}  // namespace netloupe::testing::rknn
