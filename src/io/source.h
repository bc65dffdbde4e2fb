// Random access to the bytes of a file, wherever the host keeps them.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace netloupe {

using Bytes = std::vector<uint8_t>;

class Source {
 public:
  virtual ~Source() = default;
  virtual uint64_t size() const = 0;
  // The caller, Range, has checked the bounds.
  virtual void read(uint64_t offset, std::span<uint8_t> out) const = 0;
  // Null unless the source is a file beside the model.
  virtual const std::string* companion_path() const { return nullptr; }
};

using SourcePtr = std::shared_ptr<const Source>;

SourcePtr memory_source(Bytes bytes);

// What a read costs the host, whatever its size.
enum class Reads { kSlow, kQuick };

// Reads in pages, of which it keeps a bounded number. Where reads are slow, a small file is one
// page.
SourcePtr cached_source(SourcePtr source, Reads reads = Reads::kSlow);

}  // namespace netloupe
