// A column is declared once, and the layer table, its text and its CSV follow.
#include "overlay/columns.h"

#include "analysis/infer.h"
#include "report/layers.h"
#include "support/draft.h"

namespace netloupe::overlay {
namespace {

using ::testing::HasSubstr;

Model three_nodes() {
  testing::Draft draft;
  draft.node("Conv", "=1+1").device = "NPU";
  draft.node("Odd", "b,\"c\"\x1b").device = "CPU";
  draft.node("Conv", "third").device = "NPU";
  Model model = draft.finish();
  infer_shapes(model);
  return model;
}

Column column_of(Column column, const std::vector<Cell>& cells) {
  column.cell = [cells](GraphId /*graph*/, NodeId node) { return cells[node]; };
  return column;
}

Column times() {
  return column_of(
      {.key = "timeUs", .title = "Time", .unit = Unit::kMicroseconds, .covers_all_nodes = true},
      {{100}, {}, {2500.5}});
}

Column support() {
  return column_of({.key = "support",
                    .title = "Support",
                    .categories = {{"runs", "good"}, {"falls back", "bad"}}},
                   {{.category = 0}, {.category = 1, .note = "5×5 kernel"}, {.category = 0}});
}

TEST(Columns, SortNamesNaturally) {
  testing::Draft draft;
  for (const char* name : {"conv10", "Conv2", "conv", "conv02/b", "conv1", "add"}) {
    draft.node("Conv", name);
  }
  Model model = draft.finish();
  infer_shapes(model);
  Columns columns(model);
  std::vector<std::string> names;
  for (const Layer& row : layer_table(model, columns, {.sort = "name"}).rows) {
    names.emplace_back(row.name());
  }
  EXPECT_EQ(join(names, " "), "add conv conv1 Conv2 conv02/b conv10");
}

TEST(Columns, SortUnknownCellsLastAndSayWhatTotalsLack) {
  const Model model = three_nodes();
  Columns columns(model);
  columns.set(times());
  for (const bool descending : {false, true}) {
    const LayerTable table =
        layer_table(model, columns, {.sort = "timeUs", .descending = descending});
    EXPECT_EQ(table.rows.front().id, descending ? 2 : 0);
    EXPECT_EQ(table.rows.back().id, 1);
  }
  const LayerTable table = layer_table(model, columns, {});
  const api::LayerCell total = layers_page(table, 0, 0).totals.cells.back();
  EXPECT_EQ(total.text, "2.6 ms");
  EXPECT_EQ(total.unknown, 1);
  EXPECT_EQ(table.by_device[0].name, "NPU");
  EXPECT_EQ(table.by_type[0].nodes, 2);
  EXPECT_THAT(layers_text(table), HasSubstr("Time: the total lacks 1 of 3 nodes."));
}

TEST(Columns, JoinTheCsvWhichKeepsNamesInert) {
  const Model model = three_nodes();
  Columns columns(model);
  columns.set(times());
  columns.set(support());
  const LayerTable table = layer_table(model, columns, {});
  EXPECT_EQ(csv_header(table),
            "graph,node,name,type,device,output_shape,inferred,parameters,weight_bytes,macs,"
            "output_bytes,time_us,support\r\n");
  EXPECT_EQ(csv_row(table, table.rows[0]), "0,0,'=1+1,Conv,NPU,,false,,,,,100,runs\r\n");
  EXPECT_EQ(csv_row(table, table.rows[1]),
            "0,1,\"b,\"\"c\"\"\\x1b\",Odd,CPU,,false,,,,,,falls back\r\n");
}

TEST(Columns, AreReplacedAndRemovedByKey) {
  const Model model = three_nodes();
  Columns columns(model);
  const size_t built_in = columns.all().size();
  columns.set(times());
  columns.set(times());
  EXPECT_EQ(columns.all().size(), built_in + 1);
  const uint32_t revision = columns.revision();
  columns.remove("timeUs");
  EXPECT_NE(columns.revision(), revision);
  EXPECT_THAT([&] { columns.named("timeUs"); }, testing::FailsWith("has only parameters, "));
}

TEST(Columns, RankTheRareDeviceAboveTheUsualOne) {
  const Model model = three_nodes();
  Columns columns(model);
  const Column& devices = columns.named("device");
  EXPECT_EQ(devices.categories[0].label, "NPU");
  EXPECT_EQ(devices.cell(0, 1).category, 1);
}

TEST(Total, TakesTheMostRemarkableCategoryWithItsNote) {
  const Column column = support();
  Total total;
  for (NodeId node = 0; node < 3; ++node) total.add(column, column.cell(0, node));
  EXPECT_EQ(total.cell.category, 1);
  EXPECT_EQ(total.cell.note, "5×5 kernel");
}

TEST(Total, KeepsCountsExactAndFollowsTheColumnsAggregate) {
  const auto total_of = [](Aggregate aggregate) {
    Total total;
    for (const int64_t count : {int64_t{1} << 60, int64_t{1}})
      total.add({.aggregate = aggregate}, {count});
    return exact_text(*total.cell.amount);
  };
  EXPECT_EQ(total_of(Aggregate::kSum), "1,152,921,504,606,846,977");
  EXPECT_EQ(total_of(Aggregate::kMinimum), "1");
  EXPECT_EQ(total_of(Aggregate::kMaximum), "1,152,921,504,606,846,976");
}

TEST(Amounts, AreRounded) {
  EXPECT_EQ(rounded_count_text(999), "999");
  EXPECT_EQ(rounded_count_text(1250), "1.3 K");
  EXPECT_EQ(rounded_count_text(999'700), "1.0 M");
  EXPECT_EQ(rounded_count_text(138'357'544), "138 M");
}

}  // namespace
}  // namespace netloupe::overlay
