// The sentence that sums a comparison up.
#include <algorithm>
#include <cmath>

#include "compare/comparison.h"
#include "io/text.h"

namespace netloupe::compare {
namespace {

using api::Verdict;

std::string counted(uint64_t count, std::string_view noun) {
  return cat(count_text(count), " ", noun, count == 1 ? "" : "s");
}

// Counts words, and lists the commonest.
class WordCounts {
 public:
  void add(std::string_view word) {
    constexpr size_t kMostWords = 64;
    const auto found = std::ranges::find(counts_, word, &Count::second);
    if (found != counts_.end()) {
      ++found->first;
    } else if (counts_.size() < kMostWords) {
      counts_.emplace_back(1, word);
    }
  }

  bool empty() const { return counts_.empty(); }

  std::string commonest(size_t most, std::string_view separator) {
    std::ranges::stable_sort(counts_, std::greater(), &Count::first);
    std::vector<std::string> words;
    for (const auto& [count, word] : counts_) {
      words.emplace_back(words.size() < most ? word : "…");
      if (words.size() > most) break;
    }
    return join(words, separator);
  }

 private:
  using Count = std::pair<uint32_t, std::string_view>;
  std::vector<Count> counts_;
};

class Clauses {
 public:
  Clauses(const Comparison& comparison, const api::ComparisonSummary& summary)
      : rows_(comparison.rows()),
        summary_(summary),
        hides_layers_(comparison.hides_layers()),
        noun_(is_weight_file(comparison.model(kLeft)) || is_weight_file(comparison.model(kRight))
                  ? "tensor"
                  : "layer") {}

  std::string sentence() {
    if (!summary_.related && hides_layers_) {
      return "The two models can't be matched, since one is compiled and doesn't tell its layers.";
    }
    if (!summary_.related) {
      return cat("The two models are unrelated: too few of their ", noun_, "s are alike.");
    }
    add_changed();
    add_count("normalization", "folded", "normalisation", " folded");
    add_count("activation", "fused", "activation", " fused");
    add_layout();
    add_left_over(kLeft, "dropped");
    add_left_over(kRight, "added");
    add_input_type();
    add_types();
    add_noise();
    if (!clauses_.empty()) return capitalized(join(clauses_, ", ")) + ".";

    const bool is_whole = summary_.weights_compared && summary_.notes.empty();
    const bool is_identical = summary_.equivalent == 0 && summary_.identical == summary_.rows;
    const char* whole = noun_ == "layer" ? "The two models" : "All tensors";
    return cat(is_whole ? whole : "The two structures", " are ",
               is_identical ? "identical" : "equivalent",
               summary_.ends.empty() ? "." : ", but for their inputs and outputs.");
  }

 private:
  static std::string capitalized(std::string text) {
    if (text.front() >= 'a' && text.front() <= 'z') text.front() += 'A' - 'a';
    return text;
  }

  void add_changed() {
    if (summary_.changed == 0) return;
    WordCounts causes;
    for (const Row& row : rows_) {
      for (const api::Change& change : row.changes) {
        if (change.matters) causes.add(change.what);
      }
    }
    clauses_.push_back(
        cat(counted(summary_.changed, noun_), " changed (", causes.commonest(3, ", "), ")"));
  }

  uint64_t count_changes(std::string_view what, std::string_view right) const {
    return std::ranges::count_if(rows_, [&](const Row& row) {
      return std::ranges::any_of(row.changes, [&](const api::Change& change) {
        return change.what == what && change.right == right;
      });
    });
  }

  void add_count(std::string_view what, std::string_view right, std::string_view noun,
                 std::string_view verb) {
    if (const uint64_t count = count_changes(what, right)) {
      clauses_.push_back(cat(counted(count, noun), verb));
    }
  }

  void add_layout() {
    for (const std::string_view layout : {"channels last", "channels first"}) {
      if (count_changes("layout", layout) > 0) clauses_.emplace_back(layout);
    }
  }

  void add_left_over(size_t side, std::string_view verb) {
    const uint32_t count = side == kLeft ? summary_.only_left : summary_.only_right;
    if (count == 0) return;
    WordCounts labels;
    bool is_at_end = noun_ == "layer";
    for (const Row& row : rows_) {
      const RowPart& part = row.parts[side];
      if (!row.computes || row.is_match() || part.main == kNone) continue;
      labels.add(part.label);
      is_at_end &= !row.precedes_match && part.graph == 0;
    }
    clauses_.push_back(cat(counted(count, noun_), " ", verb, is_at_end ? " at the end" : "",
                           labels.empty() ? "" : cat(" (", labels.commonest(3, ", "), ")")));
  }

  void add_input_type() {
    WordCounts types;
    for (const api::Change& change : summary_.ends) {
      if (change.what == "dtype" && change.text.starts_with("input")) types.add(change.right);
    }
    if (!types.empty()) clauses_.push_back("input " + types.commonest(3, "/"));
  }

  void add_types() {
    WordCounts types;
    for (const Row& row : rows_) {
      const auto change = std::ranges::find(row.changes, "dtype", &api::Change::what);
      const bool has_weights =
          row.layers.empty() || row.layers.front().layer(kLeft).kind == LayerKind::kLinear;
      if (has_weights && change != row.changes.end()) types.add(change->right);
    }
    if (!types.empty()) clauses_.push_back("weights " + types.commonest(3, "/"));
  }

  void add_noise() {
    // Unrelated numbers of the same size give -3 dB, or a little over 0 once they are fitted.
    constexpr double kUnrelatedSnrDb = 3;
    const api::WeightNoise* worst = nullptr;
    uint32_t measured = 0;
    uint32_t unrelated = 0;
    for (const Row& row : rows_) {
      measured += row.noise ? 1 : 0;
      unrelated += row.noise && row.noise->snr_db < kUnrelatedSnrDb ? 1 : 0;
      if (row.noise && (!worst || row.noise->snr_db < worst->snr_db)) worst = &*row.noise;
    }
    if (!worst || worst->exact || !summary_.weights_compared) return;
    if (unrelated > 2 && 2 * unrelated > measured) {
      clauses_.emplace_back("and most weights are unrelated, as after another training");
      return;
    }
    clauses_.push_back(cat("worst ", noun_, " ", std::lround(worst->snr_db), " dB",
                           worst->fitted ? " with fitted scales" : ""));
  }

  const std::vector<Row>& rows_;
  const api::ComparisonSummary& summary_;
  bool hides_layers_;
  std::string_view noun_;
  std::vector<std::string> clauses_;
};

}  // namespace

api::ComparisonSummary Comparison::summary() const {
  api::ComparisonSummary summary{.related = is_related_,
                                 .weights_compared = rows_with_weights_compared_ == rows_.size(),
                                 .ends = ends_,
                                 .rows = static_cast<uint32_t>(rows_.size())};
  bool has_noise = false;
  uint32_t unverified = 0;
  for (const Row& row : rows_) {
    const Verdict verdict = row.verdict();
    summary.identical += verdict == Verdict::kIdentical ? 1 : 0;
    summary.equivalent += verdict == Verdict::kEquivalent ? 1 : 0;
    summary.changed += verdict == Verdict::kChanged ? 1 : 0;
    summary.only_left += verdict == Verdict::kOnlyLeft && row.computes ? 1 : 0;
    summary.only_right += verdict == Verdict::kOnlyRight && row.computes ? 1 : 0;
    has_noise |= row.noise.has_value();
    unverified += std::ranges::any_of(row.layers, has_unknown_parameters) ? 1 : 0;
  }
  summary.passes =
      is_related_ && summary.changed == 0 && summary.only_left == 0 && summary.only_right == 0;

  if (unreadable_tensors_ > 0 && has_noise) {
    summary.notes.push_back(cat(
        counted(unreadable_tensors_, "tensor"),
        " could not be read or lined up on both sides. Only the structure was compared there."));
  } else if (unreadable_tensors_ > 0) {
    summary.notes.emplace_back(
        "The weights are missing or can't be read, so only the structure was compared.");
  }
  if (unverified > 0) {
    summary.notes.push_back(
        cat("The parameters of ", counted(unverified, "layer"),
            " were not all compared: a file doesn't give them in a known form."));
  }
  summary.text = Clauses(*this, summary).sentence();
  return summary;
}

}  // namespace netloupe::compare
