#include "compare/rearrangements.h"

#include <algorithm>

#include "io/text.h"

namespace netloupe::compare {
namespace {

constexpr uint64_t kRowsTried = 12;
constexpr uint64_t kLongestOrder = 1 << 20;
constexpr uint64_t kMostChannelsPermuted = 4;
constexpr uint64_t kLargestHead = 512;

// The order that reads blocks of `outer` × `inner` elements as `inner` × `outer`.
Indexes transposed_order(uint64_t count, uint64_t outer, uint64_t inner) {
  Indexes order = index_range(0, count);
  for (uint64_t& index : order) {
    const uint64_t within = index % (outer * inner);
    index += within % inner * outer + within / inner - within;
  }
  return order;
}

class Search {
 public:
  Search(const AlignedWeights& weights, const WeightContext& context)
      : weights_(weights),
        context_(context),
        rows_(index_range(0, std::min(weights.rows(), kRowsTried))) {
    // Spread out, since an order may leave the first rows where they are.
    for (uint64_t& row : rows_) row = row * weights.rows() / rows_.size();
    if (weights.rows() > 2 * kRowsTried) {
      for (uint64_t& row : rows_) row += mix(row, 0) % (weights.rows() / kRowsTried);
    }
  }

  std::optional<Rearrangement> run() {
    if (weights_.rows() > kLongestOrder || weights_.columns() > kLongestOrder) return std::nullopt;
    try_transposed();
    if (context_.has_rotary_heads) try_rotary_heads();
    if (context_.is_layer) {
      try_flattened();
      try_input_channels();
      try_flipped_kernel();
      try_output_channels();
    }
    return std::move(found_);
  }

 private:
  void attempt(AlignedWeights candidate, api::Change change) {
    if (found_) return;
    NoiseMeter meter(candidate, rows_);
    meter.finish();
    if (meter.noise().is_explained()) found_ = {std::move(candidate), std::move(change)};
  }

  void attempt_columns(Indexes order, api::Change change) {
    AlignedWeights candidate = weights_;
    candidate.column_order = std::move(order);
    attempt(std::move(candidate), std::move(change));
  }

  void attempt_rows(Indexes order, api::Change change) {
    AlignedWeights candidate = weights_;
    candidate.row_order = std::move(order);
    attempt(std::move(candidate), std::move(change));
  }

  void try_transposed() {
    for (const size_t side : {kRight, kLeft}) {
      AlignedWeights candidate = weights_;
      candidate.matrices[side] = candidate.matrices[side].transposed();
      if (candidate.matrices[kLeft].rows() != weights_.rows()) continue;
      if (candidate.matrices[kRight].rows() != weights_.rows()) continue;
      attempt(std::move(candidate), {"weights", "in order", "transposed", context_.is_layer,
                                     "its weights are transposed"});
    }
  }

  // llama.cpp interleaves the two halves of each head.
  void try_rotary_heads() {
    const api::Change change{"rows", "halves", "interleaved", false,
                             "each head's rows are interleaved, as llama.cpp has them"};
    for (uint64_t head = 4; head <= std::min(weights_.rows(), kLargestHead) && !found_; head += 2) {
      if (weights_.rows() % head != 0) continue;
      attempt_rows(transposed_order(weights_.rows(), 2, head / 2), change);
      attempt_rows(transposed_order(weights_.rows(), head / 2, 2), change);
    }
  }

  void try_flattened() {
    const uint64_t columns = weights_.columns();
    for (const size_t side : {kLeft, kRight}) {
      const uint64_t channels = context_.flattened_channels_last[side];
      if (channels == 0 || columns % channels != 0) continue;
      const uint64_t places = columns / channels;
      attempt_columns(side == kLeft ? transposed_order(columns, places, channels)
                                    : transposed_order(columns, channels, places),
                      {"columns", "in order", "reordered", false,
                       "its columns are reordered for the other layout"});
    }
  }

  Indexes order_for_channels(const Indexes& channels) const {
    const uint64_t kernel = weights_.columns() / channels.size();
    Indexes order = index_range(0, weights_.columns());
    for (uint64_t& column : order) {
      column = channels[static_cast<size_t>(column / kernel)] * kernel + column % kernel;
    }
    return order;
  }

  void try_input_channels() {
    const uint64_t count = weights_.matrices[kLeft].input_channels();
    if (count < 2) return;
    Indexes channels = index_range(0, count);
    std::ranges::reverse(channels);
    attempt_columns(order_for_channels(channels), {"input channels", "in order", "reversed", true,
                                                   cat("its input channels are reversed",
                                                       count == 3 ? ", as RGB is to BGR" : "")});
    while (count <= kMostChannelsPermuted && std::ranges::prev_permutation(channels).found) {
      std::vector<std::string> numbers;
      for (const uint64_t channel : channels) numbers.push_back(cat(channel));
      const std::string order = join(numbers, ",");
      attempt_columns(order_for_channels(channels),
                      {"input channels", "in order", order, true,
                       cat("its input channels are in another order: ", order)});
    }
  }

  void try_flipped_kernel() {
    const uint64_t kernel = weights_.columns() / weights_.matrices[kLeft].input_channels();
    if (kernel < 2) return;
    Indexes order = index_range(0, weights_.columns());
    for (uint64_t& column : order) column += kernel - 1 - 2 * (column % kernel);
    attempt_columns(std::move(order),
                    {"kernel", "in order", "flipped", true, "its kernel is flipped"});
  }

  // In a depthwise filter they are the input channels too.
  void try_output_channels() {
    Indexes order = index_range(0, weights_.rows());
    std::ranges::reverse(order);
    const char* what =
        weights_.matrices[kLeft].input_channels() == 1 ? "channels" : "output channels";
    attempt_rows(std::move(order),
                 {what, "in order", "reversed", true, cat("its ", what, " are reversed")});
  }

  const AlignedWeights& weights_;
  const WeightContext& context_;
  Indexes rows_;
  std::optional<Rearrangement> found_;
};

}  // namespace

std::optional<AlignedWeights> align(const WeightMatrix& left, const WeightMatrix& right) {
  if (left.count() != right.count()) return std::nullopt;
  if (left.rows() == right.rows()) return AlignedWeights{{left, right}};
  if (right.transposed().rows() == left.rows()) return AlignedWeights{{left, right.transposed()}};
  if (left.transposed().rows() == right.rows()) return AlignedWeights{{left.transposed(), right}};
  const std::optional<WeightMatrix> reshaped = right.with_rows(left.rows());
  return reshaped ? std::optional(AlignedWeights{{left, *reshaped}}) : std::nullopt;
}

std::optional<Rearrangement> find_rearrangement(const AlignedWeights& weights,
                                                const WeightContext& context) {
  return Search(weights, context).run();
}

}  // namespace netloupe::compare
