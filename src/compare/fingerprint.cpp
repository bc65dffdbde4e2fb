#include "compare/fingerprint.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "io/error.h"

namespace netloupe::compare {
namespace {

constexpr size_t kSampledColumns = 32;
constexpr size_t kMostSampledRows = 24;
constexpr size_t kSamples = 256;
// With fewer free numbers than this, unrelated weights correlate by chance.
constexpr size_t kLeastFreeNumbers = 12;
constexpr size_t kMostPairsTried = 200 * 200;
constexpr double kLeadOverRunnerUp = 0.08;

struct Best {
  void offer(double similarity, uint32_t candidate) {
    runner_up = std::max(runner_up, std::min(first, similarity));
    if (similarity <= first) return;
    first = similarity;
    index = candidate;
  }
  bool is_clear() const {
    return first >= kLeastSimilarity && first - runner_up >= kLeadOverRunnerUp;
  }

  double first = 0;
  double runner_up = 0;
  uint32_t index = kNone;
};

}  // namespace

Fingerprint::Fingerprint(const WeightMatrix& matrix)
    : columns_(static_cast<size_t>(std::min<uint64_t>(matrix.columns(), kSampledColumns))) {
  const TensorPtr& tensor = matrix.stored().tensor;
  if (!tensor || !tensor->unavailable.empty()) return;
  const uint64_t rows = std::min<uint64_t>({matrix.rows(), kSamples / columns_, kMostSampledRows});
  Floats numbers;
  if (failure_of([&] { matrix.read(index_range(0, rows), index_range(0, columns_), numbers); })) {
    return;
  }
  samples_.reserve(numbers.size());
  for (size_t first = 0; first < numbers.size(); first += columns_) {
    const std::span<const double> row = std::span(numbers).subspan(first, columns_);
    const double mean = std::reduce(row.begin(), row.end()) / static_cast<double>(columns_);
    const auto [least, most] = std::ranges::minmax(row);
    const double reach = std::max(most - mean, mean - least);
    const bool varies = least < most && std::isfinite(mean) && std::isnormal(reach);
    for (const double number : row) {
      hash_ = mix(hash_, hash_of_number(number));
      samples_.push_back(varies ? static_cast<int8_t>((number - mean) / reach * 127) : int8_t{0});
    }
  }
}

std::optional<double> Fingerprint::similarity(const Fingerprint& other) const {
  if (samples_.size() != other.samples_.size() || columns_ != other.columns_ || columns_ < 3) {
    return std::nullopt;
  }
  std::array<double, kMostSampledRows> correlations{};
  size_t rows = 0;
  for (size_t first = 0; first < samples_.size(); first += columns_) {
    int32_t both = 0;
    int32_t own = 0;
    int32_t others = 0;
    for (size_t index = first; index < first + columns_; ++index) {
      both += samples_[index] * other.samples_[index];
      own += samples_[index] * samples_[index];
      others += other.samples_[index] * other.samples_[index];
    }
    if (own == 0 || others == 0) continue;
    correlations[rows++] = std::abs(both) / std::sqrt(static_cast<double>(own) * others);
  }
  if (rows * (columns_ - 2) < kLeastFreeNumbers) return std::nullopt;
  const auto median = correlations.begin() + rows / 2;
  std::nth_element(correlations.begin(), median, correlations.begin() + rows);
  return *median;
}

std::vector<IndexPair> clearly_similar(std::span<const Fingerprint* const> left,
                                       std::span<const Fingerprint* const> right) {
  std::vector<IndexPair> pairs;
  if (uint64_t{left.size()} * right.size() > kMostPairsTried) return pairs;
  std::vector<Best> for_left(left.size());
  std::vector<Best> for_right(right.size());
  for (uint32_t one = 0; one < left.size(); ++one) {
    for (uint32_t other = 0; other < right.size(); ++other) {
      const double similarity = left[one]->similarity(*right[other]).value_or(0);
      for_left[one].offer(similarity, other);
      for_right[other].offer(similarity, one);
    }
  }
  for (uint32_t one = 0; one < left.size(); ++one) {
    if (!for_left[one].is_clear()) continue;
    const Best& back = for_right[for_left[one].index];
    if (back.is_clear() && back.index == one) pairs.emplace_back(one, for_left[one].index);
  }
  return pairs;
}

}  // namespace netloupe::compare
