#include <gmock/gmock.h>

#include <random>

#include "formats/flat/attributes.h"
#include "formats/flat/from_json.h"

namespace netloupe::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

constexpr const char* kSchema = R"(
  namespace test;
  enum Mode : byte { LOW = -1, OFF, ON }
  table Leaf { size: int = 7; }
  table Other { size: short; }
  union Choice { Leaf, Other }
  table Tree {
    children: [Tree];
    name: string;
    weights: [float];
    flag: bool = true;
    ratio: float = 0.1;
    wide: long;
    mode: Mode;
    modes: [Mode];
    old: int (deprecated);
    maybe: int = null;
    leaf: Leaf;
    choice: Choice;
    words: [string];
  }
  root_type Tree;)";

constexpr const char* kFullTree = R"({
  name: "oak", weights: [1.5, 2], flag: false, wide: -5000000000, mode: LOW, modes: [ON, 9],
  maybe: 0, leaf: {}, choice_type: Other, choice: {size: -3}, words: ["a", "b"]})";

constexpr flatbuffers::voffset_t kChildrenField = 4;
constexpr flatbuffers::voffset_t kWeightsField = 8;
constexpr flatbuffers::voffset_t kWideField = 14;
constexpr flatbuffers::voffset_t kDeprecatedField = 20;
constexpr flatbuffers::voffset_t kUnknownField = 80;

class Flat : public ::testing::Test {
 protected:
  Flat() {
    parse_or_throw(parser_, kSchema);
    parser_.Serialize();
    const uint8_t* start = parser_.builder_.GetBufferPointer();
    reflection_.assign(start, start + parser_.builder_.GetSize());
  }

  flat::Schema schema() const { return flat::Schema(reflection_.data()); }
  std::string tree(const std::string& json) { return from_json(parser_, json); }

  Attributes decode(const std::string& file, flat::ImageOptions options = {},
                    flat::Skip skip = nullptr) {
    const flat::Image image(Range::of_text(file), schema(), model_.budget(), options);
    return flat::attributes_of(image, &image.root<flatbuffers::Table>(), schema().root(), model_,
                               skip);
  }

  flatbuffers::Parser parser_;
  Bytes reflection_;
  ModelBuilder model_{0};
};

std::string finished(flatbuffers::FlatBufferBuilder& builder, flatbuffers::uoffset_t root) {
  builder.Finish(flatbuffers::Offset<void>(root));
  return {reinterpret_cast<const char*>(builder.GetBufferPointer()), builder.GetSize()};
}

// Each level lists the one below `fan_out` times.
std::string shared_levels(int levels, size_t fan_out) {
  flatbuffers::FlatBufferBuilder builder;
  flatbuffers::uoffset_t table = builder.EndTable(builder.StartTable());
  for (int level = 0; level < levels; ++level) {
    const auto children =
        builder.CreateVector(std::vector(fan_out, flatbuffers::Offset<void>(table)));
    const flatbuffers::uoffset_t start = builder.StartTable();
    builder.AddOffset(kChildrenField, children);
    table = builder.EndTable(start);
  }
  return finished(builder, table);
}

TEST_F(Flat, DecodesEveryKindOfField) {
  EXPECT_EQ(datum_text(decode(tree(kFullTree)), 1000),
            "{name: oak, weights: [1.5, 2], flag: false, ratio: 0.1, wide: -5000000000, mode: LOW, "
            "modes: [ON, 9], maybe: 0, leaf: {size: 7}, choice_type: Other, choice: {size: -3}, "
            "words: [a, b]}");
  EXPECT_THAT(model_.model().warnings, ElementsAre("Field \"modes\" has the unknown value 9."));
}

TEST_F(Flat, MarksDefaultsWhetherStoredOrNot) {
  parser_.builder_.ForceDefaults(true);
  std::vector<std::string> ordinary;
  for (const Attribute& field : decode(tree("{ratio: 0.1, flag: true, mode: ON}"))) {
    if (field.role != Role::kDefault) ordinary.push_back(field.name);
  }
  EXPECT_THAT(ordinary, ElementsAre("mode"));
}

TEST_F(Flat, SkipsFieldsAtAnyDepth) {
  const Datum fields = decode(tree(kFullTree), {}, [](auto table, auto field) {
    return table == "Leaf" && field == "size";
  });
  EXPECT_TRUE(fields["leaf"]["size"].is_null());
  EXPECT_EQ(fields["choice"]["size"].as_int(), -3);
}

TEST_F(Flat, RereadsATableAsAnotherType) {
  const std::string file = from_json(parser_, "{size: 65537}", "Leaf");
  const flat::Image image(Range::of_text(file), schema(), model_.budget(), {.root = "Leaf"});
  const flat::TableType& type = schema().table("Other");
  const flat::Image other = image.reread(&image.root<flatbuffers::Table>(), schema(), type);
  EXPECT_EQ(datum_text(flat::attributes_of(other, &other.root<flatbuffers::Table>(), type, model_)),
            "{size: 1}");
}

TEST_F(Flat, LeavesOutTheFieldsOfOlderAndNewerSchemas) {
  flatbuffers::FlatBufferBuilder builder;
  const flatbuffers::uoffset_t start = builder.StartTable();
  builder.AddElement<int64_t>(kWideField, 4, 0);
  builder.AddElement<int32_t>(kDeprecatedField, 5, 0);
  builder.AddElement<int32_t>(kUnknownField, 6, 0);
  const std::string file = finished(builder, builder.EndTable(start));
  const flat::Image image(Range::of_text(file), schema(), model_.budget());
  const auto& table = image.root<flatbuffers::Table>();
  EXPECT_EQ(table.GetField<int64_t>(kWideField, 0), 4);
  EXPECT_FALSE(table.CheckField(kDeprecatedField));
  EXPECT_FALSE(table.CheckField(kUnknownField));
}

// Has the size of a large file, but fails if more than its start is read.
struct StartOnly final : Source {
  explicit StartOnly(std::string bytes) : start(std::move(bytes)) {}
  uint64_t size() const override { return uint64_t{5} << 30; }
  void read(uint64_t offset, std::span<uint8_t> out) const override {
    for (uint8_t& byte : out) byte = start.at(offset++);
  }
  std::string start;
};

TEST_F(Flat, NeverReadsOrHoldsWeights) {
  constexpr uint32_t kCount = 500'000'000;
  flatbuffers::FlatBufferBuilder builder;
  const auto weights = builder.CreateVector(Floats());
  const flatbuffers::uoffset_t start = builder.StartTable();
  builder.AddOffset(kWeightsField, weights);
  std::string file = finished(builder, builder.EndTable(start));
  const size_t length_position = file.size() - weights.o;
  file.replace(length_position, sizeof kCount, bytes_of<uint32_t>({kCount}));

  const flat::Image image(Range(std::make_shared<StartOnly>(file)), schema(), model_.budget());
  const Datum fields =
      flat::attributes_of(image, &image.root<flatbuffers::Table>(), schema().root(), model_);
  const Tensor& tensor = **fields["weights"].get<TensorPtr>();
  EXPECT_EQ(tensor.bytes.file_offset(), length_position + sizeof kCount);
  EXPECT_EQ(tensor.bytes.size(), uint64_t{4} * kCount);
}

TEST_F(Flat, AnErrorGivesThePathToTheDamage) {
  std::string file = tree(R"({children: [{}, {name: "the last thing"}]})");
  file.replace(file.find("the last") - 4, 4, bytes_of<uint32_t>({1000}));
  EXPECT_THAT([&] { decode(file); },
              ThrowsMessage<Error>(AllOf(StartsWith("Tree.children[1].name: a string at byte 0x"),
                                         HasSubstr("needs 1000 bytes"),
                                         HasSubstr("The file may be cut short"))));
}

TEST_F(Flat, AToleratedFieldThatDoesNotParseIsAbsent) {
  std::string file = tree(R"({name: "broken", wide: 4, words: ["kept"]})");
  file.replace(file.find("broken") - 4, 4, bytes_of<uint32_t>({1000}));
  const Datum fields = decode(file, {.tolerated = "name"});
  EXPECT_TRUE(fields["name"].is_null());
  EXPECT_EQ(datum_text(fields["words"]), "kept");
}

TEST_F(Flat, SharingAndNestingAreBounded) {
  EXPECT_NO_THROW(decode(shared_levels(3, 3)));
  EXPECT_THAT([&] { decode(shared_levels(1000, 1)); },
              ThrowsMessage<Error>(HasSubstr("levels of nested data")));
  model_.budget().spend(31 << 20);  // Reaching the limit sooner keeps the test quick.
  EXPECT_THAT([&] { decode(shared_levels(40, 10)); },
              ThrowsMessage<Error>(HasSubstr("expands past netloupe's limit")));
}

TEST_F(Flat, FlippedBytesGiveFieldsOrAnError) {
  const std::string whole = tree(cat("{children: [", kFullTree, "]}"));
  std::mt19937 random(1);  // NOLINT(cert-msc*)
  int refused = 0;
  constexpr int kTrials = 1000;
  for (int trial = 0; trial < kTrials; ++trial) {
    std::string file = whole;
    file[random() % file.size()] = static_cast<char>(random());
    try {
      decode(file);
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
  EXPECT_LT(refused, kTrials);
}

}  // namespace
}  // namespace netloupe::testing
