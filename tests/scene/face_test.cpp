#include <gmock/gmock.h>

#include "io/text.h"
#include "json/parse.h"
#include "scene/font.h"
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

TEST(Face, ShowsWhatTheOptionsAskFor) {
  const Model model = diamond();
  EXPECT_THAT(rows_of(flat_scene(model), 1), ElementsAre("Conv", "w|‹8×3×3×3›", "ReLU"));
  EXPECT_THAT(rows_of(flat_scene(model, {.attributes = true, .weights = false, .names = true}), 1),
              ElementsAre("Conv", "conv", "stride|2", "ReLU"));
}

TEST(Face, ShowsTheNumbersOfSmallConstants) {
  GraphMaker maker;
  const auto constant = [&](const char* name, ElementType type, const Ints& dims,
                            const std::string& bytes) {
    set_tensor(maker.value(name), std::make_shared<Tensor>(Tensor{
                                      .type = type, .dims = dims, .bytes = Range::of_text(bytes)}));
  };
  constant("shape", ElementType::kInt32, {2}, testing::bytes_of<int32_t>({1, -1}));
  constant("factor", ElementType::kFloat32, {}, testing::bytes_of<float>({0.1F}));
  constant("bias", ElementType::kFloat32, {2}, testing::bytes_of<float>({1, 2}));
  maker.node("node", {"shape", "factor", "bias"});
  const Model model = maker.finish();
  EXPECT_THAT(rows_of(flat_scene(model), 0),
              ElementsAre("Op", "shape|1, -1", "factor|0.1", "bias|‹2›"));
}

TEST(Face, CountsTheRowsThatItLeavesOut) {
  GraphMaker maker;
  maker.weight("w", {1});
  maker.node("concat", std::vector<std::string>(1012, "w"));
  const Model model = maker.finish();
  const std::vector<std::string> rows = rows_of(flat_scene(model), 0);
  EXPECT_EQ(rows.size(), 14);
  EXPECT_EQ(rows.back(), "and 1,000 more");
}

TEST(Face, MarksAnInferredShapeInText) {
  Model model = diamond();
  EXPECT_EQ(caption_of(flat_scene(model), 2).shape, "1×8×4×4");
  model.graphs[0].values[2].inferred = true;
  EXPECT_EQ(caption_of(flat_scene(model), 2).shape, "~1×8×4×4");
  EXPECT_TRUE(flat_scene(model, {.shapes = false}).labels.empty());
}

TEST(Face, ShortensSymbolsButKeepsEveryDimension) {
  Model model = diamond();
  model.graphs[0].values[2].shape = {{-1, "source_sequence_length"},
                                     {-1, "target_sequence_length"}};
  EXPECT_EQ(caption_of(flat_scene(model), 2).shape, "source_s…e_length×target_s…e_length");
}

TEST(Face, RoundsCounts) {
  EXPECT_EQ(rounded_count_text(999), "999");
  EXPECT_EQ(rounded_count_text(1250), "1.3 K");
  EXPECT_EQ(rounded_count_text(999'700), "1.0 M");
  EXPECT_EQ(rounded_count_text(138'357'544), "138 M");
}

TEST(Outline, DrawsAnOrderAsOneColumnWithoutDataEdges) {
  GraphMaker maker;
  maker.graph().order_only = true;
  maker.input("x");
  maker.node("first", {}, "Conv").device = "NN";
  maker.node("second", {}, "Pool");
  maker.output("y");
  const Model model = maker.finish();
  const Scene scene = flat_scene(model);

  EXPECT_EQ(rows_of(scene, 1)[0], "Layers in execution order");
  EXPECT_THAT(rows_of(scene, 2), ElementsAre("1. Conv|NN"));
  ASSERT_EQ(scene.links.size(), 4);
  for (const Link& link : scene.links) {
    EXPECT_EQ(link.kind, LinkKind::kOrder);
    EXPECT_EQ(link.to, link.from + 1);
    EXPECT_NEAR(scene.boxes[link.from].rect.center().x, scene.boxes[link.to].rect.center().x, 1);
  }
}

TEST(Outline, SaysThatAGraphIsEmpty) {
  const Model model = GraphMaker().finish();
  const Scene scene = flat_scene(model);
  ASSERT_EQ(scene.boxes.size(), 1);
  EXPECT_THAT(rows_of(scene, 0), ElementsAre("This graph has no nodes"));
}

TEST(Outline, LinksEachControlInputOnce) {
  GraphMaker maker;
  maker.node("first", {});
  maker.node("second", {}).control_inputs = {0, 0};
  const Model model = maker.finish();
  const Scene scene = flat_scene(model);
  ASSERT_EQ(scene.links.size(), 1);
  EXPECT_EQ(scene.links[0].kind, LinkKind::kControl);
}

TEST(Overlay, ColoursByCostAndTellsUnknownFromNone) {
  const Model model = diamond();
  const Scene scene =
      flat_scene(model, {}, "macs", {{.macs = 6000}, {.macs = 10}, {.macs = 0}, {}});
  EXPECT_EQ(paint_name(scene.boxes[1].paint), "heat5");
  EXPECT_EQ(paint_name(scene.boxes[2].paint), "heat0");
  EXPECT_EQ(paint_name(scene.boxes[3].paint), "neutral");
  EXPECT_THAT(scene.notes, ElementsAre("", "6.0 K MACs", "10 MACs", "", "unknown", ""));
  EXPECT_EQ(scene.legend.high, "6.0 K MACs");
}

TEST(Overlay, TakesAPagesNumbersColoursAndNotes) {
  Model model = diamond();
  model.graphs[0].nodes[1].name.clear();
  const Scene scene =
      flat_scene(model, {}, parse_json(R"({"title": "Latency", "unit": "ms", "nodes":
      {"conv": {"value": 12.5}, "left": {"value": 2}, "add": {"color": "teal", "note": "slow"}}})"));
  EXPECT_THAT(scene.notes, ElementsAre("", "12.5 ms", "2 ms", "", "slow", ""));
  EXPECT_EQ(paint_name(scene.boxes[4].paint), "own");
  EXPECT_THAT(scene.own_colors, ElementsAre("teal"));
  EXPECT_EQ(cat(scene.legend.title, ": ", scene.legend.low, " to ", scene.legend.high),
            "Latency: 2 ms to 12.5 ms");
}

}  // namespace
}  // namespace netloupe::scene
