// One fault in one layer is reported on that layer, and on no other.
#include "compare/compared.h"

namespace netloupe::testing {
namespace {

using onnx::ints_attribute;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

enum class Fault : uint8_t {
  kNone,
  kDilation,
  kStride,
  kPad,
  kActivation,
  kNoActivation,
  kNoise,
  kReversedInputs,
  kFlippedKernel,
  kBias,
  kOtherWeights,
};

constexpr int kLayers = 7;

// A stem and three residual blocks that differ only in their weights.
Model residual_network(Fault fault, int faulty_layer) {
  OnnxNetwork net;
  const auto layer = [&](int index, const std::string& data) {
    const Fault own = index == faulty_layer ? fault : Fault::kNone;
    const size_t inputs = index == 0 ? 3 : 8;
    const Ints dims{8, static_cast<int64_t>(inputs), 3, 3};
    const std::vector<float> sound = net.random_numbers(dims);
    const std::vector<float> noise = net.random_numbers(dims);
    std::vector<float> filter = own == Fault::kOtherWeights ? noise : sound;
    for (size_t at = 0; at < filter.size(); ++at) {
      const size_t channel = at / 9 % inputs;
      if (own == Fault::kNoise) filter[at] += noise[at] / 100;
      if (own == Fault::kReversedInputs)
        filter[at] = sound[at + (inputs - 1) * 9 - 2 * channel * 9];
      if (own == Fault::kFlippedKernel) filter[at] = sound[at + 8 - 2 * (at % 9)];
    }
    std::vector<float> bias = net.random_numbers({8});
    if (own == Fault::kBias) bias[3] = 0;

    const std::string attributes =
        ints_attribute("pads", own == Fault::kPad ? Ints{0, 0, 2, 2} : Ints{1, 1, 1, 1}) +
        ints_attribute("dilations", Ints(2, own == Fault::kDilation ? 2 : 1)) +
        ints_attribute("strides", Ints(2, own == Fault::kStride ? 2 : 1));
    const std::string result =
        net.op("Conv", {data, net.floats(dims, filter), net.floats({8}, bias)}, attributes,
               cat("conv", index));
    if (own == Fault::kNoActivation) return net.op("Identity", {result});
    return net.op(own == Fault::kActivation ? "Sigmoid" : "Relu", {result});
  };
  std::string x = layer(0, net.input({1, 3, 16, 16}));
  for (int index = 1; index < kLayers; index += 2) {
    x = net.op("Add", {x, layer(index + 1, layer(index, x))});
  }
  return net.finish({net.op("GlobalAveragePool", {x})});
}

TEST(PlantedFaults, AreReportedOnTheirLayerAlone) {
  const std::pair<Fault, const char*> faults[] = {
      {Fault::kDilation, "dilations"},
      {Fault::kStride, "strides"},
      {Fault::kPad, "pads"},
      {Fault::kActivation, "activation"},
      {Fault::kNoActivation, "activation"},
      {Fault::kNoise, "weights"},
      {Fault::kReversedInputs, "input channels"},
      {Fault::kFlippedKernel, "kernel"},
      {Fault::kBias, "bias"},
      {Fault::kOtherWeights, "weights"},
  };
  for (const auto& [fault, what] : faults) {
    for (const int layer : {0, 3, kLayers - 1}) {
      Compared compared(residual_network(Fault::kNone, 0), residual_network(fault, layer));
      EXPECT_THAT(compared.findings(), ElementsAre(cat("conv", layer, ": ", what)));
      EXPECT_FALSE(compared.comparison.summary().passes);
    }
  }
}

TEST(PlantedFaults, NoiseOfOneHundredthReadsFortyDecibels) {
  Compared compared(residual_network(Fault::kNone, 0), residual_network(Fault::kNoise, 2));
  EXPECT_NEAR(compared.row("conv2").weights->snr_db, 40, 0.5);
  EXPECT_EQ(compared.row("conv2").position, 0U);
  EXPECT_EQ(compared.row("conv3").verdict, api::Verdict::kIdentical);
  EXPECT_TRUE(compared.row("conv3").weights->exact);
}

TEST(PlantedFaults, AnotherOrderOfElementsIsAChange) {
  const auto network = [](const Ints& order) {
    OnnxNetwork net;
    const std::string x = net.op("Conv", {net.input({1, 4, 4, 4}), net.random({4, 4, 1, 1})});
    const std::string moved = net.op("Transpose", {x}, ints_attribute("perm", order), "move");
    return net.finish({net.op("Softmax", {net.op("Reshape", {moved, net.ints({16, 4})})})});
  };
  EXPECT_THAT(Compared(network({0, 2, 3, 1}), network({0, 3, 2, 1})).findings(),
              ElementsAre("move: element order"));
}

TEST(PlantedFaults, SwappedOperandsMatterUnlessTheyCommute) {
  const auto network = [](const char* type, bool swapped) {
    OnnxNetwork net;
    const std::string x = net.input({1, 16});
    onnx::Names branches{net.op("MatMul", {x, net.random({16, 8})}),
                         net.op("MatMul", {x, net.random({16, 8})})};
    if (swapped) std::swap(branches[0], branches[1]);
    return net.finish({net.op(type, branches, "", "join")});
  };
  EXPECT_THAT(Compared(network("Sub", false), network("Sub", true)).findings(),
              ElementsAre("join: inputs"));
  EXPECT_THAT(Compared(network("Add", false), network("Add", true)).findings(), IsEmpty());
  EXPECT_THAT(Compared(network("Add", false), network("Mul", false)).findings(),
              ElementsAre("join: operation"));
}

TEST(PlantedFaults, AnUnknownOperatorEqualsOnlyItself) {
  const auto network = [](int64_t level) {
    OnnxNetwork net;
    const std::string x = net.op("Relu", {net.input({4})});
    return net.finish({net.op("Mystery", {x}, onnx::int_attribute("level", level), "custom")});
  };
  EXPECT_THAT(Compared(network(1), network(1)).findings(), IsEmpty());
  EXPECT_THAT(Compared(network(1), network(2)).findings(), ElementsAre("custom: level"));
}

TEST(PlantedFaults, AreFoundWhereTwoNodesWriteTheWeights) {
  const auto network = [](int64_t dilation) {
    OnnxNetwork net;
    net.op("Identity", {net.random({4, 4, 3, 3})}, "", "weights");
    const std::string other = net.random({4, 4, 3, 3});
    net.append(onnx::node("Identity", "second", {other}, {"weights"}));
    const std::string dilations = onnx::ints_attribute("dilations", {dilation, dilation});
    return net.finish({net.op("Conv", {net.input({1, 4, 8, 8}), "weights"}, dilations, "conv")});
  };
  EXPECT_THAT(Compared(network(1), network(1)).findings(), IsEmpty());
  EXPECT_THAT(Compared(network(1), network(2)).findings(), ::testing::Contains("conv: dilations"));
}

TEST(PlantedFaults, AreFoundInSubgraphs) {
  const auto network = [](float slope) {
    const auto branch = [](const std::string& type, const std::string& name,
                           const std::string& more) {
      return onnx::node(type, name, {"x"}, {name}, more) + onnx::output(name);
    };
    const std::string alpha = onnx::attribute("alpha", 1, wire::real(2, slope));
    OnnxNetwork net;
    net.op("Abs", {net.input({4})}, "", "x");
    const std::string branches =
        onnx::graph_attribute("then_branch", branch("LeakyRelu", "leaky", alpha)) +
        onnx::graph_attribute("else_branch", branch("Neg", "negated", ""));
    return net.finish({net.op("If", {net.input({})}, branches)});
  };
  EXPECT_THAT(Compared(network(0.1F), network(0.2F)).findings(), ElementsAre("leaky: activation"));
}

}  // namespace
}  // namespace netloupe::testing
