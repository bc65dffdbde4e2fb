#include "formats/flat/from_json.h"
#include "formats/mnn/writer.h"

namespace netloupe::testing::mnn {
namespace {

std::string filler(size_t count) {
  std::vector<float> numbers(count);
  for (size_t index = 0; index < count; ++index) {
    numbers[index] = (static_cast<float>(index * 7 % 17) - 8) / 32;
  }
  return list(numbers);
}

std::string float_convolution(const std::string& common, size_t weights, size_t outputs) {
  return cat("Convolution2D {common: {outputCount: ", outputs, ", ", common,
             "}, weight: ", filler(weights), ", bias: ", filler(outputs), "}");
}

// A 1×1 convolution from 2 channels to 2.
std::string small_convolution(const std::string& fields) {
  return "Convolution2D {common: {inputCount: 2, outputCount: 2}, " + fields + "}";
}

std::string idst(const std::string& buffer, const std::string& fields) {
  return small_convolution(
      cat("bias: [0, 1], quanParameter: {buffer: ", byte_list(buffer), ", ", fields, "}"));
}

Files encodings() {
  const std::string halves = bytes_of<uint16_t>({0x3C00, 0xC000, 0x3800, 0});
  const std::vector<std::string> ops{
      op("Input x", {}, {0}, "Input {dims: [1, 2, 0, -1]}"),
      op("Convolution dense", {0}, {1},
         idst(dense_stream(2, {-8, 7, 0, 2}, -8, 7), "type: 1, alpha: [0.5, 2], quantScale: 1")),
      op("Convolution sparse", {1}, {2},
         idst(sparse_stream(2, {0, 100, 0, -3}, -3, 100),
              "type: 2, alpha: [1, 2], quantScale: 0.5")),
      op("Convolution half", {2}, {3}, idst(halves, "type: 3")),
      op("Convolution bytes", {3}, {4},
         idst(bytes_of<int8_t>({-128, 0, -126, 127}), "type: 4, alpha: [-1, 0.25, 3, 0.5]")),
      op("Convolution indexed", {4}, {5},
         small_convolution(
             "bias: [0, 1], quanParameter: {index: [3, 0], alpha: [1.5, -4], weightSize: 4}"))};
  return {{"encodings.mnn", net(graph("x a b c d y", ops))}};
}

Files quantized() {
  const std::vector<std::string> ops{
      op("Input x", {}, {0}, "Input {dims: [1, 2, 1, 1]}"),
      op("FloatToInt8 quantize", {0}, {1}, "QuantizedFloatParam {tensorScale: [4, 4]}"),
      op("ConvInt8 old", {1}, {2},
         small_convolution(
             "symmetricQuan: {weight: [1, -2, 3, 4], bias: [5, 6], scale: [0.5, 0.25]}")),
      op("Input pixels", {}, {3}, "Input {dims: [1, 4, 4, 2], dtype: DT_UINT8, dformat: NHWC}"),
      op("QuantizedDepthwiseConv2D lite", {3}, {4},
         R"(TfQuantizedConv2D {common: {kernelX: 2, outputCount: 1, inputCount: 1, padMode: SAME},
            weight: [126, 128, 130, 132], bias: [4, 8], activationType: kTfLiteActRelu6,
            filterQuantizedParam: {scale: 0.5, zeroPoint: 128}, biasQuantizedParam: {scale: 0.25},
            inputQuantizedParam: {scale: 0.5, zeroPoint: 3}, outputQuantizedParam: {scale: 2}})")};
  return {{"quantized.mnn",
           net(graph("x a b pixels c", ops) +
               ", extraTensorDescribe: [{index: 2, quantInfo: {scale: 0.125, zero: 1}}]")}};
}

Files weightless() {
  const std::vector<std::string> ops{
      op("Input x", {}, {0}, "Input {dims: [1, 3, 8, 8]}"),
      op("Deconvolution up", {0}, {1},
         "Convolution2D {common: {inputCount: 3, outputCount: 4, kernelX: 2, kernelY: 1}}"),
      op("Scale scale", {1}, {2}, "Scale {channels: 4}"),
      op("Const filter", {}, {3}, "Blob {dims: [5, 4, 1, 1]}"),
      op("Convolution given", {2, 3}, {4},
         "Convolution2D {common: {inputCount: 4, outputCount: 5}}"),
      op("InnerProduct dense", {4}, {5},
         "InnerProduct {outputCount: 2, weightSize: 720, biasTerm: 1}")};
  return {{"weightless.mnn", net(graph("x a b filter c y", ops))}};
}

Files control() {
  const std::vector<std::string> ops{
      op("Input x", {}, {0}, "Input {dims: [2], dformat: NCHW}"),
      op("Const flag", {}, {1}, "Blob {dataType: DT_BOOL, int32s: [1]}"),
      op("Const step", {}, {2}, "Blob {dims: [1], dataType: DT_HALF, uint8s: [0, 56]}"),
      op("Const words", {}, {3}, R"(Blob {dims: [2], dataType: DT_STRING, strings: ["a", "é"]})"),
      op("If choose", {1, 0}, {4}, R"(IfParam {then_graph: "add", else_graph: "add"})"),
      op("Extra custom", {4, 3}, {5},
         R"(Extra {type: "my_op", engine: "ONNX", attr: [{key: "count", i: 3}, {key: "zero"},
            {key: "mode", s: "fast"}, {key: "gains", list: {i: [], f: [0.5, 2]}}]})"),
      op("While loop", {5}, {6},
         "LoopParam {loopNumber: 2, commands: [{op: {type: UnaryOp}, size: [1, 1, 2]}]}")};
  const std::string subgraph = cat(
      R"({name: "add", inputs: [0], outputs: [2], tensors: )", names("in step out"), ", nodes: [",
      op("Input in", {}, {0}, "Input {dformat: NCHW}"), ", ",
      op("BinaryOp sum", {0, 1}, {2}, "BinaryOp {opType: GREATER_EQUAL, activationType: 1}"), "]}");
  const std::string metadata =
      from_json("src/formats/mnn/mnn.fbs", R"({attr: [{key: "labels", s: "cat dog"}]})", "Extra");
  return {{"control.mnn",
           net(cat(graph("x flag step words chosen custom y untouched", ops), ", subgraphs: [",
                   subgraph, "], outputName: ", names("y chosen"),
                   R"(, extraInfo: {version: "3.0.0", buffer: )", byte_list(metadata), "}"))}};
}

const Sample kConvnet("mnn", convnet);
const Sample kEncodings("mnn", encodings);
const Sample kQuantized("mnn", quantized);
const Sample kWeightless("mnn", weightless);
const Sample kControl("mnn", control);
const Sample kExternal("mnn", external);

}  // namespace

Files convnet() {
  const std::string window = "kernelX: 3, kernelY: 3, padX: 1, padY: 1, ";
  const std::vector<std::string> ops{
      op("Input image", {}, {0}, "Input {dims: [1, 3, 32, 32]}"),
      op("Convolution stem", {0}, {1},
         float_convolution(window + "inputCount: 3, strideX: 2, strideY: 2, relu: true", 216, 8)),
      op("ConvolutionDepthwise depthwise", {1}, {2},
         float_convolution(window + "inputCount: 8, group: 8, relu6: true", 72, 8)),
      op("Convolution pointwise", {2}, {3}, float_convolution("inputCount: 8", 64, 8)),
      op("BinaryOp residual", {1, 3}, {4}, "BinaryOp {opType: ADD}"),
      op("Pooling pool", {4}, {5}, "Pool {isGlobal: true, type: AVEPOOL}"),
      op("Convolution classifier", {5}, {6}, float_convolution("inputCount: 8", 80, 10)),
      op("ConvertTensor unpack", {6}, {7}, "TensorConvertInfo {source: NC4HW4, dest: NHWC}"),
      op("Reshape flatten", {7}, {8}, "Reshape {dims: [0, -1]}"),
      op("Softmax softmax", {8}, {9}, "Axis {axis: 1}")};
  const std::string tensors =
      "image features spatial mixed sum pooled scores unpacked logits probabilities";
  return {{"convnet.mnn", net(cat(graph(tensors, ops), ", outputName: ", names("probabilities"),
                                  R"(, sourceType: ONNX, extraInfo: {version: "3.0.0"})"))}};
}

// As a language model has it: blocks of 4-bit weights, whose float16 minimums already include -8.
Files external() {
  const std::string norm = bytes_of<float>({1, 2, 0, 0.5});
  const std::string stream = dense_stream(4, {-8, 7, 0, 1}, -8, 7);
  const std::string alpha =
      bytes_of<uint16_t>({0x3C00, 0x3800, 0, 0x4000, 0xC000, 0x3C00, 0, 0x4200});
  const std::string plain = bytes_of<float>({1, 2, 3, 4, 5, 6});
  const std::string weights = norm + stream + alpha + bytes_of<float>({7, 8}) + plain;
  const std::vector<std::string> ops{
      op("Input x", {}, {0}, "Input {dims: [1, 2, 1, 1]}"),
      op("LayerNorm norm", {0}, {1}, "LayerNorm {axis: [1], external: [0, 8, 8]}"),
      op("Convolution blocks", {1}, {2},
         small_convolution(
             cat("external: [16, ", stream.size(), ", 16, 8, 0], quanParameter: ",
                 "{type: 1, aMin: 1, readType: 4, quantScale: 1, scaleStorage: FP16}"))),
      op("Convolution plain", {2}, {3},
         small_convolution(cat("external: [", weights.size() - plain.size(), ", 16, 8]")))};
  return {{"external.mnn", net(graph("x a b y", ops))}, {"external.mnn.weight", weights}};
}

}  // namespace netloupe::testing::mnn
