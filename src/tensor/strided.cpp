#include "tensor/strided.h"

#include <algorithm>
#include <utility>

#include "io/error.h"
#include "io/limits.h"
#include "sort/sort.h"
#include "tensor/reader.h"

namespace netloupe {
namespace {

class StridedDecoder final : public Decoder {
 public:
  StridedDecoder(TensorPtr storage, StridedView view)
      : storage_(std::move(storage)), view_(std::move(view)) {}

  // Neighbours in the view may lie far apart. The wanted elements are sorted by their place, so
  // that those which lie close together take one read.
  void read(uint64_t first, std::span<uint8_t> out) const override {
    constexpr uint64_t kWidestGap = 256;
    constexpr uint64_t kLongestRead = 1 << 16;
    const size_t width = byte_width(storage_.type());
    const std::vector<Place> places = sorted_places(first, out.size() / width);
    Bytes stretch;
    for (size_t begin = 0, end = 0; begin < places.size(); begin = end) {
      const uint64_t start = places[begin].in_storage;
      uint64_t last = start;
      for (; end < places.size(); ++end) {
        const uint64_t next = places[end].in_storage;
        if (next - last > kWidestGap || next - start > kLongestRead) break;
        last = next;
      }
      stretch.resize(static_cast<size_t>(last - start + 1) * width);
      storage_.read(start, stretch);
      for (const Place& place : std::span(places).subspan(begin, end - begin)) {
        std::copy_n(&stretch[static_cast<size_t>(place.in_storage - start) * width], width,
                    &out[place.in_output * width]);
      }
    }
  }

 private:
  struct Place {
    uint64_t in_storage;
    size_t in_output;
  };

  std::vector<Place> sorted_places(uint64_t first, size_t count) const {
    std::vector<Place> places(count);
    for (size_t index = 0; index < count; ++index) {
      uint64_t rest = first + index;
      uint64_t place = view_.offset;
      for (size_t axis = view_.dims.size(); axis-- > 0;) {
        place += rest % view_.dims[axis] * view_.strides[axis];
        rest /= view_.dims[axis];
      }
      places[index] = {place, index};
    }
    merge_sort(places, [](const Place& one, const Place& other) {
      return one.in_storage < other.in_storage;
    });
    return places;
  }

  TensorReader storage_;
  StridedView view_;
};

// How many elements there are from the view's first to its last; nothing if it is malformed.
std::optional<uint64_t> extent_of(const StridedView& view) {
  if (view.strides.size() != view.dims.size() || view.offset < 0) return std::nullopt;
  uint64_t extent = 1;
  for (size_t axis = 0; axis < view.dims.size(); ++axis) {
    if (view.dims[axis] == 1) continue;
    const std::optional<uint64_t> reach =
        element_count(Ints{view.dims[axis] - 1, view.strides[axis]});
    if (!reach) return std::nullopt;
    extent += *reach;
  }
  return extent;
}

bool is_row_major(const StridedView& view) {
  const Ints dense = dense_strides(view.dims);
  for (size_t axis = 0; axis < dense.size(); ++axis) {
    if (view.dims[axis] != 1 && view.strides[axis] != dense[axis]) return false;
  }
  return true;
}

}  // namespace

Ints dense_strides(const Ints& dims, const Ints& order) {
  if (!order.empty() && order.size() != dims.size()) {
    fail("the order of its axes has ", order.size(), " items, but its rank is ", dims.size());
  }
  Ints strides(dims.size(), -1);
  int64_t stride = 1;
  for (size_t place = dims.size(); place-- > 0;) {
    const size_t axis =
        order.empty() ? place : checked_index(order[place], dims.size(), "an axis", "axes");
    if (strides[axis] >= 0) fail("the order of its axes names axis ", axis, " twice");
    strides[axis] = stride;
    stride = static_cast<int64_t>(element_count(Ints{stride, dims[axis]}).value_or(0));
  }
  return strides;
}

TensorPtr strided_tensor(Tensor storage, StridedView view) {
  const uint64_t bits = bit_width(storage.type);
  const uint64_t count = element_count(view.dims).value_or(0);
  Tensor tensor{.type = storage.type,
                .dims = view.dims,
                .encoding = storage.encoding,
                .unavailable = storage.unavailable,
                .stored_size = (count * bits + 7) / 8,
                .damaged = storage.damaged};
  if (!tensor.unavailable.empty() || count == 0 || bits == 0) return seal(std::move(tensor));

  const uint64_t held = storage.bytes.size() * 8 / bits;
  const std::optional<uint64_t> extent = extent_of(view);
  if (!extent || *extent > held || std::cmp_greater(view.offset, held - *extent)) {
    tensor.unavailable =
        cat("its shape and strides don't fit the ", held, " elements that the file has for it");
    tensor.damaged = true;
    return seal(std::move(tensor));
  }
  if (count > *extent && count > limits::kExpandedElements.most) {
    tensor.unavailable = cat("it repeats its elements past netloupe's limit of ",
                             count_text(limits::kExpandedElements.most));
    return seal(std::move(tensor));
  }

  const uint64_t first_bit = view.offset * bits;
  const uint64_t size = (first_bit % 8 + *extent * bits + 7) / 8;
  tensor.bytes = storage.bytes.slice(first_bit / 8, size, "its elements");
  tensor.stored_size = std::min(size, *tensor.stored_size);
  const bool is_dense = is_row_major(view);
  if (!is_dense && tensor.encoding.empty()) tensor.encoding = "strided";
  if (!is_dense || storage.decoder || first_bit % 8 != 0) {
    storage.dims = {static_cast<int64_t>(held)};
    tensor.decoder = std::make_shared<StridedDecoder>(seal(std::move(storage)), std::move(view));
  }
  return seal(std::move(tensor));
}

}  // namespace netloupe
