// The stage as the page uses it.
#include "scene/stage.h"

#include <gmock/gmock.h>

#include "io/error.h"
#include "json/parse.h"
#include "scene_support.h"

namespace netloupe::scene {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::Not;
using ::testing::UnorderedElementsAre;

Datum view_of(Stage& stage, double height = 5000, double pixel = 1, double top = -10) {
  return parse_json(
      stage.view(cat(R"({"area": {"x": -10, "width": 5000, "y": )", top, R"(, "height": )", height,
                     R"(}, "origin": {"y": )", top, R"(}, "pixel": {"width": )", pixel,
                     R"(, "height": )", pixel, "}}")));
}

// Each box in view as its title, then its emphasis if it has one.
std::vector<std::string> boxes_in_view(Stage& stage) {
  std::vector<std::string> boxes;
  const Datum view = view_of(stage);
  for (const Datum& box : view["boxes"].items()) {
    const std::string_view title = box["rows"].items()[0]["left"].as_text();
    boxes.emplace_back(trim(cat(title, " ", box["emphasis"].as_text())));
  }
  return boxes;
}

// The value of each edge that has that emphasis.
Ints edges_in_view(Stage& stage, std::string_view emphasis) {
  Ints values;
  const Datum view = view_of(stage);
  for (const Datum& line : view["lines"].items()) {
    if (line["arrow"].as_int() == 1 && line["emphasis"].as_text() == emphasis) {
      values.push_back(line["value"].as_int().value_or(-1));
    }
  }
  return values;
}

double field(const Datum& record, const char* name) { return record[name].as_float().value_or(-1); }

TEST(Stage, LightsAllEdgesOfAValueButOnlyItsOwnForANode) {
  const Model model = diamond();
  Stage stage(model);
  stage.show("{}");
  stage.mark(R"({"selection": {"kind": "value", "id": 2}})");
  EXPECT_THAT(edges_in_view(stage, "selected"), ElementsAre(2, 2));
  stage.mark(R"({"selection": {"kind": "node", "id": 1}})");
  EXPECT_THAT(edges_in_view(stage, "selected"), UnorderedElementsAre(2, 3));
}

TEST(Stage, DimsWhatIsOutsideATraceAndLightsTheUsersOfAMatchedWeight) {
  const Model model = diamond();
  Stage stage(model);
  stage.show("{}");
  stage.mark(R"({"highlight": {"mode": "trace", "nodes": [0, 1, 99], "values": [0, 2, -1]}})");
  EXPECT_THAT(boxes_in_view(stage),
              ElementsAre("x", "Conv", "Op", "Op dimmed", "Add dimmed", "add dimmed"));
  EXPECT_THAT(edges_in_view(stage, ""), UnorderedElementsAre(0, 2));
  stage.mark(R"({"highlight": {"mode": "matches", "nodes": [3], "values": [1]}})");
  EXPECT_THAT(boxes_in_view(stage),
              ElementsAre("x", "Conv matched", "Op", "Op", "Add matched", "add"));
}

TEST(Stage, PicksATitleAWeightAnEdgeOrNothing) {
  const Model model = diamond();
  Stage stage(model);
  stage.show("{}");
  const Datum place = parse_json(stage.locate(R"({"kind": "node", "id": 0})"));
  const auto picked = [&](double across, double down) {
    const Datum hit = parse_json(
        stage.pick(cat(R"({"reach": 4, "x": )", field(place["anchorPoint"], "x") + across,
                       R"(, "y": )", field(place["anchorPoint"], "y") + down, "}")));
    return cat(hit["target"]["kind"].as_text(), hit["target"]["id"].as_int().value_or(-1));
  };
  EXPECT_EQ(picked(0, 10), "node0");
  EXPECT_EQ(picked(0, 34), "value1");
  EXPECT_EQ(picked(2, -14), "value0");
  EXPECT_EQ(picked(500, 0), "-1");
}

TEST(Stage, WalksAlongEdgesAndAcrossBranches) {
  const Model model = diamond();
  Stage stage(model);
  stage.show("{}");
  const auto step = [&](const char* name) {
    const Datum place = parse_json(
        stage.step(cat(R"({"view": {"width": 5000, "height": 5000}, "step": ")", name, R"("})")));
    return std::string(place["text"].as_text());
  };
  EXPECT_EQ(step("onward"), "Input x, 0 edges in, 1 out");
  EXPECT_EQ(step("onward"), "Conv conv, 1 edge in, 2 out");
  step("onward");
  EXPECT_EQ(step("previous"), "Op left, 1 edge in, 1 out");
  EXPECT_EQ(step("next"), "Op right, 1 edge in, 1 out");
  EXPECT_EQ(step("onward"), "Add add, 2 edges in, 1 out");
  EXPECT_EQ(step("back"), "Op right, 1 edge in, 1 out");
  EXPECT_EQ(step("last"), "Output add, 1 edge in, 0 out");
}

TEST(Stage, FoldsOnlyLargeGraphsUnasked) {
  const auto is_grouped = [](int blocks, const char* mode) {
    const Model model = scoped_blocks(blocks);
    const std::string request = cat(R"({"options": {"groups": ")", mode, R"("}})");
    return parse_json(Stage(model).show(request))["grouped"].as_int() == 1;
  };
  EXPECT_FALSE(is_grouped(166, "auto"));
  EXPECT_TRUE(is_grouped(167, "auto"));
  EXPECT_FALSE(is_grouped(167, "none"));
  EXPECT_TRUE(is_grouped(4, "all"));
}

TEST(Stage, OpensOnlyTheGroupsThatHideANode) {
  const Model model = scoped_blocks(4);
  Stage stage(model);
  const char* node = R"({"kind": "node", "id": 7})";
  stage.show(R"({"options": {"groups": "all"}})");
  EXPECT_THAT(boxes_in_view(stage), Not(Contains("Op")));
  EXPECT_THAT(edges_in_view(stage, ""), Contains(1).Times(4));
  EXPECT_EQ(parse_json(stage.locate(node))["hidden"].as_int(), 1);

  stage.show(cat(R"({"options": {"groups": "all"}, "reveal": )", node, "}"));
  EXPECT_EQ(parse_json(stage.locate(node))["hidden"].as_int(), 0);
  EXPECT_EQ(parse_json(stage.locate(R"({"kind": "node", "id": 0})"))["hidden"].as_int(), 1);
  EXPECT_THAT(edges_in_view(stage, ""), Contains(1).Times(4));
}

TEST(Stage, OpensOnTheWholeOfASmallGraphAndTheInputsOfALargeOne) {
  const char* screen = R"({"width": 1000, "height": 800})";
  const Model small = diamond();
  Stage whole(small);
  const double height = field(parse_json(whole.show("{}")), "height");
  EXPECT_NEAR(field(parse_json(whole.opening(screen)), "y"), height / 2, 1);

  const Model large = scoped_blocks(30);
  Stage start(large);
  start.show("{}");
  const Datum camera = parse_json(start.opening(screen));
  EXPECT_EQ(field(camera, "scale"), 1);
  EXPECT_LT(field(camera, "y"), 400);
}

TEST(Stage, KeepsAViewSmallHoweverLongTheGraphIs) {
  const Model model = scoped_blocks(600);
  Stage stage(model);
  const double height =
      field(parse_json(stage.show(R"({"options": {"groups": "none"}})")), "height");

  const Datum near = view_of(stage, 800, 1, height / 2);
  EXPECT_THAT(near["boxes"].items().size(), ::testing::AllOf(::testing::Gt(5), ::testing::Lt(30)));
  for (const Datum& line : near["lines"].items()) {
    for (const int64_t tenths : line["tenths"].as_ints()) EXPECT_LT(std::abs(tenths), 40'000);
  }

  const Datum far = view_of(stage, height, height / 400);
  EXPECT_TRUE(far["boxes"].items().empty());
  size_t blocks = 0;
  for (const Datum& batch : far["blocks"]["batches"].items()) {
    blocks += batch["cells"].as_ints().size() / 4;
  }
  EXPECT_THAT(blocks, ::testing::AllOf(::testing::Gt(400), ::testing::Lt(1700)));
}

TEST(Stage, ShowsOnlyTitlesWhereRowsCannotBeRead) {
  const Model model = diamond();
  Stage stage(model);
  stage.show("{}");
  const Datum near = view_of(stage);
  EXPECT_EQ(near["boxes"].items()[1]["rows"].items().size(), 3);
  EXPECT_EQ(near["labels"].items().size(), 1);
  const Datum further = view_of(stage, 5000, 2.5);
  EXPECT_EQ(further["boxes"].items()[1]["rows"].items().size(), 1);
  EXPECT_TRUE(further["labels"].items().empty());
}

TEST(Stage, JumpsToTheOtherEndOfALongEdge) {
  const Model model = scoped_blocks(30);
  Stage stage(model);
  const double height = field(parse_json(stage.show("{}")), "height");
  const auto jump_from = [&](double y) {
    const Datum place = parse_json(
        stage.jump(cat(R"({"value": 1, "view": {"width": 900, "height": 800, "y": )", y, "}}")));
    return cat(place["target"]["kind"].as_text(), place["target"]["id"].as_int().value_or(-1));
  };
  EXPECT_EQ(jump_from(0), "node175");
  EXPECT_EQ(jump_from(height - 800), "value1");
}

TEST(Stage, ExportsEveryBoxOnceWithoutTouchingTheView) {
  const Model model = scoped_blocks(300);
  Stage stage(model);
  stage.show("{}");
  const std::vector<std::string> before = boxes_in_view(stage);
  const Datum info = parse_json(stage.begin_export(R"({"options": {"groups": "none"}})"));
  size_t boxes = 0;
  for (int piece = 0; piece <= field(info, "pieces"); ++piece) {
    const Datum items =
        parse_json(stage.export_piece(cat(R"({"export": 0, "piece": )", piece, "}")));
    boxes += items["boxes"].items().size();
  }
  EXPECT_GT(field(info, "pieces"), 1);
  EXPECT_EQ(boxes, 1803);
  EXPECT_EQ(boxes_in_view(stage), before);
}

TEST(Stage, RefusesRequestsThatMakeNoSense) {
  const Model model = diamond();
  Stage stage(model);
  EXPECT_THROW(stage.view("{}"), Error);
  EXPECT_THROW(stage.show(R"({"graph": 1})"), Error);
  EXPECT_THROW(stage.show(R"({"overlay": "speed"})"), Error);
  stage.show(R"({"toggle": 7, "reveal": {"kind": "node", "id": 99}})");
  EXPECT_EQ(stage.locate(R"({"kind": "group", "id": 0})"), "null");
}

}  // namespace
}  // namespace netloupe::scene
