// Compares the numbers of one match: its weights, then its scales and shifts.
#pragma once

#include <optional>
#include <vector>

#include "compare/affine.h"
#include "compare/changes.h"
#include "compare/rearrangements.h"

namespace netloupe::compare {

struct WeightPair {
  AlignedWeights aligned;
  WeightContext context;
};

// What there is to compare in a match.
struct WeightPlan {
  std::vector<WeightPair> tensors;
  // Those of linear layers have their scales folded into the tensors.
  struct AffinePair {
    std::array<Affine, 2> sides;
    bool is_folded = false;
    // Of the weights before it. Quantisers correct a bias for the rounding of the weights.
    double weight_noise_share = 0;
  };
  std::vector<AffinePair> affines;
  Changes changes;          // Those that are plain without reading any more.
  uint32_t unreadable = 0;  // Tensors that can't be compared.
};

void plan_layers(const LayerPair& pair, WeightPlan& plan);
// For two linear layers, or for tensors that stand for them.
void plan_linear(const std::array<WeightMatrix, 2>& matrices, std::array<Affine, 2> affines,
                 const WeightContext& context, WeightPlan& plan);
// Adds nothing if either can't be read.
void plan_tensors(const WeightMatrix& left, const WeightMatrix& right, const WeightContext& context,
                  WeightPlan& plan);

struct WeightResult {
  Changes changes;
  std::optional<api::WeightNoise> noise;  // Of the noisiest tensor.
  bool is_exact = true;
  bool is_rearranged = false;  // They agree in another order, which does no harm.
  uint32_t unreadable = 0;
};

class WeightComparer {
 public:
  explicit WeightComparer(WeightPlan plan);

  bool done() const { return next_ == plan_.tensors.size(); }
  // Reads one tile, and returns how many elements that had.
  uint64_t advance(std::array<Floats, 2>& buffers);
  // Complete once it is done.
  WeightResult& result() { return result_; }

 private:
  void compare_affine(const WeightPlan::AffinePair& pair);
  void finish_pass();
  void record(const Noise& noise);

  WeightPlan plan_;
  size_t next_ = 0;
  std::optional<NoiseMeter> meter_;
  // During a second pass in another order: the first pass's noise, and what that order would mean.
  std::optional<std::pair<Noise, api::Change>> first_pass_;
  WeightResult result_;
};

// "38.9"
std::string decibel_text(double decibels);

}  // namespace netloupe::compare
