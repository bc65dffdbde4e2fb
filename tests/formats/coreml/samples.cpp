#include "formats/coreml/writer.h"

namespace netloupe::testing::coreml {

// A classifier from before iOS 13, with plain, linearly quantised and palettised weights.
Files convnet() {
  const std::string description =
      input("image", bytes(4, integer(1, 8) + integer(2, 6) + integer(3, 30))) +
      output("scores", bytes(6, bytes(2, ""))) + output("label", bytes(3, "")) +
      bytes(11, "label") + bytes(12, "scores") +
      bytes(100, bytes(3, "netloupe") + entry(100, "com.github.apple.coremltools.version", "3.4"));
  // The numbers 1, 2, 3, 4 in 3 bits each, and 0, 1, 2, 3 in 2 bits each.
  const std::string linear =
      bytes(30, "\x29\xc0") +
      bytes(40, integer(1, 3) + bytes(101, bytes(1, bytes_of<float>({0.5, 2})) +
                                               bytes(2, bytes_of<float>({-1, 0}))));
  const std::string palette =
      bytes(30, "\x1b") +
      bytes(40, integer(1, 2) + bytes(102, bytes(1, bytes_of<float>({-2, 0.25, 1, 8}))));
  const std::string borders = bytes(10, integer(2, 1)) + bytes(10, integer(1, 2) + integer(2, 2));
  const std::string layers =
      layer("stem", {"image"}, 100,
            integer(1, 2) + integer(2, 3) + packed(30, {2, 2}) + bytes(51, "") + integer(70, 1) +
                float_weights(90, 54) + float_weights(91, 2)) +
      layer("relu", {"stem"}, 130, bytes(10, "")) +
      layer("mix", {"relu"}, 100,
            integer(1, 2) + integer(2, 2) + packed(20, {1, 1}) + bytes(50, bytes(1, borders)) +
                bytes(90, linear)) +
      layer("pool", {"mix"}, 120, integer(1, 1) + bytes(30, "") + integer(60, 1)) +
      layer("flat", {"pool"}, 301) +
      layer("dense", {"flat"}, 140, integer(1, 2) + integer(2, 2) + bytes(20, palette)) +
      layer("softmax", {"dense"}, 175, "", {"scores"});
  const std::string scaler = real(10, 0.5) + real(20, -1) + real(21, -2) + real(22, -3);
  return {{"convnet.mlmodel", model(3, description, 403,
                                    layers + bytes(2, bytes(1, "image") + bytes(10, scaler)) +
                                        bytes(100, each(1, {"cat", "dog"})))}};
}

// Layers of any rank, a branch whose sides write the same name, and a layer from the future.
Files branches() {
  const std::string then_side = layer("inner", {"x"}, 710) + layer("a", {"inner"}, 600, "", {"y"});
  const std::string else_side = layer("b", {"x"}, 715, "", {"y"});
  const std::string layers =
      layer("choice", {"flag"}, 605, bytes(1, then_side) + bytes(2, else_side), {}) +
      layer("row", {"x"}, 995,
            packed(1, {1, 0}) + packed(2, {0, 1}) + packed(3, {2, 0}) + packed(4, {0, 1}) +
                packed(5, {1, 1})) +
      layer("z", {"y", "row"}, 1999);
  return {
      {"branches.mlmodel", model(4,
                                 input("x", array_type({2, 3})) + input("flag", array_type({1})) +
                                     output("z", array_type({})),
                                 500, layers + integer(5, 1))}};
}

// Each kind of compressed weight, a block that captures a value, state and labels.
Files program() {
  WeightFile weights("program.mlmodel.weight");
  const auto expanded = [](const std::string& name) { return Names{floats_of(name, {2, 4})}; };
  const std::string label_list = bytes(3, bytes(3, each(1, {text("cat"), text("dog")})));
  const std::string side = bytes(2, "doubled") + operation("add", use("x", "y") + use("y", "y"),
                                                           {floats_of("doubled", {1, 2})});
  const std::string operations =
      constant("kernel", weights.add(kFloat, {4, 1, 2, 2}, counting_floats(16))) +
      constant("strides", ints({2, 2})) +
      operation("conv",
                use("weight", "kernel") + use("x", "x") + use("strides", "strides") +
                    use_inline("pad_type", text("valid")) + attribute("name", text("stem")),
                {floats_of("features", {-1, 4, 1, 1})}) +
      operation("reshape", use("x", "features") + use_inline("shape", ints({-1, 4})),
                {floats_of("flat", {-1, 4})}) +
      operation("constexpr_affine_dequantize",
                attribute("quantized_data", raw(kInt8, {2, 4}, "\1\2\3\4\1\2\3\4")) +
                    attribute("scale", floats({2}, {0.5, 2})) +
                    attribute("zero_point", raw(kInt8, {}, "\1")) +
                    attribute("axis", immediate(kInt32, {}, 2, packed(1, {0}))),
                expanded("affine")) +
      operation("constexpr_lut_to_dense",
                attribute("indices", weights.add(kUint8, {2}, "\xe4\x1b")) +
                    attribute("lut", floats({4}, {-2, 0.25, 1, 8})) +
                    attribute("shape", ints({2, 4})),
                expanded("palette")) +
      operation("constexpr_lut_to_dense",
                use_inline("indices", weights.add(kUint1, {2, 4}, "\xa5")) +
                    use_inline("lut", floats({2, 1, 2, 1}, {1, 2, 30, 40})),
                expanded("grouped")) +
      operation("constexpr_blockwise_shift_scale",
                use_inline("data", weights.add(kInt4, {2, 4}, "\x21\x43\xef\xcd")) +
                    use_inline("scale", floats({2, 2}, {1, 10, 2, 0.5})),
                expanded("blocks")) +
      operation("constexpr_sparse_to_dense",
                attribute("nonzero_data", floats({3}, {7, 8, 9})) +
                    attribute("mask", raw(kUint8, {1}, "\x92")) + attribute("shape", ints({2, 4})),
                expanded("sparse")) +
      operation("linear", use("x", "flat") + use("weight", "palette"), {floats_of("y", {-1, 2})}) +
      operation("read_state", use("input", "memory"), {floats_of("remembered", {1})}) +
      operation("cond", use("pred", "remembered") + bytes(4, side) + bytes(4, bytes(2, "y")),
                {floats_of("z", {1, 2})}) +
      operation("classify", use("probabilities", "z") + use_inline("classes", label_list),
                {named("label", tensor_type(kString, {})),
                 named("scores", bytes(4, bytes(1, tensor_type(kString, {})) +
                                              bytes(2, tensor_type(kFloat, {}))))});
  const auto range = [](int64_t lower, int64_t upper) {
    return bytes(1, integer(1, lower) + integer(2, upper));
  };
  const std::string flexible =
      bytes(5, packed(1, {1, 1, 2, 2}) + integer(2, 65568) +
                   bytes(31, range(1, -1) + range(1, 1) + range(2, 2) + range(2, 2)));
  const std::string description =
      input("x", flexible) + output("label", bytes(3, "")) +
      output("scores", bytes(6, bytes(2, ""))) +
      feature(13, "memory", bytes(8, bytes(1, packed(1, {1}) + integer(2, 65568))));
  const Names inputs{floats_of("x", {-1, 1, 2, 2}),
                     named("memory", bytes(5, bytes(1, tensor_type(kFloat, {1}))))};
  return {{"program.mlmodel",
           model(9, description, 502, function("main", inputs, operations, {"label", "scores"}))},
          weights.file()};
}

// A scaler that writes its input's name again, a nested pipeline with a network, and a linear
// model.
Files pipeline() {
  const std::string pair = array_type({2});
  const std::string scaler =
      model(1, input("x", pair) + output("x", pair), 604, bytes(2, bytes_of<double>({2, 3})));
  const std::string network =
      model(1, input("x", pair) + output("hidden", pair), 500,
            layer("x", {"x"}, 130, bytes(30, "")) + layer("hidden", {"x"}, 175));
  const std::string nested =
      model(1, input("x", pair) + output("hidden", pair), 202, bytes(1, network));
  const std::string rows =
      bytes(1, bytes(1, bytes_of<double>({1, 2}))) + bytes(1, bytes(1, bytes_of<double>({3, 4})));
  const std::string result = output("class", bytes(1, "")) + bytes(11, "class");
  const std::string linear = model(1, input("hidden", pair) + input("x", pair) + result, 400,
                                   rows + bytes(101, packed(1, {3, 7})));
  return {{"pipeline.mlmodel", model(1, input("x", pair) + result, 200,
                                     bytes(1, each(1, {scaler, nested, linear}) +
                                                  each(2, {"scale", "embed", "decide"})))}};
}

namespace {

const Sample kSamples[] = {
    {"coreml", convnet}, {"coreml", branches}, {"coreml", program}, {"coreml", pipeline}};

}  // namespace
}  // namespace netloupe::testing::coreml
