#include <gmock/gmock.h>

#include "io/text.h"
#include "scene/font.h"
#include "scene/value_text.h"
#include "scene_support.h"
#include "support/sample.h"

namespace netloupe::scene {
namespace {

using ::testing::ElementsAre;

TEST(Font, MeasuresAsLiberationSansDoes) {
  EXPECT_NEAR(text_width("Conv", kTitleFont), 30.0, 0.2);
  EXPECT_NEAR(text_width("1×64", kRowFont), 22.5, 0.2);
  EXPECT_GE(text_width("卷积层", kRowFont), 30);
}

TEST(Font, ShortensByCharactersAndKeepsBothEnds) {
  EXPECT_EQ(shown_text("卷积层一二三四", 7), "卷积层一二三四");
  EXPECT_EQ(shown_text("卷积层一二三四五", 7), "卷积层…三四五");
  EXPECT_EQ(shown_text("abc" + std::string(100'000, '-') + "xyz", 7), "abc…xyz");
  EXPECT_EQ(shown_text("a\x1b", 20), "a\\x1b");
}

TEST(BoxText, ShowsWhatTheOptionsAskFor) {
  const Model model = diamond();
  EXPECT_THAT(rows_of(flat_scene(model), 1), ElementsAre("Conv", "w|[8×3×3×3]", "ReLU"));
  EXPECT_THAT(rows_of(flat_scene(model, {.attributes = true, .weights = false, .names = true}), 1),
              ElementsAre("Conv", "conv", "stride|2", "ReLU"));
}

TEST(BoxText, ShowsTheNumbersOfSmallConstants) {
  GraphMaker maker;
  const auto constant = [&](const char* name, ElementType type, const Ints& dims,
                            const std::string& bytes) {
    set_tensor(maker.value(name), std::make_shared<Tensor>(Tensor{
                                      .type = type, .dims = dims, .bytes = Range::of_text(bytes)}));
  };
  constant("shape", ElementType::kInt32, {2}, testing::bytes_of<int32_t>({1, -1}));
  constant("factor", ElementType::kFloat32, {}, testing::bytes_of<float>({0.1F}));
  constant("bias", ElementType::kFloat32, {2}, testing::bytes_of<float>({1, 2}));
  constant("end", ElementType::kInt64, {1}, testing::bytes_of<int64_t>({INT64_MAX}));
  constant("six", ElementType::kInt8, {}, testing::bytes_of<int8_t>({10}));
  maker.value("six").quantization = std::make_shared<Quantization>(Floats{0.5}, Floats{-2});
  maker.node("node", {"shape", "factor", "bias", "end", "six"});
  const Model model = maker.finish();
  EXPECT_THAT(rows_of(flat_scene(model), 0),
              ElementsAre("Op", "shape|1, -1", "factor|0.1", "bias|f32[2]", "end|∞", "six|6"));
}

TEST(BoxText, CountsTheRowsThatItLeavesOut) {
  GraphMaker maker;
  maker.weight("w", {1});
  maker.node("concat", std::vector<std::string>(1012, "w"));
  const Model model = maker.finish();
  const std::vector<std::string> rows = rows_of(flat_scene(model), 0);
  EXPECT_EQ(rows.size(), 14);
  EXPECT_EQ(rows.back(), "and 1,000 more");
}

TEST(Caption, GivesTheElementTypeOnlyWhereItChanges) {
  Model model = diamond();
  for (Value& value : model.graphs[0].values) value.type = ElementType::kInt8;
  model.graphs[0].values[0].type = ElementType::kFloat32;
  const Scene scene = flat_scene(model);
  EXPECT_EQ(caption_of(scene, 2).type, "int8");
  EXPECT_EQ(caption_of(scene, 2).shape, "1×8×4×4");
  EXPECT_EQ(caption_of(scene, 3).type, "");
  EXPECT_TRUE(flat_scene(model, {.shapes = false}).labels.empty());
}

TEST(BoxText, NamesADeviceOnlyWhereItIsTheException) {
  Model model = diamond();
  for (Node& node : model.graphs[0].nodes) node.device = node.name == "left" ? "CPU" : "NPU";
  const Scene scene = flat_scene(model);
  EXPECT_EQ(box_text(scene, 1).exception.text, "");
  EXPECT_EQ(box_text(scene, 2).exception.text, "CPU");
}

TEST(BoxText, ShortensSymbolsButKeepsEveryDimension) {
  Model model = diamond();
  model.graphs[0].values[2].shape = {{-1, "source_sequence_length"},
                                     {-1, "target_sequence_length"}};
  EXPECT_EQ(caption_of(flat_scene(model), 2).shape, "source_s…e_length×target_s…e_length");
}

TEST(Scene, DrawsAnOrderAsOneColumnWithoutDataEdges) {
  GraphMaker maker;
  maker.graph().order_only = true;
  maker.input("x");
  maker.node("first", {}, "Conv");
  maker.node("second", {}, "Pool");
  maker.output("y");
  const Model model = maker.finish();
  const Scene scene = flat_scene(model);

  EXPECT_EQ(rows_of(scene, 1)[0], "Layers in execution order");
  EXPECT_THAT(rows_of(scene, 2), ElementsAre("1. Conv"));
  ASSERT_EQ(scene.links.size(), 4);
  for (const Link& link : scene.links) {
    EXPECT_EQ(link.kind, LinkKind::kOrder);
    EXPECT_EQ(link.to, link.from + 1);
    EXPECT_NEAR(scene.rects[link.from].center().x, scene.rects[link.to].center().x, 1);
  }
}

TEST(Scene, SaysThatAGraphIsEmpty) {
  const Model model = GraphMaker().finish();
  const Scene scene = flat_scene(model);
  ASSERT_EQ(scene.boxes.size(), 1);
  EXPECT_THAT(rows_of(scene, 0), ElementsAre("This graph has no nodes"));
}

TEST(Scene, LinksEachControlInputOnce) {
  GraphMaker maker;
  maker.node("first", {});
  maker.node("second", {}).control_inputs = {0, 0};
  const Model model = maker.finish();
  const Scene scene = flat_scene(model);
  ASSERT_EQ(scene.links.size(), 1);
  EXPECT_EQ(scene.links[0].kind, LinkKind::kControl);
}

}  // namespace
}  // namespace netloupe::scene
