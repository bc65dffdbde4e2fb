// What a file may ask of us. docs/safety.md lists these limits for users.
#pragma once

#include <cstdint>
#include <string_view>

namespace netloupe {

struct Limit {
  uint64_t most;
  const char* what;

  // Fails, naming the limit, if the amount is past it.
  void check(uint64_t amount) const;
};

namespace limits {
inline constexpr Limit kNodes{1'000'000, "nodes in a model"};
inline constexpr Limit kValues{4'000'000, "values in a model"};
inline constexpr Limit kGraphs{100'000, "graphs in a model"};
inline constexpr Limit kGraphNesting{32, "levels of nested graphs"};
inline constexpr Limit kNesting{100, "levels of nested data"};
inline constexpr Limit kRank{64, "dimensions in a shape"};
inline constexpr Limit kElements{uint64_t{1} << 48, "elements in a tensor"};
inline constexpr Limit kExpandedElements{uint64_t{1} << 28, "elements in a sparse tensor"};
inline constexpr Limit kBytesAtOnce{uint64_t{1} << 29, "bytes of structure in one piece"};
}  // namespace limits

// Keeps the work and memory of reading in proportion to the file, however its parts are shared.
// Whoever copies or walks something that the file could refer to many times spends its size.
class Budget {
 public:
  explicit Budget(uint64_t file_bytes);
  void spend(uint64_t bytes);

 private:
  uint64_t allowed_;
  uint64_t spent_ = 0;
};

// Arithmetic on sizes that a file claims. Overflow fails, naming `what`.
uint64_t checked_sum(uint64_t left, uint64_t right, std::string_view what);
uint64_t checked_product(uint64_t left, uint64_t right, std::string_view what);

// Returns the index if it is below `count`, else fails with
// "<what> is 214, but there are only 180 <things>".
uint32_t checked_index(int64_t index, uint64_t count, std::string_view what,
                       std::string_view things);

}  // namespace netloupe
