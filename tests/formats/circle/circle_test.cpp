#include "formats/circle/circle.h"

#include <gmock/gmock.h>

#include "formats/reader/asset.h"
#include "formats/tflite/lite_json.h"
#include "formats/tflite/tables.h"
#include "formats/tflite/tflite.h"
#include "json/parse.h"
#include "tensor/reader.h"

namespace netloupe::testing {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Circle, TheIdentifierDecidesNotTheName) {
  EXPECT_EQ(open({{"m.circle", tflite_file("{}")}}).format, "tflite");
  EXPECT_EQ(open({{"m.tflite", circle_file("{}")}}).format, "circle");
}

TEST(Circle, GgmlReadsAcrossNibblesAndBlocks) {
  const std::string blocks = cat(bytes_of<uint16_t>({0x3c00}), std::string(16, '\xa9'),
                                 bytes_of<uint16_t>({0x4000}), std::string(16, '\x0b'));
  const Model model = open({{"m.circle", circle_file(cat("{", json_buffers({blocks}), R"(,
    subgraphs: [{tensors: [{type: GGML_Q4_0, shape: [64], buffer: 1}]}]})"))}});
  const TensorReader reader(model.graphs[0].values[0]);
  EXPECT_THAT(reader.read_text(15, 2, true), ElementsAre("1", "2"));
  EXPECT_THAT(reader.read_text(31, 2, true), ElementsAre("2", "6"));
  EXPECT_THAT(reader.read_text(47, 2, false), ElementsAre("3", "-8"));
}

TEST(Circle, ADamagedCompilerTableIsAWarning) {
  const std::string table = bytes_of<uint32_t>({UINT32_MAX, 0, UINT32_MAX});
  const Model model = open({{"m.circle", circle_file(cat("{", json_buffers({table}), R"(,
    metadata: [{name: "ONE_op_table", buffer: 1}], subgraphs: [{}]})"))}});
  EXPECT_THAT(model.warnings, Contains(HasSubstr("\"ONE_op_table\" can't be read: an entry")));
}

TEST(Circle, TableHasEveryOperatorAndAgreesWithTheSchema) {
  expect_complete_table(circle::kFormat, flat::Schema("circle.bfbs"), -9);
}

TEST(Circle, SharedOperatorsHaveTheSameEntriesAsInTensorFlowLite) {
  const Datum own = parse_json(asset("circle.json"));
  const Datum shared = parse_json(asset("tflite.json"));
  for (size_t index = 0; !shared.items()[index]["number"].is_null(); ++index) {
    if (shared.items()[index]["name"].as_text() == "BATCH_MATMUL") continue;
    EXPECT_EQ(datum_text(own.items()[index], 10'000), datum_text(shared.items()[index], 10'000));
  }
}

}  // namespace
}  // namespace netloupe::testing
