#include "compare/noise.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "compare/affine.h"

namespace netloupe::compare {
namespace {

// Elements in a tile. Small ones stay in the processor's cache. Where rows lie across the file, a
// large one takes fewer reads.
constexpr uint64_t kSmallTile = 1 << 15;
constexpr uint64_t kLargeTile = 1 << 20;
constexpr uint64_t kLeastColumnsAtOnce = 64;
constexpr uint64_t kMostRowsAtOnce = 1 << 16;
// A channel with less than this share of the mean energy is dead, and its noise means nothing.
constexpr double kLeastLiveShare = 1e-6;

void reorder(const Indexes& order, Indexes& indexes) {
  if (order.empty()) return;
  for (uint64_t& index : indexes) index = order[static_cast<size_t>(index)];
}

// NaN and infinities that both sides share are no difference. Any other is as large as can be.
void replace_non_finite(std::span<double> left, std::span<double> right) {
  constexpr double kLarge = 1e30;
  for (size_t index = 0; index < left.size(); ++index) {
    double& one = left[index];
    double& other = right[index];
    if (std::abs(one) < kLarge && std::abs(other) < kLarge) continue;
    const bool agree = one == other || (std::isnan(one) && std::isnan(other));
    one = 0;
    other = agree ? 0 : kLarge;
  }
}

}  // namespace

void AlignedWeights::read(size_t side, Indexes rows, Indexes columns, Floats& out) const {
  if (side == kRight) {
    reorder(row_order, rows);
    reorder(column_order, columns);
  }
  matrices[side].read(rows, columns, out);
}

double AlignedWeights::scale(size_t side, uint64_t row) const {
  if (side == kRight && !row_order.empty()) row = row_order[static_cast<size_t>(row)];
  return at_channel(scales[side], row);
}

std::optional<size_t> AlignedWeights::fitted_side() const {
  const bool left_lacks = matrices[kLeft].lacks_scales();
  if (left_lacks == matrices[kRight].lacks_scales()) return std::nullopt;
  return left_lacks ? kLeft : kRight;
}

double decibels(double signal, double error) {
  if (error <= 0) return kHighestSnrDb;
  const double ratio = 10 * std::log10(signal / error);
  return std::isnan(ratio) ? -kHighestSnrDb : std::clamp(ratio, -kHighestSnrDb, kHighestSnrDb);
}

double Noise::snr_db() const { return decibels(signal, error); }

void NoiseMeter::Sums::add(std::span<const double> left, std::span<const double> right,
                           const std::array<double, 2>& scales) {
  // Clang's portable vectors become SIMD in WebAssembly and natively.
  using Pair [[gnu::vector_size(2 * sizeof(double))]] = double;
  Pair left_total{}, right_total{}, left_energy{}, right_energy{}, products{}, errors{};
  const auto accumulate = [&] [[gnu::always_inline]] (Pair one, Pair other) {
    left_total += one;
    right_total += other;
    left_energy += one * one;
    right_energy += other * other;
    products += one * other;
    errors += (one - other) * (one - other);
  };
  const double left_scale = scales[kLeft];
  const double right_scale = scales[kRight];
  const double* ours = left.data();
  const double* theirs = right.data();
  for (const double* end = ours + left.size() / 2 * 2; ours != end; ours += 2, theirs += 2) {
    Pair one;
    Pair other;
    std::memcpy(&one, ours, sizeof one);
    std::memcpy(&other, theirs, sizeof other);
    accumulate(one * left_scale, other * right_scale);
  }
  if (left.size() % 2 == 1) accumulate(Pair{*ours * left_scale, 0}, Pair{*theirs * right_scale, 0});

  const auto sum = [](Pair pair) { return pair[0] + pair[1]; };
  total[kLeft] += sum(left_total);
  total[kRight] += sum(right_total);
  energy[kLeft] += sum(left_energy);
  energy[kRight] += sum(right_energy);
  product += sum(products);
  error += sum(errors);
}

NoiseMeter::NoiseMeter(AlignedWeights weights)
    : weights_(std::move(weights)),
      precisions_{Precision(weights_.matrices[kLeft]), Precision(weights_.matrices[kRight])},
      fitted_side_(weights_.fitted_side()),
      row_count_(weights_.rows()) {
  noise_.fitted = fitted_side_.has_value();
  // Nothing had to be rounded between two plain tensors of one type, unless it was computed anew.
  const auto is_plain = [&](size_t side) {
    const WeightMatrix& matrix = weights_.matrices[side];
    return !can_dequantize(matrix.stored()) && matrix.coarsest_type() == matrix.stored().type;
  };
  is_stored_alike_ =
      weights_.matrices[kLeft].stored().type == weights_.matrices[kRight].stored().type &&
      is_plain(kLeft) && is_plain(kRight) && weights_.scales[kLeft] == weights_.scales[kRight];
}

NoiseMeter::NoiseMeter(AlignedWeights weights, Indexes rows) : NoiseMeter(std::move(weights)) {
  row_count_ = rows.size();
  chosen_rows_ = std::move(rows);
}

NoiseMeter::TileSize NoiseMeter::tile_size() const {
  const bool left_has_rows = weights_.matrices[kLeft].has_contiguous_rows();
  const bool right_has_rows = weights_.matrices[kRight].has_contiguous_rows();
  if (!left_has_rows && !right_has_rows) {
    const uint64_t rows = std::min(row_count_, kMostRowsAtOnce);
    return {rows, std::min(kLargeTile / rows, std::max(kSmallTile / rows, kLeastColumnsAtOnce))};
  }
  const uint64_t columns = std::min(weights_.columns(), kLargeTile / 4);
  const uint64_t elements = left_has_rows && right_has_rows ? kSmallTile : kLargeTile;
  return {std::clamp<uint64_t>(elements / columns, 1, kMostRowsAtOnce), columns};
}

uint64_t NoiseMeter::advance(std::array<Floats, 2>& buffers) {
  const TileSize tile = tile_size();
  const auto columns =
      static_cast<size_t>(std::min(tile.columns, weights_.columns() - next_column_));
  Indexes rows = index_range(next_row_, std::min(tile.rows, row_count_ - next_row_));
  reorder(chosen_rows_, rows);
  for (const size_t side : {kLeft, kRight}) {
    weights_.read(side, rows, index_range(next_column_, columns), buffers[side]);
  }

  if (next_column_ == 0) sums_.assign(rows.size(), {});
  next_column_ = (next_column_ + columns) % weights_.columns();
  for (size_t index = 0; index < rows.size(); ++index) {
    const auto left = std::span(buffers[kLeft]).subspan(index * columns, columns);
    const auto right = std::span(buffers[kRight]).subspan(index * columns, columns);
    std::array scales{weights_.scale(kLeft, rows[index]), weights_.scale(kRight, rows[index])};
    replace_non_finite({&scales[kLeft], 1}, {&scales[kRight], 1});
    if (fitted_side_) scales[*fitted_side_] = 1;

    Sums sums = sums_[index];
    sums.add(left, right, scales);
    if (!std::isfinite(sums.error + sums.energy[kLeft] + sums.energy[kRight])) {
      replace_non_finite(left, right);
      sums = sums_[index];
      sums.add(left, right, scales);
    }
    sums_[index] = sums;
    if (next_column_ == 0) finish_row(rows[index], sums);
  }
  return rows.size() * columns;
}

void NoiseMeter::finish() {
  std::array<Floats, 2> buffers;
  while (!done()) advance(buffers);
}

void NoiseMeter::finish_row(uint64_t row, const Sums& sums) {
  const uint64_t columns = weights_.columns();
  const size_t reference = fitted_side_ == kLeft ? kRight : kLeft;
  const size_t other = 1 - reference;
  const double signal = sums.energy[reference];
  RowScaling scaling{{weights_.scale(kLeft, row), weights_.scale(kRight, row)}};
  double error = sums.error;
  double rescaled_error = signal;
  double allowed = weights_.folding_noise_share * signal;

  if (fitted_side_) {
    // Least squares: reference = other × scale + offset.
    const auto count = static_cast<double>(columns);
    const double variance = sums.energy[other] - sums.total[other] * sums.total[other] / count;
    const double covariance = sums.product - sums.total[kLeft] * sums.total[kRight] / count;
    const double scale = variance > 0 ? covariance / variance : 0;
    error = signal - sums.total[reference] * sums.total[reference] / count - scale * covariance;
    error = rescaled_error = std::max(error, 0.0);
    scaling.scale[other] = scale;
    scaling.offset[other] = (sums.total[reference] - scale * sums.total[other]) / count;
    allowed += Precision::rounding_noise(scale, columns) +
               precisions_[reference].allowed_noise(row, columns, scaling.scale[reference], signal);
  } else {
    if (sums.energy[other] > 0) rescaled_error -= sums.product * sums.product / sums.energy[other];
    for (const size_t side : {kLeft, kRight}) {
      allowed += precisions_[side].allowed_noise(row, columns, scaling.scale[side], signal);
    }
    if (is_stored_alike_) allowed = noise_share(ElementType::kFloat32) * signal;
  }

  scaling.snr_db = decibels(signal, error);
  const bool is_live = signal * static_cast<double>(next_row_) >= kLeastLiveShare * noise_.signal;
  if (is_live && signal > 0 && scaling.snr_db < noise_.worst_row_snr_db) {
    noise_.worst_row = row;
    noise_.worst_row_snr_db = scaling.snr_db;
  }
  noise_.signal += signal;
  noise_.error += error;
  noise_.allowed += allowed;
  noise_.rescaled_error += rescaled_error;
  noise_.product += sums.product;
  if (!chosen_rows_.empty()) row_scalings_.push_back(scaling);
  ++next_row_;
}

}  // namespace netloupe::compare
