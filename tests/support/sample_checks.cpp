// What every sample of every format must do. NETLOUPE_UPDATE=1 rewrites the expected dumps.
#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>

#include "support/dump.h"
#include "support/sample.h"

namespace netloupe::testing {
namespace {

TEST(Samples, MatchTheirReviewedDumps) {
  for (const Sample* sample : samples()) {
    const Files files = sample->make();
    const std::string folder = cat("tests/formats/", sample->format, "/expected");
    const std::string path = cat(folder, "/", files.front().name, ".txt");
    const std::string actual = dump(open(files));
    if (std::getenv("NETLOUPE_UPDATE") != nullptr) {
      std::filesystem::create_directories(folder);
      write_file(path, actual);
    }
    EXPECT_EQ(actual, read_file(path)) << path;
  }
}

TEST(Samples, AreRecognisedByContent) {
  for (const Sample* sample : samples()) {
    Files files = sample->make();
    SCOPED_TRACE(files.front().name);
    files.front().name = "download";
    EXPECT_EQ(open(files).format, sample->format);
  }
}

// Dumping decodes the tensors, and the sanitizers watch all of it.
void expect_model_or_message(const Files& files) {
  try {
    EXPECT_FALSE(dump(open(files)).empty());
  } catch (const Error& error) {
    EXPECT_THAT(error.what(), ::testing::StartsWith(files.front().name + ": "));
  }
}

TEST(Samples, CutShortGiveAModelOrAMessage) {
  constexpr size_t kCutsPerFile = 60;
  for (const Sample* sample : samples()) {
    const Files whole = sample->make();
    for (size_t index = 0; index < whole.size(); ++index) {
      const size_t size = whole[index].bytes.size();
      for (size_t length = 0; length < size; length += std::max<size_t>(1, size / kCutsPerFile)) {
        SCOPED_TRACE(cat(whole[index].name, " cut at ", length));
        Files files = whole;
        files[index].bytes.resize(length);
        expect_model_or_message(files);
      }
    }
  }
}

}  // namespace
}  // namespace netloupe::testing
