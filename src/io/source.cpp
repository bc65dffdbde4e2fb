#include "io/source.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace netloupe {
namespace {

constexpr uint64_t kLargestWholeFile = 8 << 20;
constexpr uint64_t kPageAlignment = 1 << 10;
constexpr uint64_t kSmallestPage = 16 << 10;
constexpr uint64_t kLargestPage = 4 << 20;
constexpr uint64_t kSmallestUncachedRead = 256 << 10;
constexpr uint64_t kCacheBytes = 24 << 20;

class MemorySource final : public Source {
 public:
  explicit MemorySource(Bytes bytes) : bytes_(std::move(bytes)) {}

  uint64_t size() const override { return bytes_.size(); }

  void read(uint64_t offset, std::span<uint8_t> out) const override {
    std::memcpy(out.data(), bytes_.data() + offset, out.size());
  }

 private:
  Bytes bytes_;
};

class CachedSource final : public Source {
 public:
  CachedSource(SourcePtr source, Reads reads)
      : source_(std::move(source)),
        size_(source_->size()),
        is_read_whole_(reads == Reads::kSlow && size_ <= kLargestWholeFile) {}

  uint64_t size() const override { return size_; }

  void read(uint64_t offset, std::span<uint8_t> out) const override {
    if (!is_read_whole_ && out.size() >= kSmallestUncachedRead) {
      source_->read(offset, out);
      return;
    }
    while (!out.empty()) {
      const Page& page = page_at(offset);
      const auto skipped = static_cast<size_t>(offset - page.offset);
      const size_t count = std::min(out.size(), page.bytes.size() - skipped);
      std::memcpy(out.data(), page.bytes.data() + skipped, count);
      offset += count;
      out = out.subspan(count);
    }
  }

 private:
  struct Page {
    // The bytes are left as they come, since clearing them takes longer than reading them.
    Page(uint64_t start, uint64_t length)
        : offset(start),
          storage(new uint8_t[static_cast<size_t>(length)]),
          bytes(storage.get(), static_cast<size_t>(length)) {}

    uint64_t offset;
    std::unique_ptr<uint8_t[]> storage;
    std::span<uint8_t> bytes;

    bool holds(uint64_t place) const { return place >= offset && place - offset < bytes.size(); }
    uint64_t end() const { return offset + bytes.size(); }
  };

  const Page& page_at(uint64_t offset) const {
    if (latest_ < pages_.size() && pages_[latest_].holds(offset)) return pages_[latest_];
    for (latest_ = pages_.size(); latest_-- > 0;) {
      if (pages_[latest_].holds(offset)) return pages_[latest_];
    }
    Page page = plan_page(offset);
    source_->read(page.offset, page.bytes);
    cached_bytes_ += page.bytes.size();
    for (; cached_bytes_ > kCacheBytes; pages_.erase(pages_.begin())) {
      cached_bytes_ -= pages_.front().bytes.size();
    }
    latest_ = pages_.size();
    return pages_.emplace_back(std::move(page));
  }

  // Pages double while reads stay close together, forwards or backwards, and shrink again after a
  // jump over weights.
  Page plan_page(uint64_t offset) const {
    if (is_read_whole_) return {0, size_};
    uint64_t start = offset - offset % kPageAlignment;
    uint64_t length = kSmallestPage;
    if (!pages_.empty()) {
      const Page& last = pages_.back();
      const uint64_t doubled = std::min<uint64_t>(kLargestPage, 2 * last.bytes.size());
      if (offset >= last.end() && offset - last.end() < 4 * kSmallestPage) {
        length = std::max(length, doubled);
      } else if (offset < last.offset && last.offset - offset <= doubled) {
        length = std::min(last.offset, doubled);
        start = last.offset - length;
      }
    }
    return {start, std::min(length, size_ - start)};
  }

  SourcePtr source_;
  uint64_t size_;
  bool is_read_whole_;
  mutable std::vector<Page> pages_;
  mutable size_t latest_ = 0;
  mutable uint64_t cached_bytes_ = 0;
};

}  // namespace

SourcePtr memory_source(Bytes bytes) { return std::make_shared<MemorySource>(std::move(bytes)); }

SourcePtr cached_source(SourcePtr source, Reads reads) {
  return std::make_shared<CachedSource>(std::move(source), reads);
}

}  // namespace netloupe
