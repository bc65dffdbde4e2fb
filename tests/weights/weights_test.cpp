#include <gmock/gmock.h>

#include <random>

#include "io/error.h"
#include "model/builder.h"
#include "report/layers.h"
#include "weights/tokenizer.h"
#include "weights/treemap.h"
#include "weights/weights_view.h"

namespace netloupe::weights {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

struct Named {
  std::string name;
  int64_t size = 4;
  ElementType type = ElementType::kFloat32;
};

Model model_of(const std::vector<Named>& tensors) {
  ModelBuilder builder(0);
  GraphBuilder& graph = builder.add_graph("");
  for (const auto& [name, size, type] : tensors) {
    graph.add_constant(name, seal({type, {size}, Range(Bytes(size * byte_width(type)))}));
  }
  return builder.finish();
}

std::vector<std::string> outline(const WeightsView& view) {
  std::vector<std::string> lines;
  for (const api::ModuleRow& row : view.rows()) {
    lines.push_back(cat(std::string(row.depth, ' '), row.label,
                        row.repeats > 0 ? cat(" x", row.repeats) : "", row.matched ? "!" : ""));
  }
  return lines;
}

std::vector<Named> twelve_layers() {
  std::vector<Named> tensors{{"model.head.weight", 8, ElementType::kFloat16}};
  for (const int layer : {10, 11, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9}) {
    tensors.push_back({cat("model.layers.", layer, ".mlp.weight"), layer == 11 ? 5 : 4});
    tensors.push_back({cat("model.layers.", layer, ".bias")});
  }
  return tensors;
}

TEST(Tree, StacksRepeatsInNaturalOrderAndKeepsApartOneThatDiffers) {
  const Model model = model_of(twelve_layers());
  overlay::Columns columns(model);
  const WeightsView view(model, columns);
  EXPECT_THAT(outline(view), ElementsAre("All", " model", "  head.weight", "  layers x12", "   0",
                                         "    bias", "    mlp.weight", "   1 … 10 x10", "   11",
                                         "    bias", "    mlp.weight"));
  const api::ModuleRow all = view.rows()[0];
  EXPECT_EQ(all.parameters, "105");  // 8 + 23 * 4 + 5
  EXPECT_EQ(all.type, "float32, float16");
  EXPECT_EQ(all.bits_per_weight, "30.8");  // (8 * 16 + 97 * 32) / 105
  EXPECT_EQ(view.rows()[2].bits_per_weight, "16");
}

TEST(Tree, RevealsAndMarksATensorInsideAStack) {
  const Model model = model_of(twelve_layers());
  overlay::Columns columns(model);
  WeightsView view(model, columns);
  view.match({2, 9999});
  EXPECT_THAT(outline(view), ::testing::Contains("   1 … 10 x10!"));
  view.reveal_tensor(2);
  EXPECT_THAT(outline(view), ::testing::IsSupersetOf({"    9", "    10!", "     bias!"}));
  EXPECT_THROW(view.set_open(9999, true), Error);
}

TEST(Tree, TiedWeightsCountOnce) {
  Model model = model_of({{"embed"}, {"head"}});
  model.graphs[0].values[1].tensor = model.graphs[0].values[0].tensor;
  overlay::Columns columns(model);
  const std::vector<api::ModuleRow> rows = WeightsView(model, columns).rows();
  EXPECT_EQ(rows[0].parameters, "4");
  EXPECT_EQ(rows[2].bytes, "shared");
}

TEST(Tree, HoldsEveryTensorOnceWhateverItsName) {
  std::mt19937 random(7);
  for (int round = 0; round < 30; ++round) {
    std::vector<Named> tensors(1 + (random() % 500));
    for (Named& tensor : tensors) {
      for (size_t length = random() % 9; length > 0; --length)
        tensor.name += "..aA01b"[random() % 7];
      tensor.size = 1 + static_cast<int64_t>(random() % 3);
    }
    const Model model = model_of(tensors);
    const ModuleTree tree = module_tree(model.graphs[0]);
    ASSERT_EQ(tree.modules[0].totals.tensors, tensors.size());
    for (ValueId value = 0; value < tensors.size(); ++value) {
      ASSERT_EQ(tree.modules[tree.module_of_value[value]].path, tensors[value].name);
    }
    for (const Module& module : tree.modules) ASSERT_LE(module.children.size(), 200);
  }
}

TEST(Treemap, AreasFollowBytesAndDoNotOverlap) {
  const Model model = model_of({{"a", 60}, {"b", 30}, {"c", 20, ElementType::kFloat16}, {"d", 0}});
  const std::vector<TreemapCell> cells = treemap(module_tree(model.graphs[0]), 200, 50);
  ASSERT_EQ(cells.size(), 3);
  const std::array<double, 3> areas{6000, 3000, 1000};
  for (size_t index = 0; index < cells.size(); ++index) {
    const Area& area = cells[index].area;
    EXPECT_NEAR(area.width * area.height, areas[index], 1e-6);
    EXPECT_NEAR(area.x, index == 0 ? 0 : cells[index - 1].area.x + cells[index - 1].area.width,
                1e-6);
  }
}

TEST(LayerTable, ListsTensors) {
  const Model model = model_of({{"b", 3, ElementType::kFloat16}, {"a", 5}});
  overlay::Columns columns(model);
  const LayerTable table = layer_table(model, columns, {.sort = "name"});
  EXPECT_EQ(csv_row(table, table.rows[0]), "0,1,a,float32,,5,false,5,20\r\n");
  EXPECT_THAT(layers_text(table), HasSubstr("Tensors"));
  EXPECT_FALSE(layers_page(table, 0, 1).rows[0].macs);
}

TEST(Tokenizer, FindsByTextAndByNumber) {
  Model model;
  add(model.metadata, "tokenizer.ggml.tokens",
      std::vector<std::string>{"other", "▁The", "x1", "\n"});
  add(model.metadata, "tokenizer.chat_template", "a\nb");
  const Tokenizer tokenizer(model);
  const auto ids = [&](const std::string& query) {
    std::vector<uint32_t> found;
    for (const api::Token& token : tokenizer.find_tokens(query, 0, 9).tokens)
      found.push_back(token.id);
    return found;
  };
  EXPECT_THAT(ids("the"), ElementsAre(1, 0));
  EXPECT_THAT(ids(" the"), ElementsAre(1));
  EXPECT_THAT(ids("1"), ElementsAre(1, 2));
  EXPECT_THAT(ids(""), ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(tokenizer.chat_templates()[0].text, "a\nb");
}

}  // namespace
}  // namespace netloupe::weights
