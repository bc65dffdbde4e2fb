#include "view/groups/repeats.h"

#include <algorithm>
#include <tuple>

#include "model/builder.h"
#include "sort/sort.h"
#include "view/groups/names.h"

namespace netloupe::view {
namespace {

// A motif is this many operators in a row. One that recurs at an even pace marks the blocks.
constexpr uint32_t kMotifLength = 4;
constexpr uint32_t kSmallestBlock = 3;
constexpr uint32_t kFewestBlocks = 3;
constexpr int64_t kMatchScore = 3;  // Against -1 for an operator that a block doesn't have.
constexpr double kLeastLikeness = 0.7;

bool is_near(uint32_t gap, uint32_t period) {
  return 4 * gap >= 3 * period && 4 * gap <= 5 * period;
}

}  // namespace

// Places where one motif recurs, about a period apart.
struct Repeats::Recurrence {
  std::vector<uint32_t> positions;
  uint32_t period = 0;

  // How many nodes its blocks would cover.
  uint32_t reach() const {
    if (positions.size() < kFewestBlocks || period < kSmallestBlock) return 0;
    return positions.back() - positions.front() + period;
  }
};

Repeats::Repeats(const Graph& graph, const Sequence& sequence)
    : graph_(graph), sequence_(sequence) {
  NameIndex index;
  for (const Step& step : sequence.steps) {
    types_.push_back(index.insert(step.label(graph), static_cast<uint32_t>(types_.size())));
  }
}

Repeats::Recurrence Repeats::widest_recurrence(const Run& within) const {
  NameIndex motifs;
  std::vector<Recurrence> recurrences;  // The latest of each motif.
  Recurrence widest;
  const auto compete = [&](const Recurrence& recurrence) {
    if (recurrence.reach() > widest.reach()) widest = recurrence;
  };
  for (uint32_t position = within.begin; position + kMotifLength <= within.end; ++position) {
    const std::string_view motif(reinterpret_cast<const char*>(&types_[position]),
                                 kMotifLength * sizeof(uint32_t));
    const uint32_t index = motifs.insert(motif, static_cast<uint32_t>(recurrences.size()));
    if (index == recurrences.size()) recurrences.emplace_back();
    Recurrence& recurrence = recurrences[index];
    if (!recurrence.positions.empty()) {
      const uint32_t gap = position - recurrence.positions.back();
      if (!is_near(gap, recurrence.period)) {
        compete(recurrence);
        recurrence = {{recurrence.positions.back()}, gap};
      }
    }
    recurrence.positions.push_back(position);
  }
  for (const Recurrence& recurrence : recurrences) compete(recurrence);
  return widest;
}

// For each position of the run, whether the named steps on both sides share a numbered scope.
std::vector<bool> Repeats::splits_scope(const Run& run) const {
  std::vector<bool> splits(run.size());
  std::string_view latest;
  uint32_t after_latest = 0;
  for (uint32_t offset = 0; offset < run.size(); ++offset) {
    const std::string_view scope =
        first_numbered_scope(graph_, sequence_.steps[run.begin + offset]);
    if (scope.empty()) continue;
    if (scope == latest)
      std::fill(splits.begin() + after_latest, splits.begin() + offset + 1, true);
    latest = scope;
    after_latest = offset + 1;
  }
  return splits;
}

// How far before its motif a block starts.
uint32_t Repeats::best_lead(const Recurrence& recurrence, const Run& within) const {
  // The last block should end no later than the repetition does.
  const uint32_t last = recurrence.positions.back();
  const uint32_t previous = recurrence.positions[recurrence.positions.size() - 2];
  uint32_t repeated = 0;
  while (repeated < recurrence.period && last + repeated < within.end &&
         types_[last + repeated] == types_[previous + repeated]) {
    ++repeated;
  }

  // Nor should the first start before it does.
  const uint32_t first = recurrence.positions[0];
  const uint32_t second = recurrence.positions[1];
  uint32_t preceding = 0;
  while (first - preceding > within.begin &&
         types_[first - preceding - 1] == types_[second - preceding - 1]) {
    ++preceding;
  }
  // One meeting of two blocks stands for all.
  const Run sample{first, std::min(recurrence.positions[2] + recurrence.period, within.end)};
  const std::vector<bool> splits = splits_scope(sample);

  const uint32_t least_lead = recurrence.period - repeated;
  uint32_t best = 0;
  std::tuple<bool, bool, uint64_t> least_cost{true, true, UINT64_MAX};
  for (uint32_t lead = 0; lead < recurrence.period; ++lead) {
    uint64_t crossing = 0;
    for (size_t index = 1; index < recurrence.positions.size(); ++index) {
      crossing +=
          sequence_.cut[recurrence.positions[index] - std::min(lead, recurrence.positions[index])];
    }
    const bool is_misplaced = lead < least_lead || (least_lead <= preceding && lead > preceding);
    const uint32_t meeting =
        recurrence.positions[2] - std::min(lead, recurrence.positions[2] - first);
    const std::tuple<bool, bool, uint64_t> cost{splits[meeting - first], is_misplaced, crossing};
    if (cost < least_cost) {
      least_cost = cost;
      best = lead;
    }
  }
  return best;
}

// How many steps at one end of the room best hold the model's operators, in any order and with a
// few others among them; 0 if they hold too few.
uint32_t Repeats::matching_length(const Run& model, const Run& room, bool backwards) const {
  std::vector<uint32_t> wanted(types_.begin() + model.begin, types_.begin() + model.end);
  merge_sort(wanted);
  std::vector<uint32_t> taken(wanted.size());  // At the first place of each type.
  int64_t score = 0;
  int64_t best_score = 0;
  uint32_t best_length = 0;
  for (uint32_t length = 1; length <= std::min(room.size(), 2 * model.size()); ++length) {
    const uint32_t type = types_[backwards ? room.end - length : room.begin + length - 1];
    const auto first =
        static_cast<size_t>(std::lower_bound(wanted.begin(), wanted.end(), type) - wanted.begin());
    const bool is_wanted = first < wanted.size() && first + taken[first] < wanted.size() &&
                           wanted[first + taken[first]] == type;
    if (is_wanted) ++taken[first];
    score += is_wanted ? kMatchScore : -1;
    if (score <= best_score) continue;
    best_score = score;
    best_length = length;
  }
  return best_score >= kLeastLikeness * kMatchScore * model.size() ? best_length : 0;
}

// The first block often computes something for all, and a motif that lies across the meeting of two
// blocks occurs once more or less than they do. So both ends are found again from the middle.
void Repeats::mend_ends(Runs& blocks, const Run& within) const {
  if (blocks.size() < kFewestBlocks) return;
  blocks.erase(blocks.begin());
  blocks.pop_back();
  const Run model = blocks[blocks.size() / 2];
  for (int added = 0; added < 2; ++added) {
    const uint32_t begin = blocks.front().begin;
    const uint32_t end = blocks.back().end;
    const uint32_t before = matching_length(model, {within.begin, begin}, true);
    const uint32_t after = matching_length(model, {end, within.end}, false);
    if (before > 0) blocks.insert(blocks.begin(), {begin - before, begin});
    if (after > 0) blocks.push_back({end, end + after});
  }
}

std::vector<Run> Repeats::find(const Run& within) const {
  Recurrence recurrence = widest_recurrence(within);
  if (recurrence.reach() == 0) return {};
  const uint32_t lead = best_lead(recurrence, within);
  recurrence.positions.push_back(recurrence.positions.back() + recurrence.period);

  const auto start = [&](size_t index) {
    const uint32_t position =
        recurrence.positions[index] - std::min(lead, recurrence.positions[index]);
    return std::clamp(position, within.begin, within.end);
  };
  std::vector<Run> blocks;
  for (size_t index = 0; index + 1 < recurrence.positions.size(); ++index) {
    const Run block{start(index), start(index + 1)};
    if (block.size() >= kSmallestBlock) blocks.push_back(block);
  }
  mend_ends(blocks, within);
  return blocks;
}

}  // namespace netloupe::view
