// Measures how far two weight matrices are apart, a tile at a time.
#pragma once

#include <array>
#include <cmath>
#include <optional>

#include "compare/matching.h"
#include "compare/precision.h"

namespace netloupe::compare {

// Two matrices of the same size, and how to line them up.
struct AlignedWeights {
  uint64_t rows() const { return matrices[kLeft].rows(); }
  uint64_t columns() const { return matrices[kLeft].columns(); }
  // Reads with the orders applied, but not the scales.
  void read(size_t side, Indexes rows, Indexes columns, Floats& out) const;
  double scale(size_t side, uint64_t row) const;
  // The side whose scales have to be estimated, if only one lacks them.
  std::optional<size_t> fitted_side() const;

  std::array<WeightMatrix, 2> matrices;
  std::array<Floats, 2> scales{Floats{1}, Floats{1}};  // What folds into each row, or into all.
  double folding_noise_share = 0;
  // For each row and column on the left, that on the right. Empty if they are in order.
  Indexes row_order;
  Indexes column_order;
};

// Energies, which are sums of squares.
struct Noise {
  bool is_explained() const { return error <= allowed; }
  double snr_db() const;

  double signal = 0;
  double error = 0;
  double allowed = 0;         // By precision.
  double rescaled_error = 0;  // What remains if each row may be multiplied by any number.
  double product = 0;         // Of the two sides, element by element.
  bool fitted = false;
  uint64_t worst_row = 0;
  double worst_row_snr_db = INFINITY;
};

// The highest ratio that is reported, so that equal weights have a number too.
inline constexpr double kHighestSnrDb = 200;
double decibels(double signal, double error);

// real = number × scale + offset, on each side.
struct RowScaling {
  std::array<double, 2> scale{1, 1};
  std::array<double, 2> offset{0, 0};
  double snr_db = 0;
};

class NoiseMeter {
 public:
  explicit NoiseMeter(AlignedWeights weights);
  // Measures these rows only, and remembers how each was scaled.
  NoiseMeter(AlignedWeights weights, Indexes rows);

  bool done() const { return next_row_ == row_count_; }
  // Measures the next tile, and returns how many elements that had. Fails if they can't be read.
  uint64_t advance(std::array<Floats, 2>& buffers);
  void finish();

  const AlignedWeights& weights() const { return weights_; }
  const Noise& noise() const { return noise_; }
  const std::vector<RowScaling>& row_scalings() const { return row_scalings_; }

 private:
  struct Sums {
    void add(std::span<const double> left, std::span<const double> right,
             const std::array<double, 2>& scales);

    std::array<double, 2> total{};
    std::array<double, 2> energy{};
    double product = 0;
    double error = 0;
  };

  struct TileSize {
    uint64_t rows;
    uint64_t columns;
  };

  TileSize tile_size() const;
  void finish_row(uint64_t row, const Sums& sums);

  AlignedWeights weights_;
  std::array<Precision, 2> precisions_;
  std::optional<size_t> fitted_side_;
  bool is_stored_alike_ = false;
  Indexes chosen_rows_;
  uint64_t row_count_ = 0;
  uint64_t next_row_ = 0;
  uint64_t next_column_ = 0;
  std::vector<Sums> sums_;  // Of the rows that are under way, up to that column.
  Noise noise_;
  std::vector<RowScaling> row_scalings_;
};

}  // namespace netloupe::compare
