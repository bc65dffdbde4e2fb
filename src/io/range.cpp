#include "io/range.h"

#include <algorithm>
#include <utility>

#include "io/error.h"
#include "io/limits.h"

namespace netloupe {
namespace {

std::span<uint8_t> bytes_of(std::string& text) {
  return {reinterpret_cast<uint8_t*>(text.data()), text.size()};
}

}  // namespace

Range::Range(SourcePtr source) : source_(std::move(source)), size_(source_->size()) {}

Range::Range(Bytes bytes) : Range(memory_source(std::move(bytes))) {}

Range Range::of_text(std::string_view text) { return Range(Bytes(text.begin(), text.end())); }

void Range::require(uint64_t offset, uint64_t size, std::string_view what) const {
  if (holds(offset, size)) return;
  const bool ends_with_file = source_ && offset_ + size_ == source_->size();
  fail(what, " at byte ", hex(offset_ + offset), " needs ", size, " bytes, but ",
       size_ - std::min(offset, size_), " remain",
       ends_with_file ? ". The file may be cut short" : "");
}

Range Range::slice(uint64_t offset, uint64_t size, std::string_view what) const {
  require(offset, size, what);
  Range part = *this;
  part.offset_ += offset;
  part.size_ = size;
  return part;
}

Range Range::from(uint64_t offset, std::string_view what) const {
  return slice(offset, size_ - std::min(offset, size_), what);
}

void Range::read(uint64_t offset, std::span<uint8_t> out, std::string_view what) const {
  require(offset, out.size(), what);
  if (!out.empty()) source_->read(offset_ + offset, out);
}

Bytes Range::read_all() const {
  limits::kBytesAtOnce.check(size_);
  Bytes bytes(static_cast<size_t>(size_));
  read(0, bytes, "data");
  return bytes;
}

std::string Range::read_text() const {
  limits::kBytesAtOnce.check(size_);
  return head(static_cast<size_t>(size_));
}

std::string Range::head(size_t size) const {
  std::string text(static_cast<size_t>(std::min<uint64_t>(size, size_)), '\0');
  read(0, bytes_of(text), "text");
  return text;
}

bool Range::has_bytes_at(uint64_t offset, std::string_view bytes) const {
  return holds(offset, bytes.size()) && slice(offset, bytes.size(), "a tag").read_text() == bytes;
}

Range Cursor::take(uint64_t size, std::string_view what) {
  Range part = range_.slice(position_, size, what);
  position_ += size;
  return part;
}

std::string Cursor::padded_text(uint64_t size, std::string_view what) {
  const std::string text = take(size, what).read_text();
  return text.substr(0, text.find('\0'));
}

}  // namespace netloupe
