#include <gmock/gmock.h>

#include "formats/tflite/lite_json.h"
#include "profile/network.h"
#include "support/draft.h"

namespace netloupe::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

std::string profile_sample(const char* name) {
  return read_file(cat("tests/profile/samples/", name));
}

// CONV_2D, DEPTHWISE_CONV_2D and TANH.
std::string lite_model() {
  return tflite_file(R"({operator_codes: [{builtin_code: 3}, {builtin_code: 4}, {builtin_code: 28}],
    subgraphs: [{tensors: [{name: "x"}, {name: "a"}, {name: "b"}, {name: "y"}],
                 operators: [{opcode_index: 0, inputs: [0], outputs: [1]},
                             {opcode_index: 1, inputs: [1], outputs: [2]},
                             {opcode_index: 2, inputs: [2], outputs: [3]}]}]})");
}

TEST(TfliteLog, PlacesOperatorsAndXnnpacksKernels) {
  const std::string log = profile_sample("benchmark_model.log");
  Profiled model(lite_model());
  for (const std::string& form : {log, replaced(log, "\t", "   "), replaced(log, "\n", "\r\n")}) {
    EXPECT_THAT(model.times(form), ElementsAre(500, 250, 250));
  }
  EXPECT_THAT(model.column("ranOn"), ElementsAre(0, 0, 1));
  EXPECT_THAT([&] { Profiled(residual_block()).load(log); }, FailsWith("another model"));
}

TEST(TfliteLog, ADelegatesTotalIsNotOneNodesTime) {
  const std::string csv =
      "node type,start,first,avg_ms,%,cdf%,mem KB,times called,name\n"
      "TfLiteGpuDelegateV2,0,9,8,80%,80%,0,1,[b]:3\nTANH,8,2,2,20%,100%,0,1,[y]:2\n";
  Profiled model(lite_model());
  EXPECT_EQ(model.load(csv).unmatched.at(0).time_us, 8000);
  EXPECT_THAT(model.column("timeUs"), ElementsAre(-1, -1, 2000));
}

TEST(RknnLog, GivesTimesAndFallBacks) {
  const std::string log = profile_sample("eval_perf.txt");
  Profiled block(residual_block());
  for (const std::string& form :
       {log, replaced(log, "\n", "\nD RKNN: [05:07:06.566] "), replaced(log, " ", "\u00A0"),
        replaced(log, "\n", "\x1b[0m\n\x1b[1;32m")}) {
    EXPECT_EQ(block.load(form).total_us, 1104);
    EXPECT_THAT(block.column("timeUs"), ElementsAre(120, -1, 80, -1, -1, 900));
  }
  EXPECT_THAT(block.column("ranOn"), ElementsAre(0, -1, 0, -1, -1, 1));
}

TEST(RknnLog, OlderTablesAreReadToo) {
  Profiled block(residual_block());
  EXPECT_EQ(
      block.times("ID OpType DataType Target InputShape OutputShape DDR Cycles NPU Cycles "
                  "Total Cycles Time(us) FullName\n1 Conv INT8 NPU (1) (1) 5 6 7 42 Conv:conv1")[0],
      42);
  EXPECT_EQ(block.times("Layer ID  Name  Operator  Uid  Time(us)\n0  con  CONVOLUTION  1  42\n"
                        "          v2_2\nTotal Time(us): 42")[2],
            42);
}

TEST(RknnLog, GivesErrorsByOutput) {
  Profiled block(residual_block());
  const api::ProfileInfo info = block.load(profile_sample("error_analysis.txt"));
  EXPECT_THAT(info.columns,
              ElementsAre("cosineEntire", "distanceEntire", "cosineSingle", "distanceSingle"));
  EXPECT_THAT(block.column("cosineEntire"), ElementsAre(-1, 0.75, -1, -1, 0.5, -1));
  EXPECT_THAT(block.column("distanceSingle"), ElementsAre(-1, 2.25, -1, -1, 1.5, -1));
  EXPECT_EQ(info.total_us, std::nullopt);
}

TEST(Table, IsReadAsSpreadsheetsSaveIt) {
  for (const std::string& csv : std::vector<std::string>{
           profile_sample("table.csv"),
           "name,time,power\n,ms,mW\nconv1,1.5,1200.5\nconv2,.25,300\npool,.125,12",
           "\xEF\xBB\xBFsep=;\r\nRun 7;;\r\n\r\nPower mW;Layer;timeMs\r\n1.200,5;conv1;1,5\r\n"
           "300;conv2;0,25\r\n12;pool;0,125\r\n1.512,5;Total;1,875\r\n;;\r\n",
           "\tname\tpower mW\ttime\n0\t\"conv1\"\t\"1,200.5\"\t1.5 ms\n1\tconv2\t300\t250 µs\n"
           "2\tpool\t12\t1.25E+02 us"}) {
    Profiled block(residual_block());
    EXPECT_THAT(block.load(csv).unmatched, IsEmpty());
    EXPECT_THAT(block.column("timeUs"), ElementsAre(1500, -1, 250, -1, -1, 125));
    EXPECT_THAT(block.column("powerMw"), ElementsAre(1200.5, -1, 300, -1, -1, 12));
  }
}

TEST(Table, GuessesNeitherAUnitNorADecimalMark) {
  Profiled block(residual_block());
  EXPECT_THAT(block.load("name,time,macs\nconv1,3,4").columns, ElementsAre("time", "macs2"));
  EXPECT_THAT([&] { block.load("name;us\nconv1;1,250"); }, FailsWith("decimals or thousands"));
  EXPECT_THAT([&] { block.load("Dear reader"); }, FailsWith("this is no profile"));
  EXPECT_THAT([&] { block.load("name,us\nstem,3"); }, FailsWith("another model: 0 of its 1"));
}

TEST(Table, ReplacesTheColumnsOfTheLastProfile) {
  Profiled block(residual_block());
  block.load(profile_sample("table.csv"));
  block.load("name,error\nconv1,3");
  EXPECT_THAT([&] { block.column("timeUs"); }, FailsWith("timeUs"));
}

}  // namespace
}  // namespace netloupe::testing
