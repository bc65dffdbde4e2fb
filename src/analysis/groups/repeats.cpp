#include "analysis/groups/repeats.h"

#include <algorithm>

#include "model/builder.h"

namespace netloupe::groups {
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
struct Repeats::Rhythm {
  std::vector<uint32_t> beats;
  uint32_t period = 0;

  // How many nodes its blocks would cover.
  uint32_t reach() const {
    if (beats.size() < kFewestBlocks || period < kSmallestBlock) return 0;
    return beats.back() - beats.front() + period;
  }
};

Repeats::Repeats(const Graph& graph, const Sequence& sequence) : sequence_(sequence) {
  NameIndex index;
  for (const NodeId id : sequence.nodes) {
    types_.push_back(index.insert(graph.nodes[id].title(), static_cast<uint32_t>(types_.size())));
  }
}

Repeats::Rhythm Repeats::strongest_rhythm(const Stretch& within) const {
  NameIndex motifs;
  std::vector<Rhythm> rhythms;  // The latest of each motif.
  Rhythm strongest;
  const auto compete = [&](const Rhythm& rhythm) {
    if (rhythm.reach() > strongest.reach()) strongest = rhythm;
  };
  for (uint32_t position = within.begin; position + kMotifLength <= within.end; ++position) {
    const std::string_view motif(reinterpret_cast<const char*>(&types_[position]),
                                 kMotifLength * sizeof(uint32_t));
    const uint32_t index = motifs.insert(motif, static_cast<uint32_t>(rhythms.size()));
    if (index == rhythms.size()) rhythms.emplace_back();
    Rhythm& rhythm = rhythms[index];
    if (!rhythm.beats.empty()) {
      const uint32_t gap = position - rhythm.beats.back();
      if (!is_near(gap, rhythm.period)) {
        compete(rhythm);
        rhythm = {{rhythm.beats.back()}, gap};
      }
    }
    rhythm.beats.push_back(position);
  }
  for (const Rhythm& rhythm : rhythms) compete(rhythm);
  return strongest;
}

// How far before its beat a block starts.
uint32_t Repeats::best_lead(const Rhythm& rhythm, const Stretch& within) const {
  // The last block should end no later than the repetition does.
  const uint32_t last = rhythm.beats.back();
  const uint32_t previous = rhythm.beats[rhythm.beats.size() - 2];
  uint32_t repeated = 0;
  while (repeated < rhythm.period && last + repeated < within.end &&
         types_[last + repeated] == types_[previous + repeated]) {
    ++repeated;
  }

  uint32_t best = 0;
  uint64_t fewest_crossing = UINT64_MAX;
  for (uint32_t lead = rhythm.period - repeated; lead < rhythm.period; ++lead) {
    uint64_t crossing = 0;
    for (size_t beat = 1; beat < rhythm.beats.size(); ++beat) {
      crossing += sequence_.cut[rhythm.beats[beat] - std::min(lead, rhythm.beats[beat])];
    }
    if (crossing < fewest_crossing) {
      fewest_crossing = crossing;
      best = lead;
    }
  }
  return best;
}

std::vector<Stretch> Repeats::find(const Stretch& within) const {
  Rhythm rhythm = strongest_rhythm(within);
  if (rhythm.reach() == 0) return {};
  const uint32_t lead = best_lead(rhythm, within);
  rhythm.beats.push_back(rhythm.beats.back() + rhythm.period);

  const auto start = [&](size_t beat) {
    const uint32_t position = rhythm.beats[beat] - std::min(lead, rhythm.beats[beat]);
    return std::clamp(position, within.begin, within.end);
  };
  std::vector<Stretch> blocks;
  for (size_t beat = 0; beat + 1 < rhythm.beats.size(); ++beat) {
    const Stretch block{start(beat), start(beat + 1)};
    if (block.size() >= kSmallestBlock) blocks.push_back(block);
  }
  return blocks;
}

}  // namespace netloupe::groups
