#include <gmock/gmock.h>

#include "ops/check_entry.h"
#include "support/sample.h"

namespace netloupe::testing {
namespace {

using namespace std::string_literals;
using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::StartsWith;

TEST(Mistakes, EachGetTheirOwnMessage) {
  const std::string zip = "PK\3\4"s + std::string(26, '\0');
  const std::vector<std::pair<File, const char*>> cases{
      {{"a.onnx", ""}, "empty"},
      {{"a.onnx", "version https://git-lfs.github.com/spec/v1\r\noid sha256:0\r\n"}, "Git LFS"},
      {{"a.rknn", "\xEF\xBB\xBF\n\n\n<!DOCTYPE html><html></html>"}, "HTML page"},
      {{"a.rknn", "../rk3566/a.rknn"}, "that it names: ../rk3566/a.rknn"},
      {{"a.mnn.weight", std::string(64, '\x7f')}, "weight file"},
      {{"a.onnx.data", std::string(64, '\x7f')}, "weight file"},
      {{"a.rknn", "CYPTRKNN"s + std::string(64, '\1')}, "encrypted"},
      {{"a.bin", "\x89HDF\r\n\x1a\n"}, "Keras"},
      {{"a.bin", zip + R"(metadata.json{"keras_version": "3"})"}, "Keras"},
      {{"a.nb", "\2\0v2.12"s + std::string(40, '\0')}, "Paddle Lite"},
      {{"a.tnnproto", "\xff\xfe\"\0001\0 \0002\0"s}, "UTF-16"},
      {{"a.json", R"({"ir_version": "13", "graph": {}})"}, R"(format="json")"},
      {{"a.txt", "ir_version: 13\r\ngraph {"}, R"(format="textproto")"},
      {{"a.txt", "<\n ir_version: 13,\n>"}, R"(format="onnxtxt")"},
      {{"input_0.pb", "\x08\x02\x08\xe0\x01\x10\x01\x42\x01x"}, "single ONNX tensor"},
      {{"saved_model.pb", "\x08\x01\x12\xff\x7f"}, "TensorFlow"},
      {{"a.engine", "ftrt\1\2\3"}, "TensorRT"},
      {{"a.onnx", "\x89PNG\r\n\x1a\n"}, "an image, not a model"},
      {{"a.onnx.xz",
        "\xfd"
        "7zXZ\0"s},
       "Unpack it first"},
      {{"a.txt", "Dear reader"}, "not a model of a known format"},
  };
  for (const auto& [file, cause] : cases) {
    EXPECT_THAT(refusal({file}), AllOf(StartsWith(file.name + ": "), HasSubstr(cause)));
  }
}

TEST(Mistakes, ANameAloneDoesNotMakeAModelOfTheWrongThing) {
  EXPECT_THAT(refusal({{"a.caffemodel", "\x89PNG\r\n\x1a\n"}}), HasSubstr("an image"));
}

TEST(Companions, CannotLieOutsideTheModelsFolder) {
  const std::vector<std::string> outside{"../w",  "a/../../w", "/etc/w",         "..\\w",
                                         "C:\\w", "//host/w",  "https://host/w", "w\0"s};
  Files files{{"weights/w", "inside"}};
  for (const std::string& path : outside) files.push_back({path, "outside"});
  const MemoryFolder folder(files);
  const OperatorTable operators;
  const Input input{"model", {}, folder, operators};
  for (const std::string& path : outside) EXPECT_FALSE(input.try_companion(path)) << path;
  EXPECT_TRUE(input.try_companion(".\\weights\\w"));
}

TEST(Companions, MayHaveColonsInTheirNamesAndAreListedByEnding) {
  const MemoryFolder folder(
      {{"onnx::MatMul_7", ""}, {"b.PTD", ""}, {"a.ptd", ""}, {"c/d.ptd", ""}});
  const OperatorTable operators;
  const Input input{"model", {}, folder, operators};
  EXPECT_TRUE(input.try_companion("onnx::MatMul_7"));
  EXPECT_THAT(input.neighbours(".ptd"), ::testing::ElementsAre("a.ptd", "b.PTD"));
}

TEST(Tables, SpellEveryKindAndParameterRight) {
  for (const Format* format : formats()) {
    for (const Operator* entry : built_in_operators(*format).entries()) {
      EXPECT_EQ(join(ops::entry_problems(entry->kind, entry->parameters), " "), "")
          << format->name << " " << entry->name;
    }
  }
}

TEST(Tables, GiveEveryOperatorACategory) {
  size_t entries = 0;
  for (const Format* format : formats()) {
    const OperatorTable& table = built_in_operators(*format);
    entries += table.entries().size();
    for (const auto& entry : table.entries()) {
      EXPECT_NE(entry->category, "") << format->name << " " << entry->name;
    }
  }
  EXPECT_GT(entries, 1500);
}

}  // namespace
}  // namespace netloupe::testing
