// A file of any size, held as its structure and the lengths of the weights in between.
#pragma once

#include <algorithm>
#include <fstream>
#include <string>
#include <vector>

#include "io/error.h"
#include "support/sample.h"

namespace netloupe::testing {

class SparseFile final : public Source {
 public:
  void append(const std::string& bytes) {
    parts_.push_back({size_, bytes.size(), bytes});
    size_ += bytes.size();
  }

  // float32 elements of 0.5, but the last is 42 if `is_last` is set.
  void append_weights(uint64_t count, bool is_last) {
    parts_.push_back({size_, sizeof(float) * (count - 1), ""});
    size_ += parts_.back().size;
    append(bytes_of<float>({is_last ? 42.0F : 0.5F}));
  }

  uint64_t size() const override { return size_; }
  size_t read_count() const { return read_count_; }

  void read(uint64_t offset, std::span<uint8_t> out) const override {
    ++read_count_;
    const std::string half = bytes_of<float>({0.5F});
    auto part = std::ranges::upper_bound(parts_, offset, {}, &Part::start) - 1;
    for (uint8_t& byte : out) {
      while (offset >= part->start + part->size) ++part;
      const uint64_t place = offset++ - part->start;
      byte = part->bytes.empty() ? half[place % sizeof(float)] : part->bytes[place];
    }
  }

  void write(const std::string& path) const {
    const std::string halves = bytes_of(std::vector<float>(size_t{1} << 18, 0.5F));
    std::ofstream file(path, std::ios::binary);
    for (const Part& part : parts_) {
      file << part.bytes;
      for (uint64_t left = part.size - part.bytes.size(); left > 0;) {
        const uint64_t length = std::min<uint64_t>(left, halves.size());
        file.write(halves.data(), static_cast<std::streamsize>(length));
        left -= length;
      }
    }
    if (!file.flush()) fail(path, " can't be written");
  }

 private:
  struct Part {
    uint64_t start;
    uint64_t size;
    std::string bytes;  // Empty for weights.
  };

  std::vector<Part> parts_;
  uint64_t size_ = 0;
  mutable size_t read_count_ = 0;
};

}  // namespace netloupe::testing
