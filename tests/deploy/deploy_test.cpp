#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <random>

#include "analysis/infer.h"
#include "analysis/model_writer.h"
#include "deploy/deployment.h"
#include "support/draft.h"

namespace netloupe::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

struct Opened {
  explicit Opened(ModelWriter& writer) : model(writer.finish()) { infer_shapes(model); }

  ValueId id(std::string_view name) const {
    return static_cast<ValueId>(&value_named(model, name) - model.graphs[0].values.data());
  }

  Model model;
  overlay::Columns columns{model};
  deploy::Deployment deployment{model, columns};
};

std::string names(const std::vector<api::SizedValue>& values) {
  Texts list;
  for (const api::SizedValue& value : values) list.emplace_back(value.name);
  return join(list, " ");
}

// x (40 bytes) → wide (400) → active (400) → narrow (40), which is added to x.
Opened residual_block(const std::string& batch = "1") {
  ModelWriter writer;
  writer.node("dequantize", "", {"stored~100,10"}, {"weights"});
  writer.node("dense", "", {"x:" + batch + ",10", "weights"}, {"wide"});
  writer.node("relu", "", {"wide"}, {"active"});
  writer.node("dense", "", {"active", "w~10,100"}, {"narrow"});
  writer.node("add", "", {"narrow", "x"}, {"y"});
  writer.output("y");
  return Opened(writer);
}

TEST(Memory, KeepsAValueUntilItsLastReaderAndLeavesOutWeights) {
  Opened block = residual_block();
  EXPECT_THAT(deploy::memory_use(block.model, 0).live_bytes, ElementsAre(440, 840, 480, 120));
  const api::MemoryReport report = block.deployment.memory({.bars = 2});
  EXPECT_EQ(report.peak_bytes, 840);
  EXPECT_EQ(report.peak->type, "relu");
  EXPECT_EQ(names(report.alive), "wide active x");
  EXPECT_EQ(report.chart[0].bytes, 840);
  EXPECT_EQ(report.chart[1].bytes, 480);
  EXPECT_EQ(names(block.deployment.memory({.node = 4}).alive), "x narrow y");
}

TEST(Memory, IsPerImageUntilTheBatchIsGiven) {
  Opened block = residual_block("batch");
  EXPECT_TRUE(block.deployment.memory({}).per_image);
  EXPECT_EQ(block.deployment.memory({}).peak_bytes, 840);
  infer_shapes(block.model, {{"x", shape_from("3,10")}});
  EXPECT_FALSE(block.deployment.memory({}).per_image);
  EXPECT_EQ(block.deployment.memory({}).peak_bytes, 3 * 840);
}

TEST(Memory, SaysWhyItIsUnknown) {
  const auto why = [](const std::string& kind, const std::string& input) {
    ModelWriter writer;
    writer.node(kind, "", {input});
    writer.output("y");
    const deploy::MemoryUse use = deploy::memory_use(Opened(writer).model, 0);
    return use.peak_bytes ? "known" : use.why_unknown;
  };
  EXPECT_THAT(why("relu", "x:1,height"), HasSubstr("input \"x\" is open"));
  EXPECT_THAT(why("other", "x:1,8"), HasSubstr("\"y\" is unknown after other"));
  EXPECT_THAT(why("compiled", "x:1,8"), HasSubstr("can't be seen"));
}

TEST(Memory, AddsWhatACalledGraphHoldsInside) {
  ModelWriter writer;
  writer.node("call", "", {"x:10"}).subgraphs.push_back({"function", 1});
  writer.output("y");
  writer.begin_graph(GraphKind::kFunction);
  writer.node("tile", R"("repeats":5)", {"a:*"}, {"long"});
  writer.node("reduce_sum", "", {"long"}, {"sum"});
  writer.output("sum");
  EXPECT_EQ(deploy::memory_use(Opened(writer).model, 0).peak_bytes, 40 + 4 + 200);
}

TEST(Memory, AgreesWithCountingEachStepAlone) {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 20; ++round) {
    constexpr size_t kCount = 12;
    ModelWriter writer;
    writer.value("v0:1");
    std::vector<uint64_t> bytes{4};
    std::vector<size_t> last_reader(kCount + 1);
    for (size_t made = 1; made <= kCount; ++made) {
      const size_t left = random() % made;
      const size_t right = random() % made;
      writer.node("concat", "", {cat("v", left), cat("v", right)}, {cat("v", made)});
      bytes.push_back(bytes[left] + bytes[right]);
      last_reader[left] = last_reader[right] = last_reader[made] = made;
    }
    const deploy::MemoryUse use = deploy::memory_use(Opened(writer).model, 0);
    for (size_t step = 1; step <= kCount; ++step) {
      uint64_t alive = 0;
      for (size_t value = 0; value <= step; ++value)
        alive += last_reader[value] >= step ? bytes[value] : 0;
      EXPECT_EQ(use.live_bytes[step - 1], alive);
    }
  }
}

// "hand-overs: unsupported operators".
std::string fit_of(Opened& opened, const std::string& list) {
  opened.deployment.set_target("npu.txt", list);
  const api::TargetReport report = *opened.deployment.target();
  std::string text = cat(report.hand_overs, ":");
  for (const api::UnsupportedOperator& each : report.outside) text += cat(" ", each.type);
  return text;
}

TEST(Target, MarksWhatFallsOutsideAndCountsHandOvers) {
  Opened block = residual_block();
  EXPECT_EQ(fit_of(block, "dense relu add"), "0:");
  EXPECT_EQ(fit_of(block, "dense relu"), "1: add");
  EXPECT_EQ(fit_of(block, "relu"), "2: dense add");
  EXPECT_EQ(fit_of(block, "Conv"), "0: dense relu add");
  EXPECT_EQ(fit_of(block, "dense add"), "2: relu");
  EXPECT_EQ(block.deployment.target()->crossing_bytes, 800);
  EXPECT_EQ(block.deployment.target()->supported_mac_share, 1);
  EXPECT_EQ(block.columns.named("target").cell(0, 2).category, 3);
}

TEST(Target, RunsSideBySideBranchesInOneStretch) {
  ModelWriter writer;
  for (const char* branch : {"a", "b", "c"}) {
    writer.node("relu", "", {"x:4"}, {cat(branch, 1)});
    writer.node("erf", "", {cat(branch, 1)}, {cat(branch, 2)});
  }
  writer.node("add", "", {"a2", "b2", "c2"});
  Opened opened(writer);
  EXPECT_EQ(fit_of(opened, "relu, add"), "2: erf");
}

TEST(Target, ReadsTheListHoweverItIsTyped) {
  Opened block = residual_block();
  for (const char* list : {
           "dense float32\nrelu int8\nadd",
           "\xEF\xBB\xBF# Our NPU\r\n\r\n  DENSE: fp32, int8\r\nRe_LU (INT8)  # no f32\r\nAdd\r\n",
           "dense;float32\rrelu;int8\radd;\r",
           "| dense | float |\n| relu | i8 |\n|---|---|\n- add",
           "{\"add\": [],\n \"dense\": [\n\"float32\"\n],\n \"relu\": [\"int8\"]}",
           "int8\nrelu\ndense, add: float32",
       }) {
    EXPECT_EQ(fit_of(block, list), "2: relu") << list;
  }
  EXPECT_EQ(block.deployment.target()->outside[0].reason, "float32, but the list has int8");
}

TEST(Target, TakesTheQuantisedTypeBetweenDequantizeAndQuantize) {
  ModelWriter writer;
  writer.node("quantize", R"("type":"int8")", {"x:4"}, {"q"});
  writer.node("dequantize", R"("type":"float32")", {"q"}, {"real"});
  writer.node("relu", "", {"real"}, {"active"});
  writer.node("quantize", R"("type":"int8")", {"active"});
  Opened opened(writer);
  EXPECT_EQ(fit_of(opened, "quantize dequantize relu int8"), "0:");
}

TEST(Target, NamesTheFaultInAListAndKeepsTheEarlierOne) {
  Opened block = residual_block();
  fit_of(block, "dense");
  EXPECT_THAT([&] { fit_of(block, "relu\nadd int88"); },
              FailsWith("line 2: \"int88\" is no element type"));
  EXPECT_THAT([&] { fit_of(block, "# nothing\n"); }, FailsWith("npu.txt: it lists no operator"));
  EXPECT_THAT([&] { fit_of(block, std::string("a\0d\0d\0", 6)); }, FailsWith("UTF-16"));
  EXPECT_EQ(block.deployment.target()->supported, 2);
}

TEST(Cut, BetweenTwoValuesInEitherOrder) {
  Opened block = residual_block();
  const std::vector<ValueId> start{block.id("x")};
  const std::vector<ValueId> end{block.id("active")};
  for (const api::CutQuery& query :
       {api::CutQuery{.from = start, .to = end}, {.from = end, .to = start}, {.to = end}}) {
    const api::CutReport cut = block.deployment.cut(query);
    EXPECT_THAT(cut.nodes, ElementsAre(0, 1, 2));
    EXPECT_EQ(names(cut.inputs), "x");
    EXPECT_EQ(names(cut.outputs), "active");
    EXPECT_EQ(overlay::as_real(*cut.totals[overlay::kMacsColumn].amount), 1000);
  }
}

TEST(Cut, NeedsTheSkipConnectionAsAnInput) {
  Opened block = residual_block();
  const api::CutReport cut = block.deployment.cut({.from = {block.id("active")}});
  EXPECT_EQ(names(cut.inputs), "x active");
  EXPECT_EQ(names(cut.outputs), "y");
  EXPECT_FALSE(cut.interleaved);
}

TEST(Cut, OfNodesWithAGapSaysSo) {
  Opened block = residual_block();
  const api::CutReport cut = block.deployment.cut({.nodes = {1, 3}});
  EXPECT_EQ(names(cut.inputs), "x active");
  EXPECT_EQ(names(cut.outputs), "wide narrow");
  EXPECT_TRUE(cut.interleaved);
  EXPECT_THAT([&] { block.deployment.cut({.nodes = {9}}); }, FailsWith("5 nodes"));
}

}  // namespace
}  // namespace netloupe::testing
