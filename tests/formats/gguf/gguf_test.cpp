#include <gmock/gmock.h>

#include "formats/gguf/writer.h"
#include "tensor/reader.h"

namespace netloupe::testing::gguf {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Floats weights_of(const Value& value) {
  const TensorReader reader = TensorReader::dequantizing(value);
  Floats weights(reader.count());
  reader.read_real(0, weights);
  return weights;
}

Value one_block(uint32_t type, int64_t length, const std::string& bytes) {
  Writer writer;
  writer.tensor("w", {length}, type, bytes);
  return open({{"a.gguf", writer.file()}}).graphs[0].values[0];
}

TEST(Gguf, EveryVersionAndByteOrderGivesTheSameModel) {
  for (Writer writer : {Writer(1), Writer(2), Writer(3), Writer(3, true)}) {
    writer.vocabulary(9000);
    writer.key("llama.block_count", kUint32, writer.number<uint32_t>(32));
    writer.tensor("plain", {2, 1}, kF32, writer.floats({1.5, -2}));
    writer.tensor("blocks", {32}, kQ8_0, ramp_block(writer));
    const Model model = open({{"a.gguf", writer.file()}});

    EXPECT_EQ(find(model.metadata, "llama.block_count").as_int(), 32);
    const TensorReader tokens(*find(model.metadata, "tokenizer.ggml.tokens").get<TensorPtr>());
    EXPECT_THAT(tokens.read_text(8998, 2, false), ElementsAre("token8998", "token8999"));
    const std::vector<Value>& values = model.graphs[0].values;
    EXPECT_THAT(values[0].tensor->dims, ElementsAre(2, 1));
    EXPECT_THAT(weights_of(values[0]), ElementsAre(1.5, -2));
    EXPECT_EQ(weights_of(values[1])[1], -7.5);
    EXPECT_EQ(values[1].type_text(), "Q8_0");
  }
}

TEST(Gguf, LowNibblesAreTheFirstHalfOfARun) {
  const std::string half = bytes_of<uint16_t>({kOneHalf});
  const Floats q4 = weights_of(one_block(kQ4_0, 32, half + "\xf1" + std::string(15, '\x88')));
  EXPECT_THAT((Floats{q4[0], q4[1], q4[16]}), ElementsAre(-3.5, 0, 3.5));

  // The exponent 128 doubles the levels 1.5 and -6.
  const Floats fp4 = weights_of(one_block(kMxfp4, 32, "\x80\xf3" + std::string(15, 0)));
  EXPECT_THAT((Floats{fp4[0], fp4[16]}), ElementsAre(3, -12));
}

TEST(Gguf, TheLaterRunsOfQ4KTakeTheirTopBitsFromTheEarlierOnes) {
  std::string scales(12, 0);
  scales[0] = '\x42';  // Run 0 has the scale 2, and run 4 the top bits 01.
  scales[4] = '\x03';  // Run 0 has the minimum 3.
  scales[8] = '\x51';  // Run 4 has the scale 16 + 1, and the minimum 5.
  const std::string block =
      bytes_of<uint16_t>({kOneHalf, kOneHalf}) + scales + std::string(128, '\x04');
  const Floats weights = weights_of(one_block(kQ4_K, 256, block));
  EXPECT_EQ(weights[0], (0.5 * 2 * 4) - (0.5 * 3));
  EXPECT_EQ(weights[128], (0.5 * 17 * 4) - (0.5 * 5));
}

TEST(Gguf, ATypeThatIsNotDecodedHasItsNameAndSize) {
  const Value value = one_block(kIq2Xxs, 512, std::string(132, 0));
  EXPECT_EQ(value.type_text(), "IQ2_XXS");
  EXPECT_EQ(value.tensor->stored_bytes(), 132);
  EXPECT_THAT(value.tensor->unavailable, HasSubstr("does not decode IQ2_XXS"));
  EXPECT_FALSE(value.tensor->damaged);
  EXPECT_THAT(one_block(kQ8_0, 33, std::string(68, 0)).tensor->unavailable, HasSubstr("blocks"));
}

TEST(Gguf, AFileCutAfterItsHeaderListsItsTensors) {
  Writer writer;
  writer.tensor("w", {2, 32}, kQ8_0, std::string(68, 0));
  const Model model = open({{"a.gguf", writer.header()}});
  EXPECT_THAT(model.warnings, ElementsAre(HasSubstr("cut short")));
  EXPECT_EQ(model.graphs[0].values[0].tensor->stored_bytes(), 68);
  EXPECT_THAT(model.graphs[0].values[0].tensor->unavailable, HasSubstr("cut short"));
}

TEST(Gguf, AnyShardOpensTheWholeModel) {
  Writer first;
  Writer second;
  first.key("general.name", kString, first.string("whole"));
  for (Writer* writer : {&first, &second}) {
    writer->key("split.count", kUint32, writer->number<uint32_t>(3));
    writer->tensor(writer == &first ? "a" : "b", {1}, kF32, writer->floats({1}));
  }
  const Model model =
      open({{"m-00002-of-00003.gguf", second.file()}, {"m-00001-of-00003.gguf", first.file()}});
  EXPECT_EQ(model.graphs[0].values.size(), 2);
  EXPECT_EQ(find(model.properties, "name").as_text(), "whole");
  EXPECT_THAT(model.missing_files, ElementsAre("m-00003-of-00003.gguf"));
}

TEST(Gguf, HugeClaimsAreRefused) {
  Writer writer;
  writer.key("tokens", kArray, writer.array(kString, uint64_t{1} << 40, writer.string("a")));
  EXPECT_THAT(refusal({{"a.gguf", writer.file()}}), HasSubstr("tokens"));
  EXPECT_THAT(refusal({{"a.gguf", Writer(4).file()}}), HasSubstr("version is 4"));
}

}  // namespace
}  // namespace netloupe::testing::gguf
