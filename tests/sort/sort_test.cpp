#include "sort/sort.h"

#include <gtest/gtest.h>

#include <random>
#include <string>

namespace netloupe {
namespace {

TEST(MergeSort, AgreesWithTheStandardStableSort) {
  std::mt19937 random(1);
  // Long texts, so that one that was moved from and kept would show as empty.
  using Item = std::pair<unsigned, std::string>;
  const auto by_key = [](const Item& one, const Item& other) { return one.first < other.first; };
  for (size_t size = 0; size < 200; ++size) {
    for (const unsigned keys : {1U, 5U, 1000U}) {
      std::vector<Item> items;
      while (items.size() < size) {
        items.emplace_back(random() % keys, std::string(30, '-') + std::to_string(items.size()));
      }
      std::vector<Item> expected = items;
      std::ranges::stable_sort(expected, by_key);
      merge_sort(items, by_key);
      ASSERT_EQ(items, expected) << size << " items with " << keys << " keys";
    }
  }
}

}  // namespace
}  // namespace netloupe
