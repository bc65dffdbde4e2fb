#include "view/graph_view.h"

#include <gmock/gmock.h>

#include <random>

#include "analysis/infer.h"
#include "analysis/model_writer.h"
#include "io/text.h"

namespace netloupe::view {
namespace {

constexpr FoldOptions kFoldEverything{GroupsMode::kAll, SimplifyMode::kOn};

Model finished(testing::ModelWriter& writer) {
  Model model = writer.finish();
  infer_shapes(model);
  return model;
}

// Layers, plumbing and shape arithmetic, wired at random within tangled scopes.
Model random_model(std::mt19937& random) {
  static constexpr std::array kUnary{"relu",     "sigmoid",    "identity",
                                     "quantize", "dequantize", "shape"};
  static constexpr std::array kBinary{"add", "mul", "matmul", "reshape"};
  testing::ModelWriter writer;
  writer.value("0:4,4");
  for (size_t index = 0; index < 150; ++index) {
    const auto earlier = [&] {
      return cat(index - random() % std::min<size_t>(index + 1, 1 + random() % 6));
    };
    const std::string second = random() % 2 == 0 ? earlier() : cat("w", index, "~4,4");
    Node& node = random() % 2 == 0 ? writer.node(kUnary[random() % kUnary.size()], "", {earlier()},
                                                 {cat(index + 1)})
                                   : writer.node(kBinary[random() % kBinary.size()], "",
                                                 {earlier(), second}, {cat(index + 1)});
    node.name = cat("s", (index + random() % 10) / 30, "/", index);
  }
  writer.output("150");
  return finished(writer);
}

bool has_cycle(const GraphView& view) {
  std::vector<uint32_t> waiting(view.boxes.size());
  for (const Link& link : view.links) ++waiting[link.to];
  std::vector<BoxId> sorted;
  for (BoxId box = 0; box < waiting.size(); ++box) {
    if (waiting[box] == 0) sorted.push_back(box);
  }
  for (size_t next = 0; next < sorted.size(); ++next) {
    for (const Link& link : view.links) {
      if (link.from == sorted[next] && --waiting[link.to] == 0) sorted.push_back(link.to);
    }
  }
  return sorted.size() < waiting.size();
}

void expect_each_node_in_one_box(const GraphView& view) {
  std::vector<uint32_t> held(view.boxes.size());
  for (const BoxId box : view.box_of_node) ++held[box];
  for (BoxId id = 0; id < held.size(); ++id) {
    const Box& box = view.boxes[id];
    const bool holds_nodes = box.kind == BoxKind::kNode || box.kind == BoxKind::kGroup;
    const uint32_t claimed = box.folded == kNone ? 1 : view.group(box.folded).node_count;
    EXPECT_EQ(held[id], holds_nodes ? claimed : 0);
  }
}

TEST(GraphView, HoldsEachNodeOnceAndHasNoCycleWhateverIsOpen) {
  for (uint32_t seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const Model model = random_model(random);
    Folding folding = initial_folding(model, 0, kFoldEverything);
    ASSERT_LT(folding.hierarchy->simplified->boxes.size(), model.graphs[0].nodes.size());
    for (int opened = 0; opened < 8; ++opened) {
      const GraphView view = build_view(model, 0, folding);
      expect_each_node_in_one_box(view);
      EXPECT_FALSE(has_cycle(view));
      folding.open(static_cast<GroupId>(random() % folding.folds.size()));
    }
  }
}

// Without names. Each layer reads a cache of its own, and gives one.
Model language_model(int layers) {
  testing::ModelWriter writer;
  writer.node("gather", "", {"table~100,8", "ids:*"}, {"h0"});
  for (int layer = 0; layer < layers; ++layer) {
    const auto own = [&](const char* name) { return cat(name, layer); };
    const auto project = [&](const char* from, const char* to) {
      writer.node("matmul", "", {own(from), cat("w", own(to), "~8,8")}, {own(to)});
    };
    project("h", "q");
    writer.node("add", "", {own("q"), own("past") + ":4,8"}, {own("present")});
    writer.node("attention", "", {own("q"), own("present"), own("present")}, {own("a")});
    project("a", "o");
    project("o", "up");
    writer.node("gelu", "", {own("up")}, {own("g")});
    project("g", "down");
    writer.node("add", "", {own("down"), own("h")}, {cat("h", layer + 1)});
    writer.output(own("present"));
  }
  writer.node("dense", "", {cat("h", layers), "head~100,8"});
  writer.output("y");
  return finished(writer);
}

TEST(GraphView, ShowsALanguageModelAsEmbeddingStackAndHead) {
  const Model model = language_model(12);
  const GraphView view = build_view(model, 0, initial_folding(model, 0, kFoldEverything));
  std::vector<std::string> titles;
  for (const Box& box : view.boxes) {
    if (box.kind == BoxKind::kNode) titles.push_back(view.graph->nodes[box.id].type);
    if (box.kind == BoxKind::kGroup) titles.push_back(view.group(box.id).title);
    if (box.values > 1)
      titles.push_back(cat(without_numbers(view.graph->values[box.id].name), box.values));
  }
  EXPECT_THAT(titles, ::testing::ElementsAre("past*12", "gather", "Attention + MLP ×12", "dense",
                                             "present*12"));
  EXPECT_NE(view.group_hiding({TargetKind::kValue, view.graph->inputs.back()}), kNone);
}

}  // namespace
}  // namespace netloupe::view
