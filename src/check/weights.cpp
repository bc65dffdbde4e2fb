#include "check/weights.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "check/uses.h"
#include "io/error.h"
#include "tensor/reader.h"

namespace netloupe::check {
namespace {

constexpr size_t kPieceBytes = 4 << 20;
constexpr uint64_t kFewestForSaturation = 16;
constexpr uint64_t kElementsPerStoredByte = 256;
constexpr uint64_t kMostScales = 1 << 22;

// 0 unless its stored numbers are quantised.
uint64_t scale_count(const Value& value, const Floats& decoder_scales) {
  if (!decoder_scales.empty() || !value.quantization) return decoder_scales.size();
  const std::optional<BlockScales>& blocks = value.quantization->blocks;
  if (blocks && blocks->unpacked) return 0;
  const std::optional<ScaleGrid> grid = ScaleGrid::of(value.quantization, value.tensor->dims);
  return grid ? grid->block_count() : 0;
}

bool scales_misfit(const Value& value) {
  const Quantization* quantization = value.quantization.get();
  return quantization && quantization->scale.size() > 1 && quantization->axis &&
         element_count(value.tensor->dims) > 0U && !can_dequantize(value);
}

std::string share_text(uint64_t part, uint64_t whole) {
  return cat(count_text(part), " of ", count_text(whole), " elements ", part == 1 ? "is" : "are");
}

}  // namespace

WeightScan::WeightScan(const Model& model, bool is_strict, api::WeightReport& report)
    : model_(model), is_strict_(is_strict), report_(report), findings_(model, report.findings) {
  if (is_strict) report_missing_files();
  NameIndex seen;
  for (GraphId graph = 0; graph < model.graphs.size(); ++graph) {
    const std::vector<uint8_t> uses = uses_in(model, graph);
    for (ValueId value = 0; value < uses.size(); ++value)
      consider({graph, value, uses[value]}, seen);
  }
}

const Value& WeightScan::value_of(const Subject& subject) const {
  return model_.graphs[subject.graph].values[subject.value];
}

void WeightScan::add_finding(const Subject& subject, Problem problem, std::string message) {
  findings_.about_value(subject.graph, subject.value, problem, std::move(message));
}

void WeightScan::report_missing_files() {
  for (const std::string& path : model_.missing_files) {
    findings_.about_model(path, Problem::kMissing, "the file is missing. Put it beside the model");
  }
}

void WeightScan::skip(const Subject& subject, const std::string& reason) {
  ++report_.skipped;
  if (is_strict_) add_finding(subject, Problem::kSkipped, "it can't be checked: " + reason);
}

void WeightScan::consider(const Subject& subject, NameIndex& seen) {
  const Value& value = value_of(subject);
  if (value.captured) return;
  if (value.quantization && (subject.uses & kHasOwnScale) == 0) {
    const bool is_decoded =
        value.tensor && value.tensor->decoder && value.tensor->decoder->has_real_values();
    if (!is_decoded) judge_scales(subject, value.quantization->scale, false);
  }
  if (!value.constant || value.type == ElementType::kString) return;
  if (!value.tensor) return skip(subject, "the file holds no data for it");
  const Tensor& tensor = *value.tensor;
  if (tensor.damaged) return add_finding(subject, Problem::kUnreadable, tensor.unavailable);
  if (!tensor.unavailable.empty()) return skip(subject, tensor.unavailable);
  if (tensor.type == ElementType::kString) return;
  if (scales_misfit(value)) {
    add_finding(subject, Problem::kScale,
                cat("its ", count_text(value.quantization->scale.size()),
                    " scales don't fit its shape along axis ", *value.quantization->axis));
  }

  if (!tensor.bytes.empty()) {
    const std::string key =
        cat(reinterpret_cast<uintptr_t>(tensor.bytes.source()), " ", tensor.bytes.file_offset(),
            " ", tensor.bytes.size(), type_name(tensor.type));
    const auto next = static_cast<uint32_t>(constants_.size());
    if (const uint32_t first = seen.insert(key, next); first != next) {
      if (first < next) constants_[first].uses |= subject.uses;
      return;
    }
  }
  // Each sparse tensor is within the limit, but a small file can claim thousands of them.
  const uint64_t count = element_count(tensor.dims).value_or(0);
  const uint64_t claimed = count / kElementsPerStoredByte > tensor.stored_bytes() ? count : 0;
  if (const Limit& limit = limits::kExpandedElements; claimed > limit.most - claimed_elements_) {
    return add_finding(subject, Problem::kUnreadable,
                       cat("with those before it, it is past netloupe's limit of ",
                           count_text(limit.most), " ", limit.what));
  }
  claimed_elements_ += claimed;
  constants_.push_back(subject);
  total_elements_ += count;
}

double WeightScan::progress() const {
  return done() ? 1 : fraction(scanned_elements_, total_elements_);
}

void WeightScan::step() {
  // A tensor costs something however small it is.
  constexpr size_t kLeastCost = 4096;
  for (size_t spent = 0; spent < kPieceBytes && !done(); spent += kLeastCost) {
    spent += scan_next_piece();
  }
}

size_t WeightScan::scan_next_piece() {
  const Subject& subject = constants_[next_];
  const Value& value = value_of(subject);
  const Decoder* decoder = value.tensor->decoder.get();
  const TensorReader reader(value.tensor);
  if (!census_) census_.emplace(value, is_strict_);

  const uint32_t width = byte_width(reader.type());
  const uint64_t position = census_->count();
  const uint64_t count = std::min<uint64_t>(kPieceBytes / width, reader.count() - position);
  const bool is_last_piece = position + count == reader.count();
  buffer_.resize(static_cast<size_t>(count * width));
  Floats decoder_scales;
  const std::optional<std::string> failure = failure_of([&] {
    reader.read(position, buffer_);
    if (is_last_piece && decoder) decoder_scales = decoder->scales();
  });
  if (!failure) {
    census_->add(buffer_);
    scanned_elements_ += count;
    if (!is_last_piece) return buffer_.size();
    ++report_.tensors;
    report_.bytes += value.tensor->stored_bytes();
    judge_scales(subject, decoder_scales, true);
    judge_floats(subject, *census_);
    judge_weights(subject, *census_, scale_count(value, decoder_scales));
  } else if (decoder && decoder->is_presumed()) {
    skip(subject, *failure);
  } else {
    add_finding(subject, Problem::kUnreadable, *failure);
  }
  census_.reset();
  ++next_;
  return buffer_.size();
}

// A channel or a block of zeros has the scale 0, and blockwise schemes use negative ones.
void WeightScan::judge_scales(const Subject& subject, const Floats& scales, bool may_be_negative) {
  const bool are_all_zero = std::ranges::all_of(scales, [](double scale) { return scale == 0; });
  const auto is_bad = [&](double scale) {
    return are_all_zero || !std::isfinite(scale) || (scale < 0 && !may_be_negative);
  };
  const auto bad = static_cast<size_t>(std::ranges::count_if(scales, is_bad));
  if (bad == 0) return;
  const double first = *std::ranges::find_if(scales, is_bad);
  add_finding(subject, Problem::kScale,
              scales.size() == 1 ? cat("its scale is ", first)
                                 : cat(bad, " of ", scales.size(),
                                       " scales are not positive numbers; the first is ", first));
}

void WeightScan::judge_floats(const Subject& subject, const Census& census) {
  const uint64_t count = census.count();
  const uint64_t zeros = census.zeros().value_or(0);
  const bool is_learned = (subject.uses & kLearned) != 0;
  const bool is_used = (subject.uses & (kArithmetic | kWeights)) != 0;
  if ((subject.uses & kQuantScale) != 0) {
    const Floats scales = read_floats(value_of(subject).tensor, kMostScales).value_or(Floats());
    judge_scales(subject, scales, false);
  }
  if (census.nans() > 0 && (is_used || count > 1)) {
    add_finding(subject, Problem::kNan, share_text(census.nans(), count) + " NaN");
  }
  const bool is_mask = !is_learned && census.infinities() + zeros == count;
  if (census.infinities() > 0 && is_used && !is_mask) {
    add_finding(subject, Problem::kInfinity, share_text(census.infinities(), count) + " infinite");
  }

  // A mask's large negative number does its work as minus infinity too.
  const bool is_finite_mask =
      !is_learned && (count == 1 || (zeros > 0 && census.overflows() + zeros == count));
  if (census.overflows() > 0 && is_used && !is_finite_mask) {
    add_finding(subject, Problem::kOverflow,
                share_text(census.overflows(), count) + " too large for float16");
  }
  if (count > 1 && census.denormals() > std::max((count - zeros) / 2, count / 10)) {
    add_finding(subject, Problem::kDenormal, share_text(census.denormals(), count) + " denormal");
  }
}

void WeightScan::judge_weights(const Subject& subject, const Census& census, uint64_t scales) {
  const uint64_t count = census.count();
  if ((subject.uses & kWeights) == 0 || count < 2) return;
  if (census.zeros() == count) {
    add_finding(subject, Problem::kZeros, cat("all ", count_text(count), " elements are zero"));
  }
  // Calibration puts up to two elements per scale at the ends of the range, and with 4 bits the
  // ends are a good part of all values.
  const ElementType type = value_of(subject).tensor->type;
  const uint32_t bits = bit_width(type);
  if (scales == 0 || bits < 4 || count < kFewestForSaturation) return;
  if (census.saturated() > 2 * scales + count / (bits < 8 ? 2 : 10)) {
    add_finding(subject, Problem::kSaturated,
                cat(share_text(census.saturated(), count), " at the ends of ", type_name(type)));
  }
}

}  // namespace netloupe::check
