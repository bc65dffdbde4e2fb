#include "formats/proto/message.h"

#include <gmock/gmock.h>

#include "formats/proto/sparse_file.h"
#include "formats/proto/writer.h"

namespace netloupe::testing {
namespace {

using namespace wire;
using ::testing::ElementsAre;

std::string complaint_about(const std::string& content) {
  try {
    proto::File(Range::of_text(content)).root().integers(1);
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

TEST(Message, GivesTheLastOccurrenceAndDefaultsForAbsentFields) {
  proto::File file(Range::of_text(integer(1, 5) + bytes(2, bytes(3, "inner")) + integer(1, -7) +
                                  real(900, 1.5F)));
  const proto::Message root = file.root();
  EXPECT_EQ(root[1].integer(), -7);
  EXPECT_EQ(root[2][3].text(), "inner");
  EXPECT_EQ(root[900].real(), 1.5);
  EXPECT_FALSE(root[4]);
  EXPECT_EQ(root[4][1].text(), "");
  EXPECT_EQ((*root.each(4).begin()).real(), 0);
  EXPECT_EQ(root[1].text(), "");
  EXPECT_EQ(root[2].integer(), 0);
}

TEST(Message, JoinsPackedAndUnpackedNumbers) {
  proto::File file(Range::of_text(packed(1, {1, INT64_MAX}) + real(2, 1) + integer(1, -1) +
                                  packed(1, {}) + bytes(2, bytes_of<float>({2, 3})) +
                                  packed(1, {300})));
  EXPECT_THAT(file.root().integers(1), ElementsAre(1, INT64_MAX, -1, 300));
  EXPECT_THAT(file.root().floats(2), ElementsAre(1, 2, 3));
}

TEST(Message, GivesAnEmptyMessageAfterTheLastElement) {
  proto::File file(Range::of_text(bytes(1, "element") + bytes(2, "other")));
  proto::Repeated elements(file.root(), 1, proto::Wire::kBytes);
  EXPECT_EQ(elements.next().text(), "element");
  EXPECT_EQ(elements.next().size(), 0);
}

TEST(Message, ReadsFieldsThatStraddleItsBlocks) {
  std::vector<std::string> texts;
  for (size_t length = 0; length < 2200; length += 13)
    texts.emplace_back(length, 'a' + length % 26);
  for (const size_t lead : {0, 1, 1023}) {
    proto::File file(
        Range::of_text(std::string(lead, '?') + each(1, texts)).from(lead, "a message"));
    EXPECT_EQ(file.root().texts(1), texts);
  }
}

TEST(Message, SkipsFieldsOfSeveralGigabytes) {
  constexpr uint64_t kCount = uint64_t{3} << 30;
  const auto sparse = std::make_shared<SparseFile>();
  sparse->append(head(1, 4 * kCount));
  sparse->append_weights(kCount, true);
  sparse->append(bytes(2, "after"));
  proto::File file{Range(sparse)};
  EXPECT_EQ(file.root()[2].text(), "after");
  EXPECT_LE(sparse->read_count(), 2);
  EXPECT_EQ(file.root()[1].bytes().load<float>(4 * (kCount - 1), "a weight"), 42);
}

TEST(Message, MarksTheFieldInWhichAFileEnds) {
  proto::File file(Range::of_text(integer(1, 5) + head(2, 100) + "abc"));
  std::vector<std::string> seen;
  for (const proto::Field& field : file.root().surviving_fields()) {
    seen.push_back(cat(field.number(), field.is_cut() ? " cut " : " whole ", field.text()));
  }
  EXPECT_THAT(seen, ElementsAre("1 whole ", "2 cut abc"));
}

TEST(Message, SaysWhereItIsDamaged) {
  EXPECT_EQ(complaint_about(integer(1, 5) + head(2, 100) + "abc"),
            "the field at byte 0x2 needs 100 bytes, but 3 remain. The file may be cut short");
  EXPECT_EQ(complaint_about("\x08\x80"),
            "the field at byte 0x0 is incomplete. The file may be cut short");
  EXPECT_EQ(complaint_about(bytes(1, "\x01\x80")),
            "the packed number at byte 0x3 is incomplete. The file may be damaged");
  for (const std::string& bad :
       {std::string(2, '\0'), std::string("\x0f\x01"), std::string(20, '\xff')}) {
    EXPECT_EQ(complaint_about(bad),
              "expected a protobuf field at byte 0x0. The file may be damaged");
  }
}

}  // namespace
}  // namespace netloupe::testing
