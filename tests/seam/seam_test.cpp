#include <gmock/gmock.h>

#include <cmath>

#include "json/parse.h"
#include "seam/typescript.h"

namespace netloupe::seam {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

enum class Side : uint8_t { kLeft, kRight };
NETLOUPE_ENUM(Side, "left", "right")

struct Page {
  uint32_t first_row = 7;
  std::optional<Side> side;
  Omittable<std::string> title;
  std::vector<double> widths;
  NETLOUPE_RECORD(Page, first_row, side, title, widths)
};

struct Save {
  Tag<"save"> kind;
  Page page;
  NETLOUPE_RECORD(Save, kind, page)
};

struct Quit {
  Tag<"quit"> kind;
  NETLOUPE_RECORD(Quit, kind)
};

struct Book {
  TypedArray<float> halves(const Range& file, uint32_t count) const {
    return TypedArray<float>(count, static_cast<float>(file.size()) / 2);
  }
};

template <class Type>
Type from_json(std::string_view text) {
  Type value;
  read(parse_json(text), {}, value);
  return value;
}

TEST(Seam, WritesARecordWithTypeScriptsNames) {
  EXPECT_EQ(to_json(Page{}), R"({"firstRow":7,"side":null,"widths":[]})");
  EXPECT_EQ(to_json(Page{1, Side::kRight, "a", {0.5}}),
            R"({"firstRow":1,"side":"right","title":"a","widths":[0.5]})");
}

TEST(Seam, WritesWhatJavaScriptCannotHoldAsText) {
  EXPECT_EQ(to_json(std::vector<Scalar>{UINT64_MAX, NAN, 3}), R"(["9223372036854775807","NaN",3])");
}

TEST(Seam, FieldsThatAreLeftOutKeepTheirDefaults) {
  const auto page = from_json<Page>(R"({"side": "right", "widths": [1, 2], "title": null})");
  EXPECT_EQ(page.first_row, 7);
  EXPECT_EQ(page.side, Side::kRight);
  EXPECT_FALSE(page.title.has_value());
  EXPECT_THAT(page.widths, ElementsAre(1, 2));
}

TEST(Seam, RefusesWhatDoesNotFit) {
  EXPECT_THAT([] { from_json<Page>(R"({"firstRow": -1})"); },
              ThrowsMessage<Error>(HasSubstr("a number from 0 to 4294967295")));
  EXPECT_THAT([] { from_json<Page>(R"({"side": "up"})"); },
              ThrowsMessage<Error>(HasSubstr("right")));
  EXPECT_THAT([] { from_json<Page>(R"({"widths": "wide"})"); },
              ThrowsMessage<Error>(HasSubstr("expected a list")));
}

TEST(Seam, TellsAVariantsRecordsApartByKind) {
  const auto request =
      from_json<std::variant<Quit, Save>>(R"({"kind": "save", "page": {"firstRow": 2}})");
  EXPECT_EQ(std::get<Save>(request).page.first_row, 2);
}

TEST(Seam, PassesFilesAndTypedArraysBesideTheJson) {
  Book book;
  ReplyWriter out;
  const std::array files{Range::of_text("abc")};
  Method<&Book::halves>::call(book, {0, 2}, files, out);
  const Reply reply = out.take();
  EXPECT_EQ(reply.json, R"({"$buffer":0})");
  EXPECT_EQ(reply.buffers.at(0).array_type, "Float32Array");
  EXPECT_EQ(Range(reply.buffers[0].bytes).load<float>(4, "the second"), 1.5);
}

TEST(Seam, DeclaresTheTypesThatARecordNeeds) {
  TypeScript typescript;
  EXPECT_EQ((typescript.type<std::variant<Quit, Save>>()), "Quit | Save");
  EXPECT_THAT(typescript.declarations(), HasSubstr("export interface Page {\n"
                                                   "  firstRow: number;\n"
                                                   "  side: Side | null;\n"
                                                   "  title?: string;\n"
                                                   "  widths: Array<number>;\n"
                                                   "}"));
  EXPECT_THAT(typescript.declarations(), HasSubstr(R"(export type Side = "left" | "right";)"));
}

}  // namespace
}  // namespace netloupe::seam
