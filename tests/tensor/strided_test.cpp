#include "tensor/strided.h"

#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "io/error.h"
#include "tensor/reader.h"

namespace netloupe {
namespace {

// Each element of the storage is its own position.
Tensor counting_storage(size_t count) {
  std::vector<int32_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  return {.type = ElementType::kInt32,
          .bytes = Range::of_text({reinterpret_cast<const char*>(numbers.data()), 4 * count})};
}

TEST(Strided, AnyStretchOfAnyViewHasTheElementsAtItsSteps) {
  std::mt19937 random(1);
  const auto below = [&](int64_t limit) { return static_cast<int64_t>(random() % limit); };
  const Tensor storage = counting_storage(400'000);
  for (int round = 0; round < 100; ++round) {
    const StridedView view{{1 + below(6), 1 + below(6), 1 + below(6)},
                           {below(70'000), below(400), below(3)},
                           below(9)};
    Floats expected;
    for (int64_t i = 0; i < view.dims[0]; ++i) {
      for (int64_t j = 0; j < view.dims[1]; ++j) {
        for (int64_t k = 0; k < view.dims[2]; ++k) {
          expected.push_back(view.offset + i * view.strides[0] + j * view.strides[1] +
                             k * view.strides[2]);
        }
      }
    }
    const int64_t first = below(std::ssize(expected));
    expected.erase(expected.begin(), expected.begin() + first);
    Floats found(expected.size());
    TensorReader(strided_tensor(storage, view)).read_numbers(first, found);
    EXPECT_EQ(found, expected);
  }
}

TEST(Strided, AnOrderOfAxesMustBeAPermutation) {
  EXPECT_THAT(dense_strides({2, 3, 4, 5}, {0, 2, 3, 1}), ::testing::ElementsAre(60, 1, 15, 3));
  EXPECT_THROW(dense_strides({2, 3}, {1, 1}), Error);
  EXPECT_THROW(dense_strides({2, 3}, {0, 2}), Error);
}

TEST(Strided, OneElementIsNotRepeatedWithoutEnd) {
  EXPECT_THAT(strided_tensor(counting_storage(1), {{int64_t{1} << 40}, {0}})->unavailable,
              ::testing::HasSubstr("limit"));
}

}  // namespace
}  // namespace netloupe
