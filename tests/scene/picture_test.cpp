// The picture as the page uses it.
#include "scene/picture.h"

#include <gmock/gmock.h>

#include "analysis/model_writer.h"
#include "io/error.h"
#include "scene_support.h"

namespace netloupe::scene {
namespace {

using api::FocusStep;
using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;
using view::GroupsMode;

constexpr Rect kEverything{-10, -10, 5000, 5000};

Target node(NodeId id) { return {TargetKind::kNode, id}; }
Target value(ValueId id) { return {TargetKind::kValue, id}; }
api::ShowRequest with_groups(GroupsMode mode) { return {.options = {.groups = mode}}; }

std::string text_of(const std::optional<Target>& target) {
  return target ? cat(seam::name_of(target->kind), target->id) : "nothing";
}

// A model on show.
struct Shown {
  explicit Shown(Model given, const api::ShowRequest& request = {})
      : model(std::move(given)), info(picture.show(request)) {}

  api::SceneItems items(double height = 5000, double pixel = 1, double top = -10) const {
    return picture.items_in({-10, top, 5000, height}, {pixel, pixel}, {0, top});
  }

  // Each box as its title, then its emphasis and its note if it has them.
  std::vector<std::string> boxes() const {
    std::vector<std::string> texts;
    for (const api::BoxItem& box : items().boxes) {
      texts.emplace_back(trim(
          cat(box.rows[0].left, " ", seam::name_of(box.emphasis), box.note ? box.note->text : "")));
    }
    return texts;
  }

  std::vector<std::string_view> paints() const {
    std::vector<std::string_view> names;
    for (const api::BoxItem& box : items().boxes) names.push_back(box.paint);
    return names;
  }

  // The value of each edge that has that emphasis.
  Ints edges(Emphasis emphasis) const {
    Ints values;
    for (const api::LineItem& line : items().lines) {
      if (line.arrow && line.emphasis == emphasis) values.push_back(*line.value);
    }
    return values;
  }

  Model model;
  overlay::Columns columns{model};
  Picture picture{model, columns};
  api::SceneInfo info;
};

TEST(Picture, LightsAllEdgesOfAValueButOnlyItsOwnForANode) {
  Shown shown(diamond());
  shown.picture.select(value(2));
  EXPECT_THAT(shown.edges(Emphasis::kSelected), ElementsAre(2, 2));
  shown.picture.select(node(1));
  EXPECT_THAT(shown.edges(Emphasis::kSelected), UnorderedElementsAre(2, 3));
}

TEST(Picture, DimsWhatIsOutsideATraceAndLightsTheUsersOfAMatchedWeight) {
  Shown shown(diamond());
  shown.picture.highlight(api::Highlight{{0, 1, 99}, {0, 2, -1}, api::HighlightMode::kTrace});
  EXPECT_THAT(shown.boxes(),
              ElementsAre("x", "Conv", "Op", "Op dimmed", "Add dimmed", "add dimmed"));
  EXPECT_THAT(shown.edges(Emphasis::kPlain), UnorderedElementsAre(0, 2));
  shown.picture.highlight(api::Highlight{{3}, {1}});
  EXPECT_THAT(shown.boxes(), ElementsAre("x", "Conv matched", "Op", "Op", "Add matched", "add"));
}

TEST(Picture, HitsATitleAWeightAnEdgeOrNothing) {
  const Shown shown(diamond());
  const api::ScenePoint top = shown.picture.locate(node(0))->anchor_point;
  const auto hit = [&](double across, double down) {
    return text_of(shown.picture.hit_test({top.x + across, top.y + down}, 4).target);
  };
  EXPECT_EQ(hit(0, 10), "node0");
  EXPECT_EQ(hit(0, 28), "value1");
  EXPECT_EQ(hit(2, -10), "value0");
  EXPECT_EQ(hit(500, 0), "nothing");
}

TEST(Picture, MovesTheFocusAlongEdgesAndAcrossBranches) {
  Shown shown(diamond());
  const auto step = [&](FocusStep where) { return shown.picture.step(where, kEverything)->text; };
  EXPECT_EQ(step(FocusStep::kOnward), "Input x, 0 edges in, 1 out");
  EXPECT_EQ(step(FocusStep::kOnward), "Conv conv, 1 edge in, 2 out");
  step(FocusStep::kOnward);
  EXPECT_EQ(step(FocusStep::kPrevious), "Op left, 1 edge in, 1 out");
  EXPECT_EQ(step(FocusStep::kNext), "Op right, 1 edge in, 1 out");
  EXPECT_EQ(step(FocusStep::kOnward), "Add add, 2 edges in, 1 out");
  EXPECT_EQ(step(FocusStep::kBack), "Op right, 1 edge in, 1 out");
  EXPECT_EQ(step(FocusStep::kLast), "Output add, 1 edge in, 0 out");
}

TEST(Picture, FoldsOnlyLargeGraphsUnasked) {
  const auto is_grouped = [](int blocks, GroupsMode mode) {
    return Shown(scoped_blocks(blocks), with_groups(mode)).info.grouped;
  };
  EXPECT_FALSE(is_grouped(166, GroupsMode::kAuto));
  EXPECT_TRUE(is_grouped(167, GroupsMode::kAuto));
  EXPECT_FALSE(is_grouped(167, GroupsMode::kNone));
  EXPECT_TRUE(is_grouped(4, GroupsMode::kAll));
}

TEST(Picture, OpensOnlyTheGroupsThatHideANode) {
  api::ShowRequest request = with_groups(GroupsMode::kAll);
  Shown shown(scoped_blocks(4), request);
  EXPECT_THAT(shown.boxes(), ElementsAre("x", "mask", "layers ×4", "/layers.3/mlp/c"));
  EXPECT_TRUE(shown.picture.locate(node(7))->hidden);

  request.reveal = node(7);
  shown.picture.show(request);
  EXPECT_FALSE(shown.picture.locate(node(7))->hidden);
  EXPECT_TRUE(shown.picture.locate(node(0))->hidden);
  EXPECT_THAT(shown.edges(Emphasis::kPlain), Contains(1).Times(4));
}

TEST(Picture, OpensAStackOnTheMemberWhoseCellIsHit) {
  api::ShowRequest request = with_groups(GroupsMode::kAll);
  Shown shown(scoped_blocks(4), request);
  const api::BoxItem stack = shown.items(5000, 1, 0).boxes[2];
  const auto cells = std::ranges::find(stack.rows, RowKind::kMembers, &api::RowItem::kind);
  const api::Hit hit =
      shown.picture.hit_test({stack.x + stack.width * 0.6, stack.y + cells->top + 5.0}, 1);
  EXPECT_EQ(hit.tip, "layers.2");

  request.toggle = hit.target->id;
  shown.picture.show(request);
  EXPECT_FALSE(shown.picture.locate(node(12))->hidden);
  EXPECT_TRUE(shown.picture.locate(node(18))->hidden);
}

TEST(Picture, OpensOnTheWholeOfASmallGraphAndTheInputsOfALargeOne) {
  const Shown small(diamond());
  EXPECT_NEAR(small.picture.opening_camera({1000, 800}).y, small.info.height / 2.0, 1);

  const api::SceneCamera camera = Shown(scoped_blocks(30)).picture.opening_camera({1000, 800});
  EXPECT_EQ(camera.scale, 1);
  EXPECT_LT(camera.y, 400);
}

TEST(Picture, KeepsAViewSmallHoweverLongTheGraphIs) {
  const Shown shown(scoped_blocks(600), with_groups(GroupsMode::kNone));
  const auto height = static_cast<double>(shown.info.height);

  const api::SceneItems near = shown.items(800, 1, height / 2);
  EXPECT_THAT(near.boxes.size(), ::testing::AllOf(::testing::Gt(5), ::testing::Lt(30)));
  for (const int32_t tenths : near.curves) EXPECT_LT(std::abs(tenths), 40'000);

  const api::SceneItems far = shown.items(height, height / 400);
  EXPECT_THAT(far.boxes, IsEmpty());
  size_t blocks = 0;
  for (const api::CoarseBatch& batch : far.blocks->batches) blocks += batch.cells.size() / 4;
  EXPECT_THAT(blocks, ::testing::AllOf(::testing::Gt(400), ::testing::Lt(1700)));
}

TEST(Picture, ShowsOnlyTitlesWhereRowsCannotBeRead) {
  const Shown shown(diamond());
  EXPECT_EQ(shown.items().boxes[1].rows.size(), 3);
  EXPECT_EQ(shown.items().labels.size(), 1);
  EXPECT_EQ(shown.items(5000, 2.5).boxes[1].rows.size(), 1);
  EXPECT_THAT(shown.items(5000, 2.5).labels, IsEmpty());
}

TEST(Picture, JumpsToTheOtherEndOfALongEdge) {
  Shown shown(scoped_blocks(30));
  const auto jump_from = [&](double y) {
    return text_of(shown.picture.jump(1, {0, y, 900, 800})->target);
  };
  EXPECT_EQ(jump_from(0), "node175");
  EXPECT_EQ(jump_from(shown.info.height - 800.0), "value1");
}

TEST(Picture, ExportsEveryBoxOnceWithoutTouchingTheView) {
  Shown shown(scoped_blocks(300));
  const std::vector<std::string> before = shown.boxes();
  const api::SceneExport begun = shown.picture.begin_export(with_groups(GroupsMode::kNone));
  size_t boxes = 0;
  for (uint32_t piece = 0; piece < begun.pieces; ++piece) {
    boxes += shown.picture.export_piece(begun.id, piece)->boxes.size();
  }
  EXPECT_FALSE(shown.picture.export_piece(begun.id, begun.pieces));
  EXPECT_GT(begun.pieces, 1);
  EXPECT_EQ(boxes, 1803);
  EXPECT_EQ(shown.boxes(), before);
}

TEST(Picture, RefusesRequestsThatMakeNoSense) {
  const Model model = diamond();
  overlay::Columns columns(model);
  Picture picture(model, columns);
  EXPECT_THROW(picture.items_in({}, {}, {}), Error);
  EXPECT_THROW(picture.show({.graph = 1}), Error);
  EXPECT_THROW(picture.show({.column = "speed"}), Error);
  picture.show({.toggle = 7, .reveal = node(99)});
  EXPECT_FALSE(picture.locate({TargetKind::kGroup, 0}));
}

// x → quantize → dequantize → convolution → relu → quantize → dequantize → softmax → y, of which
// the convolution is node 2.
Model quantized_convolution() {
  testing::ModelWriter writer;
  writer.node("quantize", R"("type": "uint8")", {"x:1,3,8,8", "=0.5"}, {"a"});
  writer.node("dequantize", R"("type": "float32")", {"a", "=0.5"}, {"b"});
  writer
      .node("convolution", R"("layout": "NCHW", "weight_layout": "OIHW")", {"b", "w~4,3,3,3"},
            {"c"})
      .name = "conv";
  writer.node("relu", "", {"c"}, {"d"}).name = "act";
  writer.node("quantize", R"("type": "uint8")", {"d", "=0.25"}, {"e"});
  writer.node("dequantize", R"("type": "float32")", {"e", "=0.25"}, {"f"});
  writer.node("softmax", "", {"f"});
  writer.output("y");
  Model model = writer.finish();
  infer_shapes(model);
  return model;
}

api::ShowRequest simplified() { return {.options = {.simplify = view::SimplifyMode::kOn}}; }

TEST(Simplified, DrawsALayerAsOneBoxAndItsQuantisationOnTheEdge) {
  const Shown shown(quantized_convolution(), simplified());
  EXPECT_THAT(shown.boxes(), ElementsAre("x", "convolution", "softmax", "y"));
  EXPECT_EQ(shown.info.folded_nodes, 5);
  const api::LabelItem label = shown.items().labels.at(0);
  EXPECT_EQ(cat(label.type, " ", label.shape), "uint8 1×4×6×6");
  EXPECT_THAT(shown.picture.hit_test({label.x + 2.0, label.y - 8.0}, 1).tip,
              ::testing::EndsWith("scale 0.25"));
  EXPECT_FALSE(shown.picture.locate(value(label.value))->hidden);
}

TEST(Simplified, OpensALayerForAFoldedNodeButNotForItsMainOne) {
  api::ShowRequest request = simplified();
  Shown shown(quantized_convolution(), request);
  EXPECT_FALSE(shown.picture.locate(node(2))->hidden);
  EXPECT_TRUE(shown.picture.locate(node(3))->hidden);
  EXPECT_THAT(shown.picture.layer_nodes(0, 3), Contains(2));
  request.reveal = node(3);
  EXPECT_FALSE(shown.picture.show(request).open_groups.indexes.empty());
  EXPECT_THAT(shown.boxes(), Contains("relu"));
}

TEST(Simplified, LetsMatchesAnnotationsAndTypesReachAFoldedNode) {
  api::ShowRequest request = simplified();
  request.annotations = api::Annotations{{{"conv", {2}}, {"act", {0.5}}}};
  Shown shown(quantized_convolution(), request);
  EXPECT_THAT(shown.boxes(), Contains("convolution 2.5"));
  shown.picture.highlight(api::Highlight{{3}});
  EXPECT_EQ(shown.items().boxes[1].emphasis, Emphasis::kMatched);
  const overlay::Column& types = shown.columns.named("dtype");
  EXPECT_EQ(types.categories[types.cell(0, 2).category].label, "uint8");
  EXPECT_EQ(types.categories[types.cell(0, 6).category].label, "float32");
}

TEST(Simplified, IsChosenUnaskedOnlyWhereItHelps) {
  const auto is_simplified = [](int pairs, const char* second, GroupsMode groups) {
    testing::ModelWriter writer;
    writer.value("v0:1,4");
    for (int pair = 0; pair < pairs; ++pair) {
      writer.node("dense", "", {cat("v", pair), cat("w", pair, "~4,4")}, {cat("u", pair)});
      writer.node(second, "", {cat("u", pair), cat("b", pair, "~4")}, {cat("v", pair + 1)});
    }
    Model model = writer.finish();
    infer_shapes(model);
    return Shown(std::move(model),
                 {.options = {.groups = groups, .simplify = view::SimplifyMode::kAuto}})
        .info.simplified;
  };
  EXPECT_TRUE(is_simplified(30, "add", GroupsMode::kAuto));
  EXPECT_FALSE(is_simplified(30, "add", GroupsMode::kNone));
  EXPECT_FALSE(is_simplified(30, "pow", GroupsMode::kAuto));
  EXPECT_FALSE(is_simplified(5, "add", GroupsMode::kAuto));
}

overlay::Column column_of(overlay::Column column, const std::vector<overlay::Cell>& cells) {
  column.key = "given";
  column.cell = [cells](GraphId /*graph*/, NodeId id) { return cells[id]; };
  return column;
}

TEST(Overlay, ColoursByCostAndTellsUnknownFromNoneWithoutMovingABox) {
  Shown shown(diamond());
  const Rect before = shown.picture.locate(node(3))->rect;
  shown.columns.set(
      column_of({.unit = overlay::Unit::kCount, .suffix = "MACs", .covers_all_nodes = true},
                {{6000}, {10}, {0}, {}}));
  EXPECT_EQ(shown.picture.show({.column = "given"}).legend->high, "6.0 K MACs");
  EXPECT_THAT(shown.paints(),
              ElementsAre("terminal", "heat5", "heat0", "neutral", "neutral", "terminal"));
  EXPECT_THAT(shown.boxes(),
              ElementsAre("x", "Conv 6.0 K MACs", "Op 10 MACs", "Op", "Add unknown", "add"));
  EXPECT_EQ(shown.picture.locate(node(3))->rect.y, before.y);
}

TEST(Overlay, MakesTheLeastAmountTheHottestWhereLessIsWorse) {
  Shown shown(diamond());
  shown.columns.set(
      column_of({.unit = overlay::Unit::kReal, .aggregate = overlay::Aggregate::kMinimum},
                {{40.0}, {3.0}, {INFINITY}, {}}));
  shown.picture.show({.column = "given"});
  EXPECT_THAT(shown.paints(),
              ElementsAre("terminal", "heat0", "heat5", "heat0", "neutral", "terminal"));
}

TEST(Overlay, GivesAFoldedGroupTheMostRemarkableCategoryInIt) {
  api::ShowRequest request = with_groups(GroupsMode::kAll);
  Shown shown(scoped_blocks(4), request);
  std::vector<overlay::Cell> cells(24, {.category = 0});
  cells[9].category = 1;
  shown.columns.set(column_of({.categories = {{"NPU", "good", false}, {"CPU", "bad"}}}, cells));
  request.column = "given";
  EXPECT_EQ(shown.picture.show(request).color_key->entries.size(), 2);
  EXPECT_THAT(shown.boxes(), Contains("layers ×4 CPU"));
  EXPECT_THAT(shown.paints(), Contains("bad"));
}

TEST(Overlay, TakesAPagesNumbersColoursAndNotes) {
  Model model = diamond();
  model.graphs[0].nodes[1].name.clear();
  const api::Annotations annotations{
      {{"conv", {12.5}}, {"left", {2}}, {"add", {.color = "teal", .note = "slow"}}},
      "Latency",
      "ms"};
  const Shown shown(std::move(model), {.annotations = annotations});
  EXPECT_THAT(shown.boxes(), ElementsAre("x", "Conv 12.5 ms", "Op 2 ms", "Op", "Add slow", "add"));
  EXPECT_EQ(shown.items().boxes[4].color, "teal");
  const api::HeatScale& scale = *shown.info.legend;
  EXPECT_EQ(cat(scale.title, ": ", scale.low, " to ", scale.high), "Latency: 2 ms to 12.5 ms");
}

}  // namespace
}  // namespace netloupe::scene
