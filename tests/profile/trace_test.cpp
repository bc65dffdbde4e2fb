#include <gmock/gmock.h>

#include "profile/network.h"
#include "support/draft.h"

namespace netloupe::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

class Trace {
 public:
  Trace& kernel(const std::string& name, const char* type, int64_t duration, int64_t index = 99,
                const char* output = "1,8,4,4") {
    return spanning(name, type, std::exchange(now_, now_ + duration + 1), duration, index, output);
  }

  Trace& spanning(const std::string& name, const char* type, int64_t start, int64_t duration,
                  int64_t index = 99, const char* output = "1,8,4,4") {
    events_.push_back(cat(R"({"cat":"Node","tid":1,"dur":)", duration, R"(,"ts":)", start,
                          R"(,"name":")", name, R"(_kernel_time","args":{"op_name":")", type,
                          R"(","node_index":")", index, R"(","output_type_shape":[{"float":[)",
                          output, R"(]}],"input_type_shape":[{"float":[1,8,4,4]}]}})"));
    return *this;
  }

  Trace& end_run() {
    events_.emplace_back(R"({"cat":"Session","name":"model_run","args":{}})");
    return *this;
  }

  std::string text() const { return cat("[\n", join(events_, ",\n"), "\n]"); }

 private:
  std::vector<std::string> events_;
  int64_t now_ = 0;
};

TEST(Trace, LeavesOutTheWarmUpAndAnUnfinishedRun) {
  Trace trace;
  for (const int64_t time : {900, 10, 20}) trace.kernel("conv1", "Conv", time).end_run();
  Profiled block(residual_block());
  EXPECT_THAT(block.times(trace.kernel("conv1", "Conv", 500).text()),
              ElementsAre(15, -1, -1, -1, -1, -1));
  EXPECT_EQ(block.column("timeShare")[0], 100);
  EXPECT_EQ(block.column("timePerMac")[0], 15e6 / (8 * 8 * 4 * 4));
  EXPECT_THAT(block.load(Trace().kernel("conv1", "Conv", 9).end_run().text()).notes,
              ElementsAre(HasSubstr("include the warm-up")));
}

TEST(Trace, LayoutChangesCountTowardsTheLayerThatTheyServe) {
  Trace trace;
  trace.kernel("ReorderInput", "ReorderInput", 1).kernel("relu1_out_nchwc", "Conv", 10);
  trace.kernel("conv2_out_nchwc", "Conv", 20).kernel("ReorderOutput_token_3", "ReorderOutput", 2);
  trace.kernel("pool_token_7", "GlobalAveragePool", 5, 99, "1,8,1,1").kernel("extra", "Mystery", 7);
  Profiled block(residual_block());
  const api::ProfileInfo info = block.load(trace.text());
  EXPECT_THAT(block.column("timeUs"), ElementsAre(11, -1, 22, -1, -1, 5));
  EXPECT_EQ(info.total_us, 45);
  EXPECT_EQ(info.matched_us, 38);
  ASSERT_EQ(info.unmatched.size(), 1);
  EXPECT_EQ(info.unmatched[0].name, "extra");
}

TEST(Trace, NamelessKernelsAreFoundByIndexOrByOrder) {
  Trace trace;
  trace.kernel("FusedConv_6", "FusedConv", 10, 6).kernel("FusedConv_7", "FusedConv", 20, 7);
  trace.kernel("Add_3", "Add", 3, 3).kernel("Relu_4", "Relu", 4, 4);
  EXPECT_THAT(Profiled(residual_block(false)).times(trace.text()),
              ElementsAre(10, -1, 20, 3, 4, -1));
}

TEST(Trace, KernelsThatCouldBeEitherOfTwoNodesAreLeft) {
  using namespace onnx;
  const std::string twins =
      model(node("Conv", "", {"x", "w"}, {"a"}) + node("Conv", "", {"x", "w"}, {"b"}) +
            node("Add", "add", {"a", "b"}, {"c"}) + node("Neg", "neg", {"c"}, {"y"}));
  Trace trace;
  trace.kernel("FusedConv_6", "FusedConv", 10, 6).kernel("FusedConv_7", "FusedConv", 20, 7);
  trace.kernel("add", "Add", 3).kernel("neg", "Neg", 1);
  EXPECT_THAT(Profiled(twins).times(trace.text()), ElementsAre(-1, -1, 3, 1));
}

TEST(Trace, ALoopKeepsOnlyItsOwnTime) {
  using namespace onnx;
  const std::string body = node("Neg", "inner", {"x"}, {"n"}) + output("n");
  Profiled loop(model(node("Loop", "loop", {"", ""}, {"y"}, graph_attribute("body", body))));
  Trace trace;
  trace.kernel("inner", "Neg", 10).kernel("inner", "Neg", 10).spanning("loop", "Loop", 0, 25);
  EXPECT_EQ(loop.load(trace.text()).total_us, 25);
  EXPECT_THAT(loop.column("timeUs"), ElementsAre(5));
  EXPECT_THAT(loop.column("timeUs", 1), ElementsAre(20));
}

TEST(Trace, OfAnotherModelIsCalledSoAndReplacesNothing) {
  Profiled block(residual_block());
  block.load(Trace().kernel("conv1", "Conv", 9).text());
  // The names are the same, but not the sizes.
  const std::string other = Trace()
                                .kernel("conv1", "Conv", 1, 0, "1,16,4,4")
                                .kernel("relu1", "Relu", 1, 1, "1,16,4,4")
                                .text();
  EXPECT_THAT([&] { block.load(other); }, FailsWith("p: this is a profile of another model"));
  EXPECT_EQ(block.column("timeUs")[0], 9);
}

TEST(Trace, OfAnotherExportOfTheSameNetworkIsRefused) {
  Trace trace;
  trace.kernel("FusedConv_6", "FusedConv", 10, 6).kernel("FusedConv_7", "FusedConv", 20, 7);
  trace.kernel("Add_2", "Add", 3, 2);
  EXPECT_THAT([&] { Profiled(residual_block(false)).load(trace.text()); },
              FailsWith("another model"));
}

TEST(Trace, MayBeWrappedButNotCutShort) {
  const std::string whole = Trace().kernel("conv1", "Conv", 9).text();
  Profiled block(residual_block());
  EXPECT_THAT(block.load(cat("\xEF\xBB\xBF{\"traceEvents\":", whole, "}")).unmatched, IsEmpty());
  for (size_t size = 0; size < whole.size(); ++size) {
    EXPECT_THAT([&] { block.load(whole.substr(0, size)); }, FailsWith("p: ")) << size;
  }
  EXPECT_THAT([&] { block.load(whole.substr(0, 50)); }, FailsWith("cut short"));
}

}  // namespace
}  // namespace netloupe::testing
