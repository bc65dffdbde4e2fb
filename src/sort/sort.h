// A stable sort for code that the first picture needs. Each use of std::sort adds about 3 KB to
// the download, and each use of this a fifth of that.
#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <span>
#include <utility>
#include <vector>

namespace netloupe {
namespace sorting {

template <class Item, class Less>
void by_insertion(std::span<Item> items, const Less& less) {
  for (size_t next = 1; next < items.size(); ++next) {
    Item item = std::move(items[next]);
    size_t place = next;
    for (; place > 0 && less(item, items[place - 1]); --place) {
      items[place] = std::move(items[place - 1]);
    }
    items[place] = std::move(item);
  }
}

// `spare` has room for half of the items.
template <class Item, class Less>
void by_merging(std::span<Item> items, const Less& less, Item* spare) {
  const size_t half = items.size() / 2;
  if (half <= 8) return by_insertion(items, less);
  by_merging(items.first(half), less, spare);
  by_merging(items.subspan(half), less, spare);
  if (!less(items[half], items[half - 1])) return;

  std::move(items.data(), items.data() + half, spare);
  size_t right = half;
  for (size_t left = 0, place = 0; left < half; ++place) {
    const bool takes_right = right < items.size() && less(items[right], spare[left]);
    items[place] = std::move(takes_right ? items[right++] : spare[left++]);
  }
}

}  // namespace sorting

template <class Items, class Less = std::less<>>
void merge_sort(Items&& items, const Less& less = {}) {
  using Item = std::ranges::range_value_t<Items>;
  const std::span<Item> all(items);
  std::vector<Item> spare(all.size() > 16 ? all.size() / 2 : 0);
  sorting::by_merging(all, less, spare.data());
}

}  // namespace netloupe
