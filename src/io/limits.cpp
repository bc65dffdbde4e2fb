#include "io/limits.h"

#include <algorithm>
#include <utility>

#include "io/error.h"

namespace netloupe {
namespace {

constexpr uint64_t kBaseBudget = uint64_t{32} << 20;
constexpr uint64_t kBudgetPerFileByte = 256;
constexpr uint64_t kLargestBudget = uint64_t{3} << 29;

}  // namespace

void Limit::check(uint64_t amount) const {
  if (amount > most) fail("past netloupe's limit of ", count_text(most), " ", what);
}

Budget::Budget(uint64_t file_bytes)
    : allowed_(std::min(kLargestBudget,
                        kBaseBudget + kBudgetPerFileByte * std::min(file_bytes, kLargestBudget))) {}

void Budget::spend(uint64_t bytes) {
  spent_ += std::min(bytes, allowed_ + 1);
  if (spent_ > allowed_) {
    fail("the model's structure expands past netloupe's limit of ", byte_size_text(allowed_),
         " for a file of this size");
  }
}

uint64_t checked_sum(uint64_t left, uint64_t right, std::string_view what) {
  uint64_t sum = 0;
  if (__builtin_add_overflow(left, right, &sum)) fail(what, " does not fit in 64 bits");
  return sum;
}

uint64_t checked_product(uint64_t left, uint64_t right, std::string_view what) {
  uint64_t product = 0;
  if (__builtin_mul_overflow(left, right, &product)) fail(what, " does not fit in 64 bits");
  return product;
}

uint32_t checked_index(int64_t index, uint64_t count, std::string_view what,
                       std::string_view things) {
  if (index < 0 || std::cmp_greater_equal(index, count)) {
    fail(what, " is ", index, ", but there are only ", count, " ", things);
  }
  return static_cast<uint32_t>(index);
}

}  // namespace netloupe
