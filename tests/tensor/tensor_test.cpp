#include <cmath>
#include <cstring>
#include <random>

#include "support/draft.h"
#include "tensor/npy.h"
#include "tensor/statistics.h"
#include "tensor/tally.h"

namespace netloupe::testing {
namespace {

using enum ElementType;
using ::testing::ElementsAre;

template <class Stored>
std::string decoded(ElementType type, int64_t count, const std::vector<Stored>& stored) {
  return join(TensorReader(tensor_of(type, {count}, stored)).read_text(0, count, false), " ");
}

TEST(Elements, NarrowIntegersStartAtTheLowBits) {
  EXPECT_EQ(decoded<uint8_t>(kInt4, 3, {0x8F, 0x07}), "-1 -8 7");
  EXPECT_EQ(decoded<uint8_t>(kUint4, 2, {0x8F}), "15 8");
  EXPECT_EQ(decoded<uint8_t>(kInt2, 4, {0b11'10'01'00}), "0 1 -2 -1");
  const TensorReader reader(tensor_of<uint8_t>(kUint2, {8}, {0b11'10'01'00, 0b01}));
  EXPECT_THAT(reader.read_text(3, 2, false), ElementsAre("3", "1"));
}

TEST(Elements, SmallFloatsHaveTheirExtremes) {
  EXPECT_EQ(decoded<uint16_t>(kFloat16, 4, {0x7BFF, 0x0001, 0xFC00, 0x7E00}),
            "65504 5.9604645e-08 -Infinity NaN");
  EXPECT_EQ(decoded<uint16_t>(kBfloat16, 1, {0xC020}), "-2.5");
  EXPECT_EQ(decoded<uint8_t>(kFloat8E4M3FN, 3, {0x7E, 0x01, 0xFF}), "448 0.001953125 NaN");
  EXPECT_EQ(decoded<uint8_t>(kFloat8E4M3FNUZ, 2, {0x7F, 0x80}), "240 NaN");
  EXPECT_EQ(decoded<uint8_t>(kFloat8E5M2, 2, {0x7B, 0x7C}), "57344 Infinity");
  EXPECT_EQ(decoded<uint8_t>(kFloat8E5M2FNUZ, 2, {0x7F, 0x80}), "57344 NaN");
  EXPECT_EQ(decoded<uint8_t>(kFloat8E8M0, 2, {129, 0xFF}), "4 NaN");
  EXPECT_EQ(decoded<uint8_t>(kFloat4E2M1, 2, {0xF1}), "0.5 -6");
}

TEST(Elements, WideOnesAreExact) {
  EXPECT_EQ(decoded<int64_t>(kInt64, 1, {INT64_MAX}), "9223372036854775807");
  EXPECT_EQ(decoded<uint64_t>(kUint64, 1, {UINT64_MAX}), "18446744073709551615");
  EXPECT_EQ(decoded<float>(kComplex64, 2, {1, -2, 0.5, 3}), "1-2i 0.5+3i");
}

TEST(Elements, OddWidthsCrossBytes) {
  EXPECT_EQ(decoded<uint8_t>(kUint1, 3, {0b101}), "1 0 1");
  EXPECT_EQ(decoded<uint8_t>(kUint3, 4, {0b11'010'001, 0b111'0}), "1 2 3 7");
  EXPECT_EQ(decoded<uint8_t>(kUint6, 2, {0b01'111111, 0b1000}), "63 33");
  EXPECT_EQ(decoded<uint8_t>(kFloat6E2M3, 2, {0b01'011111, 0b1000}), "7.5 -0.125");
  EXPECT_EQ(decoded<uint8_t>(kFloat6E3M2, 2, {0b01'011111, 0b1000}), "28 -0.0625");
  EXPECT_EQ(decoded<uint16_t>(kComplex32, 1, {0x3C00, 0xC000}), "1-2i");
  const TensorReader reader(tensor_of<uint8_t>(kUint3, {11}, {0, 0, 0, 0b01'110'000, 0b1}));
  EXPECT_THAT(reader.read_text(9, 2, false), ElementsAre("6", "5"));
}

Value with_blocks(TensorPtr tensor, BlockScales blocks) {
  Value value;
  value.tensor = std::move(tensor);
  value.quantization = std::make_shared<Quantization>(Quantization{.blocks = std::move(blocks)});
  return value;
}

std::string real_numbers(const TensorReader& reader) {
  return join(reader.read_text(0, reader.count(), true), " ");
}

TEST(Dequantizing, BlocksMayBeCutShortAndSpanRows) {
  const Value value = with_blocks(tensor_of(kInt8, {3, 3}, std::vector<int8_t>(9, 2)),
                                  {.block = {2, 2},
                                   .scale = tensor_of<float>(kFloat32, {2, 2}, {1, 2, 3, 4}),
                                   .zero_point = tensor_of<int8_t>(kInt8, {}, {1}),
                                   .offset = tensor_of<float>(kFloat32, {4}, {0, 0, 0, 0.5}),
                                   .factor = 10});
  const TensorReader reader = TensorReader::dequantizing(value);
  EXPECT_EQ(real_numbers(reader), "10 10 20 10 10 20 30 30 40.5");
  EXPECT_EQ(real_numbers(reader.slice({2})), "30 30 40.5");
  EXPECT_THROW(reader.slice({3}), Error);
}

TEST(Dequantizing, ManyBlocksAreReadInPages) {
  std::vector<float> scales(3000);
  for (size_t index = 0; index < scales.size(); ++index) scales[index] = static_cast<float>(index);
  const TensorReader reader = TensorReader::dequantizing(
      with_blocks(tensor_of(kInt8, {4, 1500}, std::vector<int8_t>(6000, 1)),
                  {.block = {2, 1}, .scale = tensor_of(kFloat32, {2, 1500}, scales)}));
  Floats numbers(6000);
  reader.read_real(0, numbers);
  for (size_t index = 0; index < numbers.size(); ++index) {
    ASSERT_EQ(numbers[index], index / 3000 * 1500 + index % 1500);
  }
}

TEST(Dequantizing, PackedNumbersTakeTheirOwnShape) {
  const Value value = with_blocks(tensor_of<uint8_t>(kUint8, {1}, {0x21}),
                                  {.block = {2},
                                   .scale = tensor_of<float>(kFloat32, {1}, {3}),
                                   .unpacked = tensor_of<uint8_t>(kUint4, {2}, {0x21})});
  EXPECT_FALSE(TensorReader(value).can_dequantize());
  EXPECT_EQ(real_numbers(TensorReader::dequantizing(value)), "3 6");
}

TEST(Dequantizing, RefusesScalesThatAreMissing) {
  const Value value = with_blocks(
      tensor_of<int8_t>(kInt8, {2}, {1, 2}),
      {.block = {1}, .scale = seal({.type = kFloat32, .dims = {2}, .unavailable = "gone"})});
  EXPECT_FALSE(can_dequantize(value));
  EXPECT_EQ(failure_of([&] { TensorReader::dequantizing(value); }),
            "it can't be dequantised: its scales can't be read: gone");
}

TEST(Dequantizing, FollowsTheAxis) {
  const TensorPtr tensor = tensor_of<int8_t>(kInt8, {2, 2, 2}, {1, 2, 3, 4, 5, 6, 7, 8});
  const auto scales = std::make_shared<Quantization>(Quantization{{1, 10}, {0, 1}, 1});
  EXPECT_EQ(join(TensorReader(tensor, scales).read_text(1, 7, true), " "), "2 20 30 5 6 60 70");
  scales->axis = 3;
  EXPECT_FALSE(TensorReader(tensor, scales).can_dequantize());
  EXPECT_THAT([&] { TensorReader(tensor).read_text(7, 2, false); }, FailsWith("has 8"));
}

Statistics statistics_of(const TensorPtr& tensor) {
  StatisticsScan scan(TensorReader(tensor), false);
  while (!scan.done()) scan.step();
  return scan.result();
}

TEST(Statistics, LeaveOutWhatIsNotFinite) {
  const Statistics result =
      statistics_of(tensor_of<float>(kFloat32, {6}, {0, 2, NAN, 4, -INFINITY, 6}));
  EXPECT_THAT((Floats{result.minimum, result.maximum, result.mean, result.deviation}),
              ElementsAre(0, 6, 3, std::sqrt(5)));
  EXPECT_THAT((std::vector{result.zeros, result.nans, result.infinities}), ElementsAre(1, 1, 1));
  EXPECT_EQ(statistics_of(tensor_of<float>(kFloat32, {1}, {NAN})).finite(), 0);
}

TEST(Statistics, GiveEachOfAFewIntegersABin) {
  EXPECT_THAT(statistics_of(tensor_of<int8_t>(kInt8, {5}, {-1, 2, 2, 0, 2})).histogram,
              ElementsAre(1, 1, 0, 3));
}

TEST(Tally, AgreesWithAPlainLoop) {
  std::mt19937 random(1);
  Bytes bytes(20004);
  for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random() % 8 == 0 ? 0x81 : 0);
  for (const uint32_t width : {1, 2, 4}) {
    const TallyRule rule{.mask = 0x7F7F7F7F, .targets = {0, 1, 2, 1}, .threshold = 0};
    Tally expected;
    for (size_t offset = 0; offset < bytes.size(); offset += width) {
      uint32_t element = 0;
      std::memcpy(&element, &bytes[offset], width);
      element &= rule.mask;
      for (size_t index = 0; index < 4; ++index) {
        expected.equal[index] += element == rule.targets[index] ? 1 : 0;
      }
      expected.above += element > 0 ? 1 : 0;
    }
    Tally counts;
    tally(bytes, width, rule, counts);
    EXPECT_EQ(counts.equal, expected.equal);
    EXPECT_EQ(counts.above, expected.above);
  }
}

TEST(Npy, WidensWhatNumPyLacks) {
  std::string file;
  for (NpyJob job(TensorReader(tensor_of<uint8_t>(kInt4, {1, 2}, {0x7F})), false); !job.done();) {
    file += job.step();
  }
  EXPECT_THAT(file,
              ::testing::HasSubstr("'descr': '<i1', 'fortran_order': False, 'shape': (1, 2, )"));
  EXPECT_EQ(file.size() % 64, 2);
  EXPECT_TRUE(file.ends_with("\n\xFF\x07"));
}

}  // namespace
}  // namespace netloupe::testing
