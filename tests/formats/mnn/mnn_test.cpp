#include <gmock/gmock.h>

#include <random>

#include "formats/mnn/writer.h"
#include "tensor/reader.h"

namespace netloupe::testing::mnn {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

Files one_op(const std::string& type, const std::string& table) {
  return {
      {"net.mnn", net(graph("x y", {op("Input x", {}, {0}), op(type + " op", {0}, {1}, table)}))}};
}

Model with_idst(size_t outputs, const std::string& buffer, const std::string& fields) {
  return open(one_op("Convolution",
                     cat("Convolution2D {common: {outputCount: ", outputs,
                         "}, quanParameter: {buffer: ", byte_list(buffer), ", ", fields, "}}")));
}

const Value& weight_of(const Model& model, size_t node = 0) {
  return model.graphs[0].values[model.graphs[0].nodes[node].operands()[1]];
}

Floats real_values(const Value& value) {
  const TensorReader reader(value);
  Floats numbers(reader.count());
  reader.read_real(0, numbers);
  return numbers;
}

// Rows of a quarter of the weights have the scales 1, 2, 3 and 4.
void expect_any_stretch_to_decode(const Model& model, const std::vector<int>& values,
                                  std::mt19937& random) {
  const TensorReader reader(weight_of(model));
  ASSERT_EQ(reader.count(), values.size());
  for (int trial = 0; trial < 12; ++trial) {
    const size_t first = trial == 0 ? 0 : random() % values.size();
    Floats actual(trial == 0 ? values.size() : 1 + random() % (values.size() - first));
    reader.read_real(first, actual);
    Floats expected;
    for (size_t index = first; index < first + actual.size(); ++index) {
      const size_t row = index / (values.size() / 4);
      expected.push_back(values[index] * static_cast<double>(row + 1));
    }
    ASSERT_EQ(actual, expected) << "from " << first;
  }
}

constexpr const char* kRowScales = "alpha: [1, 2, 3, 4], quantScale: 1";

TEST(MnnIdst, DenseStreamsDecodeAtEveryWidthFromAnyPlace) {
  std::mt19937 random(1);
  for (int bits = 1; bits <= 8; ++bits) {
    SCOPED_TRACE(bits);
    const int half = 1 << (bits - 1);
    std::vector<int> values(108);
    for (int& value : values) value = static_cast<int>(random() % (1U << bits)) - half;
    const std::string stream = dense_stream(4, values, -half, half - 1);
    expect_any_stretch_to_decode(with_idst(4, stream, cat("type: 1, ", kRowScales)), values,
                                 random);
  }
}

TEST(MnnIdst, SparseStreamsDecodeFromAnyPlace) {
  std::mt19937 random(2);
  std::vector<int> values(24000);
  for (int& value : values) value = random() % 3 == 0 ? static_cast<int>(random() % 21) - 10 : 0;
  const std::string stream = sparse_stream(4, values, -10, 10);
  expect_any_stretch_to_decode(with_idst(4, stream, cat("type: 2, ", kRowScales)), values, random);
}

TEST(MnnIdst, AsymmetricSparseRowsAreFilledWithRealZeros) {
  const Model model =
      with_idst(2, sparse_stream(2, {1, 0, 0, -8}, -8, 7),
                "type: 2, alpha: [-1, 0.5, -6, 2], aMin: -8, readType: 2, quantScale: 1");
  EXPECT_THAT(real_values(weight_of(model)), ElementsAre(3.5, 0, 0, -6));
}

TEST(MnnIdst, TheFormulaShownAgreesWithTheDecoder) {
  const Model model =
      with_idst(2, dense_stream(2, {-8, 7, 0, 1}, -8, 7),
                "type: 1, alpha: [-1, 0.5, 3, 2], aMin: -8, readType: 2, quantScale: 2");
  EXPECT_THAT(real_values(weight_of(model)), ElementsAre(-2, 13, 38, 42));
  EXPECT_THAT(weight_of(model).quantization->scale, ElementsAre(1, 4));
  EXPECT_THAT(weight_of(model).quantization->zero_point, ElementsAre(-6, -9.5));
  EXPECT_THAT(weight_of(model).tensor->decoder->scales(), ElementsAre(1, 4));
}

TEST(MnnIdst, DimsMayBe32BitsWide) {
  const std::string stream =
      "\2" + bytes_of<uint32_t>({1, 2}) + table_and_indexes({100, 101}, 100, 101);
  const Model model =
      with_idst(1, stream, "type: 1, shapeInt32: true, alpha: [1], has_scaleInt: true");
  EXPECT_THAT(real_values(weight_of(model)), ElementsAre(100, 101));
  EXPECT_EQ(weight_of(model).type, ElementType::kInt8);
}

TEST(MnnIdst, DamageLeavesTheGraph) {
  const std::string stream = dense_stream(1, {0, 1, 2, 2}, 0, 2);
  EXPECT_THAT(with_idst(1, stream.substr(0, 7), "type: 1").warnings,
              ElementsAre(HasSubstr("The weights of \"op\" can't be read: the table at byte")));
  EXPECT_THAT(with_idst(1, stream, "type: 9").warnings,
              ElementsAre(HasSubstr("IDST type 9 is not known")));
  EXPECT_THAT(with_idst(3, stream, "type: 1").warnings,
              ElementsAre(HasSubstr("4 weights of \"op\" don't fit")));
  EXPECT_THAT(with_idst(1, "\2\xff\xff\xff\xff", "type: 2").warnings,
              ElementsAre(HasSubstr("elements in a sparse tensor")));

  const Model model = with_idst(1, stream.substr(0, stream.size() - 1) + "\xff", "type: 1");
  EXPECT_THAT([&] { real_values(weight_of(model)); },
              ThrowsMessage<Error>(HasSubstr("an index is 3, but there are only 3 values")));
}

TEST(MnnExternal, BlocksWithHalfPrecisionScalesDecode) {
  EXPECT_THAT(real_values(weight_of(open(external()), 1)), ElementsAre(-3, 14, -2, 3));
}

TEST(MnnExternal, AMissingFileLeavesShapesAndSizes) {
  const Model model = open({external()[0]});
  EXPECT_THAT(model.missing_files, ElementsAre("external.mnn.weight"));
  const Value& weight = weight_of(model, 1);
  EXPECT_EQ(weight.shape, shape_of({2, 2, 1, 1}));
  EXPECT_EQ(weight.type, ElementType::kInt4);
  EXPECT_EQ(weight.tensor->stored_bytes(), 40);
  EXPECT_THAT(weight.tensor->unavailable, HasSubstr("is missing"));
}

TEST(MnnExternal, AShortFileKeepsWhatItHolds) {
  Files files = external();
  files[1].bytes.resize(files[1].bytes.size() - 10);
  const Model model = open(files);
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("has 78 bytes, but the model needs 88")));
  EXPECT_THAT(weight_of(model, 1).tensor->unavailable, IsEmpty());
  EXPECT_THAT(weight_of(model, 2).tensor->unavailable, HasSubstr("ends before it"));
}

TEST(MnnExternal, AnotherModelsFileIsNotUsed) {
  Files files = external();
  files[1].bytes += "more";
  EXPECT_THAT(open(files).warnings, ElementsAre(HasSubstr("It may belong to another model")));

  files[1].bytes = bytes_of(std::vector<float>(22, 0.25));
  const Model model = open(files);
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("belongs to another model, and is not used")));
  EXPECT_THAT(weight_of(model, 0).tensor->unavailable, HasSubstr("belongs to another model"));
}

TEST(MnnExternal, AnOpMayNameItsOwnFileInsideTheFolder) {
  const auto files = [](const std::string& path) -> Files {
    const std::string fields = cat(R"(tensorName: ["c"], oplists: [{type: Const, outputIndexes: [0],
        main_type: Blob, main: {dims: [1], external: [0, 4]}, externalPath: ")",
                                   path, "\"}]");
    return {{"net.mnn", net(fields)}, {path, bytes_of<float>({42})}};
  };
  EXPECT_THAT(real_values(open(files("own.bin")).graphs[0].values[0]), ElementsAre(42));
  EXPECT_THAT(open(files("../own.bin")).warnings,
              ElementsAre(HasSubstr("outside the model's folder")));
}

TEST(MnnOps, AreLabelledByWhatTheyDo) {
  const auto title = [](const std::string& type, const std::string& table) {
    return std::string(open(one_op(type, table)).graphs[0].nodes[0].title());
  };
  EXPECT_EQ(title("BinaryOp", "BinaryOp {opType: REALDIV}"), "RealDiv");
  EXPECT_EQ(title("Reduction", "ReductionParam {operation: MEAN}"), "ReduceMean");
  EXPECT_EQ(title("ReLU", "Relu {slope: 0.1}"), "LeakyReLU");
  EXPECT_EQ(title("ReLU6", "Relu6 {maxValue: 1}"), "Clip");
  EXPECT_EQ(title("ReLU6", "Relu6 {}"), "ReLU6");
  // Numbers that meant something else in old files.
  EXPECT_EQ(title("InstanceNorm", "BatchNorm {meanData: [1]}"), "BatchNorm");
  EXPECT_EQ(title("DynamicQuant", "GroupNorm {}"), "QuantizeLinear");
}

TEST(MnnOps, AnUnknownOneWarnsUntilATableNamesIt) {
  const Files files = one_op("9000", "Axis {axis: 2}");
  EXPECT_THAT(open(files).warnings,
              ElementsAre(HasSubstr("\"Op 9000\" is not in netloupe's table")));
  const Model model = open(files, {{"mine.json", R"([{"name": "Mine", "number": 9000}])"}});
  EXPECT_EQ(model.graphs[0].nodes[0].type, "Mine");
  EXPECT_EQ(model.graphs[0].nodes[0].attribute("axis").as_int(), 2);
}

TEST(MnnOps, NestedTablesGiveTheirWeights) {
  const auto ports = [](const std::string& type, const std::string& table) {
    const Model model = open(one_op(type, table));
    std::vector<std::string> names;
    for (const Port& port : model.graphs[0].nodes[0].inputs) names.push_back(port.name);
    return join(names, ",");
  };
  EXPECT_EQ(ports("LSTM", "LSTM {weightI: {dims: [1], float32s: [1]}, bias: {float32s: [2]}}"),
            "input,weightI,bias");
  EXPECT_EQ(
      ports(
          "FusedLinear",
          "FusedLinearParam {convs: [{common: {outputCount: 1}, weight: [1]}], ln: {gamma: [1]}}"),
      "input,weight 0,bias 0,gamma");
}

TEST(MnnErrors, NameThePlaceAndTheCause) {
  EXPECT_EQ(refusal({{"net.mnn", net(graph("x", {op("ReLU relu", {5}, {0})}))}}),
            "net.mnn: op 0 (\"relu\"): an input is 5, but there are only 1 tensors");
  Files files = convnet();
  files[0].bytes.resize(files[0].bytes.size() / 2);
  EXPECT_THAT(refusal(files), HasSubstr("may be cut short"));
  EXPECT_THAT(refusal({external()[1]}), HasSubstr("a weight file, which holds no graph"));
}

TEST(MnnHeavySample, EndsWith42) {
  const std::string path = ::testing::TempDir() + "netloupe_heavy.mnn";
  heavy_samples().front()->write(path, 3, 192);
  EXPECT_EQ(real_values(weight_of(open({{"a.mnn", read_file(path)}}), 2)).back(), 42);
}

}  // namespace
}  // namespace netloupe::testing::mnn
