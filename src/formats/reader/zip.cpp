#include "formats/reader/zip.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <optional>
#include <utility>

#include "formats/reader/zlib.h"
#include "io/error.h"
#include "io/limits.h"

namespace netloupe::zip {
namespace {

constexpr uint64_t kEndRecordSize = 22;
constexpr uint64_t kLongestComment = 0xffff;
constexpr uint64_t kZip64LocatorSize = 20;
constexpr uint64_t kZip64EndRecordSize = 56;
constexpr uint64_t kDirectoryHeaderSize = 46;
constexpr uint64_t kLocalHeaderSize = 30;
constexpr uint64_t kSeeZip64 = 0xffffffff;
constexpr uint64_t kBestDeflateRatio = 1032;

constexpr Limit kEntries{1'000'000, "files in a zip"};
constexpr Limit kInflatedBytes{uint64_t{1} << 29, "bytes in a compressed part of a model"};

uint64_t find_end_record(const Range& archive) {
  // Most archives have no comment, which spares reading the longest possible one.
  for (const uint64_t comment : {uint64_t{0}, kLongestComment}) {
    const uint64_t start = archive.size() - std::min(archive.size(), kEndRecordSize + comment);
    const std::string tail = archive.from(start, "the zip's end").read_text();
    if (tail.size() < kEndRecordSize) break;
    const size_t found = tail.rfind("PK\5\6", tail.size() - kEndRecordSize);
    if (found != std::string::npos) return start + found;
  }
  fail("the zip has no directory at its end. The file may be cut short");
}

struct Directory {
  Range headers;
  uint64_t prefix;  // Bytes before the archive, which its offsets don't count.
};

Directory find_directory(const Range& archive) {
  uint64_t end = find_end_record(archive);
  uint64_t size = archive.load<uint32_t>(end + 12, "the directory's size");
  uint64_t offset = archive.load<uint32_t>(end + 16, "the directory's offset");
  constexpr uint64_t kZip64Size = kZip64EndRecordSize + kZip64LocatorSize;
  if (end >= kZip64Size && archive.has_bytes_at(end - kZip64Size, "PK\6\6")) {
    end -= kZip64Size;
    size = archive.load<uint64_t>(end + 40, "the directory's size");
    offset = archive.load<uint64_t>(end + 48, "the directory's offset");
  }
  if (size > end || offset > end - size) fail("the zip's directory lies outside the file");
  const Range headers = archive.slice(end - size, size, "the zip's directory");
  return {Range(headers.read_all()), end - size - offset};
}

// Those of the three numbers that don't fit in 32 bits are in an extra field, in this order.
void read_zip64_sizes(const Range& extra_fields, Entry& entry) {
  for (Cursor fields(extra_fields); fields.remaining() >= 4;) {
    const auto id = fields.read<uint16_t>("a field's id");
    const uint64_t length = fields.read<uint16_t>("a field's length");
    Cursor field(fields.take(std::min(length, fields.remaining()), "a field"));
    if (id != 1) continue;
    for (uint64_t* number : {&entry.size, &entry.packed_size, &entry.header_offset}) {
      if (*number == kSeeZip64) *number = field.read<uint64_t>("a zip64 size");
    }
  }
}

Entry read_entry(Cursor& directory) {
  const Range header = directory.take(kDirectoryHeaderSize, "an entry of the zip's directory");
  if (!header.has_bytes_at(0, "PK\1\2")) fail("an entry of the zip's directory is damaged");
  const auto short_at = [&](uint64_t offset) { return header.load<uint16_t>(offset, "a field"); };
  const auto long_at = [&](uint64_t offset) { return header.load<uint32_t>(offset, "a field"); };
  Entry entry{
      .name = replaced(directory.padded_text(short_at(28), "an entry's name"), "\\", "/"),
      .size = long_at(24),
      .packed_size = long_at(20),
      .method = short_at(10),
      .encrypted = (short_at(8) & 1) != 0,
      .crc = long_at(16),
      .header_offset = long_at(42),
  };
  read_zip64_sizes(directory.take(short_at(30), "an entry's extra fields"), entry);
  directory.take(short_at(32), "an entry's comment");
  return entry;
}

class EntrySource final : public Source {
 public:
  explicit EntrySource(Entry entry) : entry_(std::move(entry)) {}

  uint64_t size() const override { return entry_.size; }

  void read(uint64_t offset, std::span<uint8_t> out) const override {
    if (!content_) content_ = entry_.method == kStored ? packed() : inflated();
    content_->read(offset, out, entry_.name);
    if (entry_.method == kStored) continue_checksum(offset, out);
  }

 private:
  // The local header has extra fields of its own, so only it tells where the data starts.
  Range packed() const {
    if (entry_.encrypted) refuse("is encrypted");
    const Range header = entry_.archive.slice(entry_.header_offset, kLocalHeaderSize, "a header");
    if (!header.has_bytes_at(0, "PK\3\4")) refuse("has a damaged header");
    const uint64_t start = entry_.header_offset + kLocalHeaderSize +
                           header.load<uint16_t>(26, "a length") +
                           header.load<uint16_t>(28, "a length");
    return entry_.archive.slice(start, entry_.packed_size, in_quotes(entry_.name));
  }

  Range inflated() const {
    if (entry_.method != kDeflated) refuse("is compressed in a way that netloupe can't unpack");
    kInflatedBytes.check(entry_.size);
    const Bytes stream = packed().read_all();
    if (entry_.size / kBestDeflateRatio > stream.size()) refuse("is damaged");
    Bytes bytes(static_cast<size_t>(entry_.size));
    if (!zlib::inflate(stream, bytes)) refuse("is damaged");
    check_checksum(zlib::crc32(0, bytes));
    return Range(std::move(bytes));
  }

  void continue_checksum(uint64_t offset, std::span<const uint8_t> bytes) const {
    if (offset <= checked_ && checked_ < offset + bytes.size()) {
      crc_ = zlib::crc32(crc_, bytes.subspan(static_cast<size_t>(checked_ - offset)));
      checked_ = offset + bytes.size();
    }
    if (checked_ == entry_.size) check_checksum(crc_);
  }

  // PyTorch can be told to save without checksums, and then writes 0.
  void check_checksum(uint32_t crc) const {
    if (entry_.crc != 0 && crc != entry_.crc) refuse("is damaged: its checksum is wrong");
  }

  [[noreturn]] void refuse(std::string_view cause) const {
    fail("the zip's entry ", in_quotes(entry_.name), " ", cause);
  }

  Entry entry_;
  mutable std::optional<Range> content_;
  mutable uint64_t checked_ = 0;  // `crc_` covers this many bytes.
  mutable uint32_t crc_ = 0;
};

}  // namespace

Range Entry::data() const { return Range(std::make_shared<EntrySource>(*this)); }

std::vector<Entry> entries(const Range& archive) {
  const Directory directory = find_directory(archive);
  std::vector<Entry> found;
  for (Cursor headers(directory.headers); !headers.at_end();) {
    Entry entry = read_entry(headers);
    if (entry.name.ends_with('/')) continue;
    // Readers take an entry's size for a fact, so it must be one that the file could hold.
    const uint64_t most = entry.method == kStored ? 1 : kBestDeflateRatio;
    if (entry.packed_size > archive.size() || entry.size / most > archive.size()) {
      fail("the zip's entry ", in_quotes(entry.name), " is larger than the file");
    }
    entry.header_offset = checked_sum(entry.header_offset, directory.prefix, "an entry's offset");
    entry.archive = archive;
    found.push_back(std::move(entry));
    kEntries.check(found.size());
  }
  return found;
}

}  // namespace netloupe::zip
