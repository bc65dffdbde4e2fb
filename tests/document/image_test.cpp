#include <gmock/gmock.h>

#include <cmath>

#include "document/document.h"
#include "formats/onnx/writer.h"
#include "json/parse.h"
#include "support/sample.h"

namespace netloupe::testing::onnx {
namespace {

using ::testing::ElementsAre;

Datum image_of(const char* user, const Ints& dims, const std::vector<float>& weights,
               const Ints& slice = {}) {
  const std::string file = model(node(user, "", {"x", "w"}, {"y"}) +
                                 initializer("w", kFloat, dims, raw_floats(weights)));
  Document document("m.onnx", Range::of_text(file), MemoryFolder({}));
  const uint32_t job =
      document.start_job(api::ImageRequest{.value = *document.find_value(0, "w"), .slice = slice});
  const api::JobStep step = document.step_job(job);
  return parse_json(std::string(step.bytes.begin(), step.bytes.end()));
}

TEST(TensorImage, FiltersAreTilesEachAtFullContrast) {
  const std::vector<float> weights{1, 0, 0, -1, 0, 50, 0, 0};
  EXPECT_THAT(image_of("Conv", {2, 1, 2, 2}, weights)["levels"].as_ints(),
              ElementsAre(127, 0, 129, 0, 127, 0, -127, 129, 0, 0));
  const Datum slice = image_of("Conv", {2, 1, 2, 2}, weights, {1});
  EXPECT_THAT(slice["levels"].as_ints(), ElementsAre(0, 127, 0, 0));
  EXPECT_EQ(slice["limit"].as_float(), 50);
}

TEST(TensorImage, InputChannelsAreColours) {
  const Datum image = image_of("Conv", {1, 3, 2, 2}, {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0});
  EXPECT_THAT(image["levels"].as_ints(), ElementsAre(127, 0, 0, 0, 127, 0, 0, 0, 127, 0, 0, 0));
}

TEST(TensorImage, AHeatMapLosesNoOutlier) {
  std::vector<float> weights(2 * 1024, 1);
  weights[5] = -127;
  weights[2046] = NAN;
  const Ints levels = image_of("MatMul", {2, 1024}, weights)["levels"].as_ints();
  ASSERT_EQ(levels.size(), 2 * 256);
  EXPECT_THAT((Ints{levels[0], levels[1], levels.back()}), ElementsAre(1, -127, 128));
}

}  // namespace
}  // namespace netloupe::testing::onnx
