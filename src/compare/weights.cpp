#include "compare/weights.h"

#include <algorithm>
#include <utility>

#include "io/error.h"

namespace netloupe::compare {
namespace {

using ops::Op;

// Quantisers move a bias to make up for the mean error of its weights: by up to 10 dB of it.
constexpr double kBiasCorrectionShare = 0.1;

// 60 dB. Converters fold with epsilons of their own: Keras raises 1e-5 to 1.001e-5.
constexpr double kFoldingShare = 1e-6;
constexpr uint64_t kRowsTriedForFactor = 8;

bool has_data(const WeightMatrix& matrix) {
  const TensorPtr& tensor = matrix.stored().tensor;
  return tensor && tensor->unavailable.empty() && tensor->type != ElementType::kString;
}

bool has_affine(const Layer& layer) {
  return layer.kind == LayerKind::kLinear || layer.kind == LayerKind::kAffine ||
         layer.kind == LayerKind::kNormalization;
}

// The channels of the image that the layer flattens, if those are its last axis; else 0.
uint64_t channels_flattened_last(const LayerGraph& graph, const Layer& layer) {
  if (layer.op == Op::kConvolution && layer.weights->input_channels() < layer.weights->columns()) {
    return 0;
  }
  if (layer.inputs.empty() || layer.inputs.front().value == kNone) return 0;
  ValueId image = layer.inputs.front().value;
  for (const NodeId node : graph.layout_path(layer.inputs.front())) {
    if (!ops::is_reshape(graph.flow.op(node).op)) break;
    image = graph.flow.op(node).operand(size_t{0});
  }
  if (image == kNone) return 0;
  const std::optional<Shape>& shape = graph.value(image).shape;
  return shape && shape->size() > 2
             ? static_cast<uint64_t>(std::max<int64_t>(shape->back().size, 0))
             : 0;
}

// Whether it makes the queries or keys of an attention whose scale a converter may have moved.
bool may_hold_attention_scale(const LayerPair& pair) {
  std::array<std::optional<double>, 2> scales;
  for (const size_t side : {kLeft, kRight}) {
    const std::vector<LayerId>& users = pair.layer(side).users;
    if (users.size() != 1) return false;
    const Layer& user = pair.graph(side).layers[users.front()];
    if (user.op != Op::kAttention || user.inputs.size() < 3) return false;
    if (user.inputs[2].from == pair.ids[side]) return false;
    scales[side] = find(parameters_of(pair.graph(side), user), "scale").as_float();
  }
  return !scales[kLeft] || !scales[kRight];
}

// The factor by which all of the right side is larger, if there is one other than 1.
std::optional<double> common_factor(AlignedWeights weights) {
  const auto measure = [&] {
    NoiseMeter meter(weights, index_range(0, std::min(weights.rows(), kRowsTriedForFactor)));
    meter.finish();
    return meter.noise();
  };
  std::optional<double> found;
  failure_of([&] {
    const Noise noise = measure();
    const double factor = noise.product / noise.signal;
    if (noise.is_explained() || noise.fitted || !(factor > 0)) return;
    for (double& scale : weights.scales[kLeft]) scale *= factor;
    if (measure().is_explained()) found = factor;
  });
  return found;
}

void plan_linear_layers(const LayerPair& pair, WeightPlan& plan) {
  const Layer& left = pair.layer(kLeft);
  const Layer& right = pair.layer(kRight);
  if (!left.weights || !right.weights) {
    const bool has_weights = !constants_of(pair.graph(kLeft), left).empty() ||
                             !constants_of(pair.graph(kRight), right).empty();
    plan.unreadable += has_weights ? 1 : 0;
    return;
  }
  // Another shape has been reported already.
  if (left.weights->rows() != right.weights->rows()) return;
  if (left.weights->count() != right.weights->count()) return;

  WeightContext context{.is_layer = true};
  context.flattened_channels_last = {channels_flattened_last(pair.graph(kLeft), left),
                                     channels_flattened_last(pair.graph(kRight), right)};
  if (context.flattened_channels_last[kLeft] == context.flattened_channels_last[kRight]) {
    context.flattened_channels_last = {};
  }
  std::array affines{affine_of(pair.graph(kLeft), left), affine_of(pair.graph(kRight), right)};
  if (may_hold_attention_scale(pair)) {
    WeightPlan trial;
    plan_linear({*left.weights, *right.weights}, affines, context, trial);
    if (const auto factor =
            trial.tensors.empty() ? std::nullopt : common_factor(trial.tensors[0].aligned)) {
      affines[kLeft].multiply(Floats{*factor});
      const std::string text = cat(std::round(*factor * 1e4) / 1e4);
      plan.changes.push_back({"scale", "1", text, false,
                              cat("multiplied by ", text, ", presumably the attention's scale")});
    }
  }
  plan_linear({*left.weights, *right.weights}, std::move(affines), context, plan);
}

// Masks hold any number that a softmax turns into 0.
void compare_scalars(double left, double right, double share, WeightPlan& plan) {
  constexpr double kMasking = -1e4;
  if (left == right || (std::isnan(left) && std::isnan(right))) return;
  const bool is_rounded =
      std::isfinite(left) && (left - right) * (left - right) <= share * left * left;
  const bool matters = !is_rounded && !(left <= kMasking && right <= kMasking);
  plan.changes.push_back(change_of("constant", real_text(left), real_text(right), matters));
}

// Pairs them in order, passing over those that a compiler has added.
void plan_constants(const LayerPair& pair, WeightPlan& plan) {
  std::array<std::vector<WeightMatrix>, 2> matrices;
  for (const size_t side : {kLeft, kRight}) {
    for (const ValueId constant : constants_of(pair.graph(side), pair.layer(side))) {
      const auto matrix = WeightMatrix::of_operand(pair.graph(side).flow, constant);
      if (matrix) matrices[side].push_back(*matrix);
    }
  }
  const Op op = pair.layer(kLeft).op;
  const bool has_own_order = ops::is_opaque(op) || ops::family_of(op) == Op::kRecurrent;
  if (has_own_order && !pair.is_same_format()) {
    plan.unreadable +=
        static_cast<uint32_t>(std::min(matrices[kLeft].size(), matrices[kRight].size()));
    return;
  }
  const bool pairs_all = matrices[kLeft].size() == matrices[kRight].size();
  size_t next = 0;
  for (const WeightMatrix& left : matrices[kLeft]) {
    if (next == matrices[kRight].size()) break;
    const WeightMatrix& right = matrices[kRight][next];
    const auto scalar = [&](size_t side, const WeightMatrix& matrix) {
      return pair.graph(side).flow.scalar(matrix.stored_id());
    };
    if (left.count() == 1 && right.count() == 1 && scalar(kLeft, left) && scalar(kRight, right)) {
      compare_scalars(*scalar(kLeft, left), *scalar(kRight, right),
                      noise_share(left.coarsest_type()) + noise_share(right.coarsest_type()), plan);
    } else if (left.count() == right.count() || (pairs_all && pair.is_same_format())) {
      plan_tensors(left, right, {}, plan);
    } else if (pairs_all) {
      ++plan.unreadable;
    }
    if (pairs_all || left.count() == right.count()) ++next;
  }
}

api::Change unexplained(const Noise& noise) {
  const std::string ratio = decibel_text(noise.snr_db()) + " dB";
  std::string text = cat("its weights differ by more than precision explains: ", ratio);
  if (!noise.fitted && noise.rescaled_error <= noise.allowed && noise.signal > 0) {
    text = cat("its weights are rescaled channel by channel: ", ratio);
  }
  return {"weights", "", ratio, true, std::move(text)};
}

}  // namespace

std::string decibel_text(double decibels) { return cat(std::round(decibels * 10) / 10 + 0.0); }

void plan_tensors(const WeightMatrix& left, const WeightMatrix& right, const WeightContext& context,
                  WeightPlan& plan) {
  const std::optional<AlignedWeights> aligned = align(left, right);
  if (left.count() != right.count()) {
    plan.changes.push_back(change_of("weights' shape", shape_text(*left.stored().shape),
                                     shape_text(*right.stored().shape), true));
  } else if (!aligned || !has_data(left) || !has_data(right) ||
             left.is_as_stored() != right.is_as_stored()) {
    ++plan.unreadable;
  } else {
    plan.tensors.push_back({*aligned, context});
  }
}

void plan_linear(const std::array<WeightMatrix, 2>& matrices, std::array<Affine, 2> affines,
                 const WeightContext& context, WeightPlan& plan) {
  const auto fits = [&](const Vector& scale) {
    return scale && (scale->size() == 1 || scale->size() == matrices[kLeft].rows());
  };
  if (!fits(affines[kLeft].scale) || !fits(affines[kRight].scale)) {
    ++plan.unreadable;
    return;
  }
  const size_t planned = plan.tensors.size();
  plan_tensors(matrices[kLeft], matrices[kRight], context, plan);
  if (plan.tensors.size() == planned) return;

  AlignedWeights& aligned = plan.tensors.back().aligned;
  if (*affines[kLeft].scale != *affines[kRight].scale) {
    aligned.folding_noise_share =
        std::max(kFoldingShare, affines[kLeft].noise_share + affines[kRight].noise_share);
  }
  double weight_share = aligned.folding_noise_share;
  for (const size_t side : {kLeft, kRight}) {
    aligned.scales[side] = *affines[side].scale;

    const WeightMatrix& matrix = matrices[side];
    const bool is_quantized = is_integer(matrix.coarsest_type()) || can_dequantize(matrix.stored());
    weight_share = std::max(
        weight_share, is_quantized ? kBiasCorrectionShare : noise_share(matrix.coarsest_type()));
  }
  plan.affines.push_back({std::move(affines), true, weight_share});
}

void plan_layers(const LayerPair& pair, WeightPlan& plan) {
  const Layer& left = pair.layer(kLeft);
  const Layer& right = pair.layer(kRight);
  if (left.kind != right.kind) return;
  if (left.kind == LayerKind::kLinear) {
    plan_linear_layers(pair, plan);
  } else if (has_affine(left)) {
    plan.affines.push_back(
        {{affine_of(pair.graph(kLeft), left), affine_of(pair.graph(kRight), right)}});
  } else if (left.op == right.op) {
    plan_constants(pair, plan);
  }
}

WeightComparer::WeightComparer(WeightPlan plan) : plan_(std::move(plan)) {
  result_.changes = std::move(plan_.changes);
  result_.unreadable = plan_.unreadable;
  for (const WeightPlan::AffinePair& pair : plan_.affines) compare_affine(pair);
}

void WeightComparer::compare_affine(const WeightPlan::AffinePair& pair) {
  const auto& [left, right] = pair.sides;
  const double share = std::max({left.noise_share + right.noise_share, pair.weight_noise_share,
                                 noise_share(ElementType::kFloat32)});
  const auto compare = [&](const char* what, const Vector& ours, const Vector& theirs,
                           double floor) {
    const bool is_readable =
        ours && theirs && left.has_unscaled_integers == right.has_unscaled_integers;
    const size_t count = is_readable ? std::max(ours->size(), theirs->size()) : 0;
    if (!is_readable ||
        (ours->size() != theirs->size() && std::min(ours->size(), theirs->size()) > 1)) {
      result_.unreadable += pair.is_folded ? 0 : 1;
      return;
    }
    double signal = 0;
    double error = 0;
    for (size_t index = 0; index < count; ++index) {
      const double one = at_channel(*ours, index);
      const double other = at_channel(*theirs, index);
      if (std::isfinite(one)) signal += one * one;
      if (one != other && !(std::isnan(one) && std::isnan(other)))
        error += (one - other) * (one - other);
    }
    result_.is_exact &= error == 0;
    if (error <= share * std::max(signal, floor * static_cast<double>(count))) return;
    if (count == 1) {
      result_.changes.push_back(change_of(what, real_text(static_cast<float>(ours->front())),
                                          real_text(static_cast<float>(theirs->front())), true));
      return;
    }
    const std::string ratio = decibel_text(decibels(signal, error)) + " dB";
    result_.changes.push_back(
        {what, "", ratio, true,
         cat("its ", what, " differs by more than precision explains: ", ratio)});
  };
  if (!pair.is_folded) compare("scale", left.scale, right.scale, 0);
  compare("bias", left.shift, right.shift, std::max(left.shift_energy, right.shift_energy));
}

uint64_t WeightComparer::advance(std::array<Floats, 2>& buffers) {
  uint64_t elements = 0;
  const auto step = [&] {
    if (!meter_) meter_.emplace(plan_.tensors[next_].aligned);
    elements = meter_->advance(buffers);
    if (meter_->done()) finish_pass();
  };
  if (failure_of(step)) {
    ++result_.unreadable;
    meter_.reset();
    first_pass_.reset();
  }
  if (!meter_) ++next_;
  return elements;
}

void WeightComparer::finish_pass() {
  const Noise noise = meter_->noise();
  meter_.reset();
  if (first_pass_) {
    const auto [first, change] = *std::exchange(first_pass_, std::nullopt);
    result_.is_exact = false;
    result_.changes.push_back(noise.is_explained() ? change : unexplained(first));
    // A harmful order is noise to the network.
    result_.is_rearranged = noise.is_explained() && !change.matters;
    record(result_.is_rearranged ? noise : first);
    return;
  }
  if (!noise.is_explained()) {
    const WeightPair& pair = plan_.tensors[next_];
    if (std::optional<Rearrangement> found = find_rearrangement(pair.aligned, pair.context)) {
      first_pass_ = {noise, std::move(found->change)};
      meter_.emplace(std::move(found->weights));
      return;
    }
    result_.changes.push_back(unexplained(noise));
  }
  record(noise);
}

void WeightComparer::record(const Noise& noise) {
  const bool is_exact = noise.error == 0 && !noise.fitted;
  result_.is_exact &= is_exact;
  if (result_.noise && result_.noise->snr_db <= noise.snr_db()) return;
  result_.noise = {noise.snr_db(), is_exact, noise.fitted, static_cast<uint32_t>(noise.worst_row),
                   std::min(noise.worst_row_snr_db, noise.snr_db())};
}

}  // namespace netloupe::compare
