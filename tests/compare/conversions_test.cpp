// What converters do without changing a network, and what a comparison makes of it.
#include <cmath>

#include "compare/compared.h"
#include "support/scramble.h"
#include "tensor/palette.h"

namespace netloupe::testing {
namespace {

using api::Verdict;
using onnx::ints_attribute;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

TEST(Conversions, EverySampleIsIdenticalToItselfAndToAScrambledCopy) {
  for (const Sample* sample : samples()) {
    const Files files = sample->make();
    SCOPED_TRACE(files.front().name);
    for (const bool scrambles : {false, true}) {
      Model left = open(files);
      Model right = open(files);
      if (scrambles && is_weight_file(left)) continue;
      if (scrambles) scramble(right, 5);
      infer_shapes(left);
      infer_shapes(right);
      const api::ComparisonSummary summary = Compared(left, right).comparison.summary();
      EXPECT_TRUE(summary.passes) << summary.text;
      EXPECT_EQ(summary.identical, summary.rows) << summary.text;
    }
  }
}

TEST(Conversions, ThePagesSamplePairShowsItsTwoFaultsAndItsDroppedHead) {
  Compared compared(open_sample("sample.onnx"), open_sample("sample.tflite"));
  EXPECT_THAT(compared.findings(),
              UnorderedElementsAre("/stem/Conv: input channels", "/mixed/reduce/Conv: activation",
                                   "only left: /mask/Conv"));
  const api::ComparisonSummary summary = compared.comparison.summary();
  EXPECT_THAT(summary.text,
              HasSubstr("channels last, 1 layer dropped at the end (Conv), weights int8"));
  EXPECT_THAT(summary.ends,
              ::testing::Contains(::testing::Field(&api::Change::text, HasSubstr("dropped"))));

  // Rounding to 255 steps over about 5.5 deviations leaves 20 log10(255 √12 / 5.5) = 44 dB.
  const api::ComparisonRow row = compared.row("/residual/conv1/Conv");
  EXPECT_EQ(row.verdict, Verdict::kEquivalent);
  EXPECT_NEAR(row.weights->snr_db, 44, 1.5);
  EXPECT_FALSE(row.weights->fitted);

  const auto weights = compared.comparison.weights(row.id, {.rows = 2, .columns = 200});
  ASSERT_EQ(weights->columns, 108U);
  for (size_t index = 0; index < weights->left.size(); ++index) {
    EXPECT_NEAR(weights->left[index], weights->right[index], 0.003);
  }
}

// The same numbers, with the normalisation as a node or folded in.
Model normalized_convolution(bool is_folded) {
  OnnxNetwork net;
  std::vector<float> filter = net.random_numbers({4, 27});
  const std::vector<float> scale{2, -0.5F, 10, 0.1F};
  const std::vector<float> variance{1, 4, 0.25F, 9};
  const std::vector<float> mean = net.random_numbers({4});
  std::vector<float> shift = net.random_numbers({4});
  const std::string x = net.input({1, 3, 8, 8});
  if (!is_folded) {
    const std::string padded = net.op("Pad", {x, net.ints({0, 0, 1, 1, 0, 0, 1, 1})});
    const std::string conv = net.op("Conv", {padded, net.floats({4, 3, 3, 3}, filter)}, "", "conv");
    return net.finish(
        {net.op("BatchNormalization", {conv, net.floats({4}, scale), net.floats({4}, shift),
                                       net.floats({4}, mean), net.floats({4}, variance)})});
  }
  for (size_t channel = 0; channel < 4; ++channel) {
    const float factor = scale[channel] / std::sqrt(variance[channel] + 1e-5F);
    for (float& weight : std::span(filter).subspan(channel * 27, 27)) weight *= factor;
    shift[channel] -= mean[channel] * factor;
  }
  return net.finish({net.op("Conv", {x, net.floats({4, 3, 3, 3}, filter), net.floats({4}, shift)},
                            ints_attribute("pads", {1, 1, 1, 1}))});
}

TEST(Conversions, AFoldedNormalisationAndPadAreEquivalent) {
  Compared compared(normalized_convolution(false), normalized_convolution(true));
  EXPECT_THAT(compared.findings(), IsEmpty());
  EXPECT_EQ(compared.row("conv").left->nodes.size(), 3U);
  EXPECT_GT(compared.row("conv").weights->snr_db, 120);
  EXPECT_THAT(compared.comparison.summary().text, ::testing::StartsWith("1 normalisation folded"));
}

// A product with weights [16, 6], or the same as a 1×1 convolution between reshapes.
Model product(bool is_convolution, bool has_bare_integers = false) {
  OnnxNetwork net;
  const std::vector<float> weights = net.random_numbers({16, 6});
  const std::string x = net.input({1, 16});
  if (!is_convolution) {
    return net.finish(
        {net.op("Tanh", {net.op("MatMul", {x, net.floats({16, 6}, weights)}, "", "dense")})});
  }
  std::vector<float> filter;
  std::vector<int8_t> integers;
  for (size_t index = 0; index < weights.size(); ++index) {
    const size_t channel = index / 16;
    filter.push_back(weights[index % 16 * 6 + channel]);
    integers.push_back(static_cast<int8_t>(std::lround(filter.back() * 100) + 3 * channel));
  }
  const std::string stored = has_bare_integers ? net.tensor(3, {6, 16, 1, 1}, integers)
                                               : net.floats({6, 16, 1, 1}, filter);
  const std::string conv =
      net.op("Conv", {net.op("Reshape", {x, net.ints({1, 16, 1, 1})}), stored});
  return net.finish({net.op("Tanh", {net.op("Flatten", {conv})})});
}

TEST(Conversions, AProductMayBecomeAConvolution) {
  Compared compared(product(false), product(true));
  EXPECT_THAT(compared.findings(), IsEmpty());
  EXPECT_EQ(compared.row("dense").verdict, Verdict::kEquivalent);
  EXPECT_TRUE(compared.row("dense").weights->exact);
}

TEST(Conversions, ScalesThatAFileLacksAreFittedAndSaidToBe) {
  Compared compared(product(false), product(true, true));
  EXPECT_THAT(compared.findings(), IsEmpty());
  const api::WeightNoise noise = *compared.row("dense").weights;
  EXPECT_TRUE(noise.fitted);
  // Steps of 0.01 on numbers that are uniform from -1 to 1: 20 log10(200) = 46 dB.
  EXPECT_NEAR(noise.snr_db, 46.5, 1.5);
}

TEST(Conversions, APaletteHasThePrecisionOfItsIndexes) {
  Model palettized = product(false);
  Value& weights = *std::ranges::find_if(palettized.graphs[0].values, &Value::constant);
  Floats numbers(96);
  TensorReader(weights.tensor).read_numbers(0, numbers);
  // 256 evenly spaced numbers from -1 to 1.
  std::vector<float> palette(256);
  for (size_t index = 0; index < palette.size(); ++index) {
    palette[index] = static_cast<float>(index) / 127.5F - 1;
  }
  Bytes indexes;
  for (const double number : numbers) indexes.push_back(std::lround((number + 1) * 127.5));
  const auto* palette_bytes = reinterpret_cast<const uint8_t*>(palette.data());
  weights.tensor = palette_tensor(
      seal({.type = ElementType::kUint8, .dims = {16, 6}, .bytes = Range(std::move(indexes))}),
      seal({.type = ElementType::kFloat32,
            .dims = {256},
            .bytes = Range(Bytes(palette_bytes, palette_bytes + 1024))}));

  Compared compared(product(false), std::move(palettized));
  EXPECT_THAT(compared.findings(), IsEmpty());
  // 20 log10(255) = 48 dB.
  EXPECT_NEAR(compared.row("dense").weights->snr_db, 48, 1.5);
  EXPECT_THAT(compared.comparison.summary().text, HasSubstr("Weights uint8"));
}

TEST(Conversions, APadThatNoWindowReachesIsNoChange) {
  const auto network = [](int64_t side, int64_t last_pad) {
    OnnxNetwork net;
    const std::string attributes =
        ints_attribute("strides", {2, 2}) + ints_attribute("pads", {1, 1, last_pad, last_pad});
    return net.finish({net.op("Conv", {net.input({1, 3, side, side}), net.random({4, 3, 3, 3})},
                              attributes, "conv")});
  };
  EXPECT_THAT(Compared(network(8, 1), network(8, 0)).findings(), IsEmpty());
  EXPECT_THAT(Compared(network(-1, 1), network(8, 0)).findings(), IsEmpty());
  EXPECT_THAT(Compared(network(9, 1), network(9, 0)).findings(), ElementsAre("conv: pads"));
}

TEST(Conversions, AShiftThatIsComputedOnceForSeveralUsersIsNoChange) {
  const auto network = [](bool is_shared, float shift) {
    OnnxNetwork net;
    const std::string x =
        net.op("Tanh", {net.op("MatMul", {net.input({1, 16}), net.random({16, 6})})});
    const std::string first = net.op("Add", {x, net.scalar(shift)});
    const std::string second = is_shared ? first : net.op("Add", {x, net.scalar(shift)});
    const std::string top = net.op("Mul", {first, net.scalar(3)});
    return net.finish({net.op("Div", {top, net.op("Mul", {second, net.scalar(5)})})});
  };
  EXPECT_THAT(Compared(network(false, 1), network(true, 1)).findings(), IsEmpty());
  EXPECT_THAT(Compared(network(false, 1), network(true, 2)).findings(),
              ElementsAre(HasSubstr(": bias"), HasSubstr(": bias")));
}

TEST(Conversions, TwinBranchesAreToldApartByTheirWeights) {
  const auto network = [](bool is_reordered) {
    OnnxNetwork net;
    const std::string x = net.input({1, 16});
    std::vector<std::pair<std::string, std::string>> branches;
    // The names mislead, too.
    for (const char* name : {"a", "b", "c"}) branches.emplace_back(name, net.random({16, 16}));
    if (is_reordered) std::swap(branches[0].second, branches[2].second);
    for (const auto& [name, weights] : branches) net.op("MatMul", {x, weights}, "", name);
    return net.finish({"a", "b", "c"});
  };
  Compared compared(network(false), network(true));
  EXPECT_EQ(compared.row("a").right->name, "c");
  EXPECT_EQ(compared.row("c").right->name, "a");
}

TEST(Conversions, AHeadThatIsDroppedIsLeftOver) {
  const auto network = [](bool has_head) {
    OnnxNetwork net;
    const std::string x = net.op("Conv", {net.input({1, 4, 4, 4}), net.random({8, 4, 3, 3})});
    if (!has_head) return net.finish({x});
    const std::string scores = net.op("Sigmoid", {net.op("Flatten", {x})}, "", "scores");
    return net.finish({net.op("Exp", {scores}, "", "sizes")});
  };
  EXPECT_THAT(Compared(network(true), network(false)).findings(),
              ElementsAre("only left: scores", "only left: sizes"));
}

TEST(Conversions, ADelegatedGraphMatchesTheSameGraphOnItsOwn) {
  for (const char* format : {"executorch", "onnx"}) {
    SCOPED_TRACE(format);
    Model alone = open_sample("delegated.pte");
    alone.graphs.erase(alone.graphs.begin());
    alone.inference.reset();
    infer_shapes(alone);
    alone.format = format;
    Compared compared(std::move(alone), open_sample("delegated.pte"));
    EXPECT_TRUE(compared.comparison.summary().related);
    EXPECT_TRUE(compared.row("xnnpack_0.value_4").weights->exact);
  }
}

TEST(Conversions, UnrelatedModelsAreCalledSo) {
  Compared compared(open_sample("sample.onnx"), open_sample("convnet.tflite"));
  const api::ComparisonSummary summary = compared.comparison.summary();
  EXPECT_FALSE(summary.related);
  EXPECT_FALSE(summary.passes);
  EXPECT_THAT(summary.text, HasSubstr("unrelated"));
  EXPECT_EQ(summary.identical + summary.equivalent + summary.changed, 0U);
}

TEST(Conversions, MissingWeightsLeaveAComparisonOfStructureThatSaysSo) {
  const auto network = [](bool has_weights) {
    OnnxNetwork net;
    net.append(onnx::initializer("w", onnx::kFloat, {8, 8},
                                 has_weights ? onnx::raw_floats(net.random_numbers({8, 8}))
                                             : onnx::external("absent.bin", "0", "256")));
    return net.finish({net.op("MatMul", {net.input({1, 8}), "w"}, "", "dense")});
  };
  Compared compared(network(true), network(false));
  EXPECT_FALSE(compared.row("dense").weights);
  EXPECT_THAT(compared.comparison.summary().notes, ElementsAre(HasSubstr("only the structure")));
  EXPECT_EQ(compared.comparison.summary().text, "The two structures are identical.");
}

TEST(Conversions, LargeWeightsTakeSeveralStepsAndACancelledJobIsTakenUp) {
  const auto network = [](bool is_transposed) {
    OnnxNetwork net;
    constexpr int64_t kRows = 1100;
    constexpr int64_t kColumns = 2000;
    std::vector<float> weights(kRows * kColumns);
    for (int64_t index = 0; index < kRows * kColumns; ++index) {
      const int64_t place = is_transposed ? index % kColumns * kRows + index / kColumns : index;
      weights[place] = static_cast<float>(index * index % 1009);
    }
    weights.back() += is_transposed ? 1000 : 0;
    const std::string stored =
        net.floats(is_transposed ? Ints{kColumns, kRows} : Ints{kRows, kColumns}, weights);
    return net.finish({net.op("Gemm", {net.input({1, kColumns}), stored},
                              onnx::int_attribute("transB", is_transposed ? 0 : 1))});
  };
  const Model left = network(false);
  const Model right = network(true);
  compare::Comparison comparison(left, right);
  {
    const auto cancelled = comparison.weights_job();
    cancelled->step();
    EXPECT_FALSE(cancelled->done());
    EXPECT_GT(cancelled->progress(), 0);
  }
  EXPECT_FALSE(comparison.summary().weights_compared);
  for (const auto job = comparison.weights_job(); !job->done();) job->step();
  EXPECT_EQ(comparison.row(0).verdict, Verdict::kChanged);
  EXPECT_EQ(comparison.row(0).weights->worst_channel, 1099U);

  // Both lie across the file now, so they are read some columns at a time.
  const api::ComparisonRow same = Compared(right, right).comparison.row(0);
  EXPECT_TRUE(same.weights->exact);
}

}  // namespace
}  // namespace netloupe::testing
