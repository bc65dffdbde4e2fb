#include <gmock/gmock.h>

#include "formats/reader/shards.h"
#include "formats/safetensors/writer.h"
#include "tensor/reader.h"

namespace netloupe::testing::safetensors {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

std::vector<std::string> elements(const Model& model, std::string_view name) {
  const TensorReader reader(*std::ranges::find(model.graphs[0].values, name, &Value::name));
  return reader.read_text(0, reader.count(), false);
}

TEST(Safetensors, TensorsAreConstantsOfAGraphWithoutNodes) {
  const Stored half{"half", "BF16", "[1, 2]", bytes_of<uint16_t>({0x3f80, 0xc000})};
  const Model model = open({{"a.safetensors", file_of({floats("w", {0.5}), half})}});
  EXPECT_THAT(model.graphs[0].nodes, IsEmpty());
  EXPECT_THAT(elements(model, "w"), ElementsAre("0.5"));
  EXPECT_THAT(elements(model, "half"), ElementsAre("1", "-2"));
  EXPECT_EQ(find(model.metadata, "format").as_text(), "pt");
}

TEST(Safetensors, TheIndexOrAnyShardOpensTheWholeModel) {
  Files files = sharded();
  for (size_t turn = 0; turn < files.size(); ++turn) {
    const Model model = open(files);
    EXPECT_THAT(model.warnings, IsEmpty());
    EXPECT_THAT(elements(model, "a"), ElementsAre("1", "2"));
    EXPECT_THAT(elements(model, "b"), ElementsAre("3"));
    std::ranges::rotate(files, files.begin() + 1);
  }
}

TEST(Safetensors, AnAbsentShardLeavesNamesWithoutShapes) {
  Files files = sharded();
  files.pop_back();
  files[0].bytes = "\xef\xbb\xbf\r\n" + replaced(files[0].bytes, "\n", "\r\n");
  const Model model = open(files);
  EXPECT_THAT(model.missing_files, ElementsAre("net-00002-of-00002.safetensors"));
  const Value& absent = model.graphs[0].values[1];
  EXPECT_TRUE(absent.name == "b" && absent.constant && !absent.shape);
}

TEST(Safetensors, DataThatDoesNotFitIsNotShown) {
  const Model odd = open({{"a", file_of({{"w", "F32", "[1]", "12345678"}})}});
  EXPECT_TRUE(odd.graphs[0].values[0].tensor->damaged);

  std::string cut = file_of({floats("w", {1, 2})});
  cut.pop_back();
  EXPECT_THAT(open({{"a", cut}}).warnings, ElementsAre(HasSubstr("cut short")));
  EXPECT_THAT(refusal({{"a", file_of({{"w", "F32", "[-1]", ""}})}}), HasSubstr("shape"));
  EXPECT_THAT(refusal({{"a", file_of({{"w", "F32", "[\"n\"]", ""}})}}), HasSubstr("shape"));
}

TEST(Shards, NamesKeepTheirDigits) {
  EXPECT_THAT(shard_names("a-b-002-of-002.x"), ElementsAre("a-b-001-of-002.x", "a-b-002-of-002.x"));
  EXPECT_THAT(shard_names("one-of-two.gguf"), IsEmpty());
  EXPECT_THAT(shard_names("a-3-of-2.gguf"), IsEmpty());
  EXPECT_THAT(shard_names("-of-"), IsEmpty());
}

}  // namespace
}  // namespace netloupe::testing::safetensors
