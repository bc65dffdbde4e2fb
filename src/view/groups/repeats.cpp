#include "view/groups/repeats.h"

#include <algorithm>

#include "model/builder.h"

namespace netloupe::view {
namespace {

// A motif is this many operators in a row. One that recurs at an even pace marks the blocks.
constexpr uint32_t kMotifLength = 4;
constexpr uint32_t kSmallestBlock = 3;
constexpr uint32_t kFewestBlocks = 3;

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

Repeats::Repeats(const Graph& graph, const Sequence& sequence) : sequence_(sequence) {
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

  uint32_t best = 0;
  uint64_t fewest_crossing = UINT64_MAX;
  for (uint32_t lead = recurrence.period - repeated; lead < recurrence.period; ++lead) {
    uint64_t crossing = 0;
    for (size_t index = 1; index < recurrence.positions.size(); ++index) {
      crossing +=
          sequence_.cut[recurrence.positions[index] - std::min(lead, recurrence.positions[index])];
    }
    if (crossing < fewest_crossing) {
      fewest_crossing = crossing;
      best = lead;
    }
  }
  return best;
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
  return blocks;
}

}  // namespace netloupe::view
