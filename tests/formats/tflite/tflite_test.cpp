#include "formats/tflite/tflite.h"

#include <gmock/gmock.h>

#include <filesystem>

#include "formats/lite/flexbuffer.h"
#include "formats/tflite/heavy.h"
#include "formats/tflite/lite_json.h"
#include "formats/tflite/tables.h"
#include "tensor/reader.h"

namespace netloupe::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::Optional;

Files with_subgraph(const char* subgraph, const char* model_fields = "") {
  return {{"m.tflite", tflite_file(cat("{operator_codes: [{builtin_code: 3}], buffers: [{}],",
                                       model_fields, "subgraphs: [", subgraph, "]}"))}};
}

TEST(Tflite, AnOperandOutOfRangeDamagesOnlyItsNode) {
  const Model model = open(with_subgraph("{tensors: [{}], operators: [{}, {inputs: [0, 5]}]}"));
  EXPECT_EQ(model.graphs[0].nodes[1].damage, "an input is 5, but there are only 1 tensors");
  EXPECT_THAT(model.graphs[0].nodes[1].operands(), ElementsAre(0, kNone));
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("Operator 1 \"CONV_2D\"")));
}

TEST(Tflite, SaysWhichIndexIsOutOfRange) {
  EXPECT_THAT(refusal(with_subgraph("{operators: [{opcode_index: 2}]}")),
              EndsWith("operator 0: its code is 2, but there are only 1 operator codes"));
  EXPECT_THAT(refusal(with_subgraph("{tensors: [{}, {buffer: 9}]}")),
              EndsWith("tensor 1: its buffer is 9, but there are only 1 buffers"));
  EXPECT_THAT(refusal(with_subgraph("{outputs: [-2]}")), HasSubstr("an output is -2"));
  EXPECT_THAT(refusal(with_subgraph(R"({operators: [{builtin_options_type: CallOnceOptions,
                                       builtin_options: {init_subgraph_index: 4}}]})")),
              EndsWith("init_subgraph_index is 4, but there are only 1 subgraphs"));
  EXPECT_THAT(refusal(with_subgraph("{}", R"(signature_defs: [{signature_key: "run",
                                                              subgraph_index: 1}],)")),
              HasSubstr("signature \"run\": its subgraph is 1"));
  EXPECT_THAT(refusal(with_subgraph("{tensors: [{external_buffer: 3}]}")),
              EndsWith("tensor 0: no external buffer has its id, 0x3"));
}

TEST(Tflite, SaysThatAFileIsCutShort) {
  Files files = with_subgraph(R"({tensors: [{name: "a long name that is lost"}]})");
  files[0].bytes.resize(files[0].bytes.find("lost"));
  EXPECT_THAT(refusal(files), EndsWith("The file may be cut short"));
}

TEST(Tflite, ASmallFileCannotClaimVastSparseTensors) {
  const std::string file = tflite_file(R"({buffers: [{}, {data: [1]}], subgraphs: [{tensors: [
    {type: INT8, shape: [100000000], buffer: 1,
     sparsity: {traversal_order: [0], dim_metadata: [{}]}}]}]})");
  EXPECT_THAT(refusal({{"m.tflite", file}}), HasSubstr("expands past netloupe's limit"));
}

TEST(Tflite, AUsersTableDescribesACustomOperatorSpeltLikeABuiltInOne) {
  const std::string file = tflite_file(R"({operator_codes: [{builtin_code: 32, custom_code: "Sin"}],
                                           subgraphs: [{operators: [{}]}]})");
  EXPECT_EQ(open({{"m.tflite", file}}).graphs[0].nodes[0].schema, nullptr);
  const Model model =
      open({{"m.tflite", file}},
           {{.name = "mine.json", .json = R"([{"name": "Sin", "category": "Data"}])"}});
  EXPECT_EQ(model.graphs[0].nodes[0].category(), "Data");
}

TEST(Tflite, WarnsOfAModelWithoutSubgraphs) {
  EXPECT_THAT(open(with_subgraph("")).warnings, ElementsAre("The file has no subgraphs."));
}

TEST(Tflite, ExternalBuffersStayInTheModelsFolder) {
  Files files = with_subgraph("{tensors: [{external_buffer: 1}]}",
                              R"(external_buffer_groups: [{name: "../secret"}],
                                 external_buffers: [{id: 1, length: 4}],)");
  files.push_back({"../secret", "1234"});
  const Model model = open(files);
  EXPECT_THAT(model.warnings.front(), HasSubstr("outside the model's folder"));
  EXPECT_TRUE(model.graphs[0].values[0].tensor->bytes.empty());
}

// A start and an end, with gigabytes between them that must not be read.
class HollowSource final : public Source {
 public:
  HollowSource(std::string head, uint64_t tail_offset, std::string tail)
      : head_(std::move(head)), tail_offset_(tail_offset), tail_(std::move(tail)) {}

  uint64_t size() const override { return tail_offset_ + tail_.size(); }

  void read(uint64_t offset, std::span<uint8_t> out) const override {
    for (uint8_t& byte : out) {
      byte = offset < tail_offset_ ? head_.at(offset) : tail_.at(offset - tail_offset_);
      ++offset;
    }
  }

 private:
  std::string head_;
  uint64_t tail_offset_;
  std::string tail_;
};

TEST(Tflite, ReadsATensorPastFourGibibytes) {
  const std::string head = tflite_file(R"({buffers: [{}, {offset: 5000000000, size: 8}],
                                           subgraphs: [{tensors: [{shape: [2], buffer: 1}]}]})");
  const Range file(
      std::make_shared<HollowSource>(head, 5'000'000'000, bytes_of<float>({1, 42, 0, 0, 0, 0})));
  const Model model = read_model("big.tflite", file, MemoryFolder({}), {});
  EXPECT_THAT(read_floats(model.graphs[0].values[0].tensor, 2), Optional(ElementsAre(1, 42)));
}

TEST(Tflite, HeavySamplesReadAlikeInsideAndPastTheFlatbuffer) {
  const std::string path = cat(::testing::TempDir(), "netloupe-heavy.tflite");
  for (const uint64_t largest_flatbuffer : {INT32_MAX, 0}) {
    HeavyChain{"TFL3", 3, 5, 60, largest_flatbuffer}.write(path);
    const Model model = open({{"heavy.tflite", read_file(path)}});
    const Graph& graph = model.graphs[0];
    ASSERT_EQ(graph.nodes.size(), 5);
    EXPECT_THAT(read_floats(graph.values[graph.nodes.back().operands()[1]].tensor, 3),
                Optional(ElementsAre(0.5, 0.5, 42)));
  }
  std::filesystem::remove(path);
}

TEST(Tflite, TableHasEveryOperatorAndAgreesWithTheSchema) {
  expect_complete_table(tflite::kFormat, flat::Schema("tflite.bfbs"), 0);
}

Datum decoded(const flexbuffers::Builder& builder) {
  Budget budget(0);
  return lite::decode_flexbuffer(Range(builder.GetBuffer()), budget);
}

TEST(Flexbuffer, DecodesWhatTheLibraryWrites) {
  flexbuffers::Builder builder;
  builder.Vector([&] {
    const int16_t numbers[] = {-1, 300, 7};
    builder.Vector(numbers, 3);
    builder.FixedTypedVector(numbers, 2);
    builder.IndirectInt(-5'000'000'000);
    builder.IndirectFloat(0.5F);
    builder.UInt(UINT64_MAX);
    builder.Double(0.1);
    builder.Blob("abc", 3);
    builder.TypedVector([&] { builder.String("old"); });
    builder.TypedVector([&] { builder.Bool(true); });
  });
  builder.Finish();
  EXPECT_EQ(datum_text(decoded(builder)),
            "[-1, 300, 7], [-1, 300], -5000000000, 0.5, 18446744073709551615, 0.1, (3 bytes), "
            "[old], [true]");
}

TEST(Flexbuffer, RefusesAVectorThatHoldsItself) {
  constexpr uint8_t kVector = flexbuffers::FBT_VECTOR << 2;
  Budget budget(0);
  EXPECT_TRUE(
      lite::decode_flexbuffer(Range(Bytes{1, 0, kVector, 2, kVector, 1}), budget).is_null());
}

}  // namespace
}  // namespace netloupe::testing
