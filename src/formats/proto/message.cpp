#include "formats/proto/message.h"

#include <google/protobuf/io/coded_stream.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "io/error.h"
#include "io/limits.h"

namespace netloupe::proto {
namespace {

using google::protobuf::io::CodedInputStream;

constexpr uint64_t kLongestNumber = 10;
constexpr uint64_t kLongestHead = 5 + kLongestNumber;
constexpr uint32_t kWireBits = 3;

// A field's value, or the length of its bytes.
bool read_number(CodedInputStream& stream, Wire wire, uint64_t& bits) {
  if (wire == Wire::kFixed64) return stream.ReadLittleEndian64(&bits);
  if (wire != Wire::kFixed32) return stream.ReadVarint64(&bits);
  uint32_t narrow = 0;
  const bool is_whole = stream.ReadLittleEndian32(&narrow);
  bits = narrow;
  return is_whole;
}

// None of our formats has ever used groups, so meeting one means damage.
bool is_known(Wire wire) { return wire <= Wire::kBytes || wire == Wire::kFixed32; }

}  // namespace

File::File(Range bytes) : bytes_(std::move(bytes)) {}

File::~File() = default;

Message File::root() {
  Message message;
  message.file_ = this;
  message.end_ = bytes_.size();
  message.wire_ = Wire::kBytes;
  return message;
}

const uint8_t* File::peek(uint64_t offset, size_t size) {
  if (offset < window_start_ || offset + size > window_end_) {
    const uint64_t into_block = (bytes_.file_offset() + offset) % kBlock;
    const uint64_t blocks = into_block + size > kBlock ? 2 : 1;
    const uint64_t start = offset - std::min(offset, into_block);
    const uint64_t end = std::min(bytes_.size(), offset + blocks * kBlock - into_block);
    window_end_ = 0;  // In case reading fails.
    bytes_.read(start, {window_.data(), static_cast<size_t>(end - start)}, "a field");
    window_start_ = start;
    window_end_ = end;
  }
  return window_.data() + (offset - window_start_);
}

double Field::real() const {
  if (wire_ == Wire::kFixed32) return std::bit_cast<float>(static_cast<uint32_t>(bits_));
  return wire_ == Wire::kFixed64 ? std::bit_cast<double>(bits_) : 0;
}

std::string Field::text() const {
  if (size() == 0) return "";
  if (size() > File::kBlock) return bytes().read_text();
  const auto length = static_cast<size_t>(size());
  return {reinterpret_cast<const char*>(file_->peek(start_, length)), length};
}

Range Field::bytes() const {
  return size() == 0 ? Range() : file_->bytes_.slice(start_, size(), "a field");
}

Fields Field::fields() const { return {*this, 0, false}; }

Fields Field::surviving_fields() const { return {*this, 0, true}; }

Fields Field::each(uint32_t number) const { return {*this, number, false}; }

Field Field::operator[](uint32_t number) const {
  Field last;
  for (const Field& field : each(number)) last = field;
  return last;
}

std::vector<std::string> Field::texts(uint32_t number) const {
  std::vector<std::string> texts;
  for (const Field& field : each(number)) {
    limits::kBytesAtOnce.check(uint64_t{sizeof(std::string)} * texts.size());
    texts.push_back(field.text());
  }
  return texts;
}

Ints Field::integers(uint32_t number) const {
  Ints numbers;
  Repeated elements(*this, number, Wire::kVarint);
  while (const Field element = elements.next()) {
    limits::kBytesAtOnce.check(uint64_t{sizeof(int64_t)} * numbers.size());
    numbers.push_back(element.integer());
  }
  return numbers;
}

Floats Field::floats(uint32_t number) const {
  Floats numbers;
  Repeated elements(*this, number, Wire::kFixed32);
  while (const Field element = elements.next()) {
    limits::kBytesAtOnce.check(uint64_t{sizeof(double)} * numbers.size());
    numbers.push_back(element.real());
  }
  return numbers;
}

Fields::Fields(const Message& message, uint32_t wanted, bool tolerates_cut)
    : position_(message.start_),
      end_(message.end_),
      wanted_(wanted),
      tolerates_cut_(tolerates_cut) {
  field_.file_ = message.file_;
}

Fields& Fields::operator++() {
  while (position_ < end_) {
    read_field();
    if (wanted_ == 0 || field_.number_ == wanted_) return *this;
  }
  field_ = {};
  return *this;
}

// The library's positions are of type int, so each head gets a stream of its own.
void Fields::read_field() {
  const uint64_t head = position_;
  const auto available = static_cast<size_t>(std::min(kLongestHead, end_ - head));
  CodedInputStream stream(field_.file_->peek(head, available), static_cast<int>(available));
  uint32_t tag = 0;
  const bool has_tag = stream.ReadVarint32(&tag);
  field_.number_ = has_tag ? tag >> kWireBits : 0;
  field_.wire_ = has_tag ? static_cast<Wire>(tag % (1U << kWireBits)) : Wire::kBytes;

  const bool is_whole = has_tag && read_number(stream, field_.wire_, field_.bits_);
  const bool has_bad_tag = has_tag && (field_.number_ == 0 || !is_known(field_.wire_));
  if (has_bad_tag || (!is_whole && available == kLongestHead)) {
    fail("expected a protobuf field at byte ", hex(field_.file_->bytes_.file_offset() + head),
         ". The file may be damaged");
  }
  if (!is_whole) {
    field_.bits_ = 0;
    field_.start_ = end_;
    end_inside_field(head, "is incomplete");
    return;
  }

  field_.start_ = head + static_cast<uint64_t>(stream.CurrentPosition());
  const uint64_t length = field_.wire_ == Wire::kBytes ? field_.bits_ : 0;
  const uint64_t remaining = end_ - field_.start_;
  if (length > remaining) {
    end_inside_field(head, cat("needs ", length, " bytes, but ", remaining, " remain"));
    return;
  }
  position_ = field_.end_ = field_.start_ + length;
}

void Fields::end_inside_field(uint64_t head, std::string_view problem) {
  const Range& bytes = field_.file_->bytes_;
  if (!tolerates_cut_) {
    const bool ends_with_file = bytes.file_offset() + end_ == bytes.source()->size();
    fail("the field at byte ", hex(bytes.file_offset() + head), " ", problem, ". The file may be ",
         ends_with_file ? "cut short" : "damaged");
  }
  field_.is_cut_ = true;
  position_ = field_.end_ = end_;
}

Repeated::Repeated(const Message& message, uint32_t number, Wire wire)
    : occurrences_(message.each(number)), wire_(wire) {}

Field Repeated::next() {
  while (packed_.size() == 0) {
    const Field& occurrence = *++occurrences_;
    if (!occurrence || occurrence.wire_ == wire_) return occurrence;
    packed_ = occurrence;
  }
  const auto available = static_cast<size_t>(std::min(kLongestNumber, packed_.size()));
  CodedInputStream stream(packed_.file_->peek(packed_.start_, available),
                          static_cast<int>(available));
  Field element;
  element.wire_ = wire_;
  if (!read_number(stream, wire_, element.bits_)) {
    fail("the packed number at byte ", hex(packed_.file_->bytes_.file_offset() + packed_.start_),
         " is incomplete. The file may be damaged");
  }
  packed_.start_ += static_cast<uint64_t>(stream.CurrentPosition());
  return element;
}

}  // namespace netloupe::proto
