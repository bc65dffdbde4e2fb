#include "document/document.h"

#include "fuzz/exercise.h"
#include "report/layers.h"
#include "support/draft.h"

namespace netloupe::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Files sample_files(std::string_view name) {
  for (const Sample* sample : samples()) {
    Files files = sample->make();
    if (files.front().name == name) return files;
  }
  return {};
}

Document open_document(std::string_view name) {
  const Files files = sample_files(name);
  return {std::string(name), Range::of_text(files.at(0).bytes), MemoryFolder(files)};
}

TEST(Document, DoesEverythingWithEverySample) {
  for (const Sample* sample : samples()) {
    const Files files = sample->make();
    EXPECT_NO_THROW(exercise(files.front(), MemoryFolder(files))) << files.front().name;
  }
}

TEST(Document, ThePagesSampleIsTheOneThatTheTestsMake) {
  EXPECT_TRUE(read_file("web/public/sample.onnx") == sample_files("sample.onnx").at(0).bytes)
      << "copy build/samples/onnx/sample.onnx to web/public/";
  EXPECT_TRUE(read_file("web/public/sample.tflite") == sample_files("sample.tflite").at(0).bytes)
      << "copy build/samples/tflite/sample.tflite to web/public/";
}

TEST(Document, TheModelsThatWarmUpAReaderAreSamples) {
  for (const auto& [format, name, sample] :
       {std::tuple{"tflite", "warm-up", "convnet.tflite"},
        std::tuple{"executorch", "warm-up", "delegated.pte"},
        std::tuple{"executorch", "warm-up-2", "convnet.pte"}}) {
    const std::string path = cat("src/formats/", format, "/", name, ".bin");
    EXPECT_TRUE(read_file(path) == sample_files(sample).at(0).bytes)
        << "copy build/samples/" << format << "/" << sample << " to " << path;
  }
}

TEST(Document, ChecksIndexesFromOutside) {
  Document document = open_document("convnet.tflite");
  EXPECT_THAT([&] { document.describe_node(0, 999); }, FailsWith("the node is 999"));
  EXPECT_THAT([&] { document.describe_value(7, 0); }, FailsWith("the graph is 7"));
  EXPECT_THAT([&] { document.step_job(0); }, FailsWith("has ended"));
  EXPECT_EQ(document.find_node(0, "nowhere"), std::nullopt);
}

TEST(LayerTable, FiltersAsSearchDoes) {
  Document document = open_document("convnet.tflite");
  const api::LayerTable table = document.layers({.filter = "op:add", .limit = 0});
  EXPECT_TRUE(table.rows.empty());
  ASSERT_EQ(table.by_type.size(), 1);
  EXPECT_EQ(table.by_type[0].name, "ADD");
}

}  // namespace
}  // namespace netloupe::testing
