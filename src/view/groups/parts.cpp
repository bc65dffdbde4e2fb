#include "view/groups/parts.h"

#include <algorithm>
#include <cmath>

#include "view/groups/names.h"

namespace netloupe::view {
namespace {

// Between groups, a longer run of loose steps becomes a group too.
constexpr uint32_t kLongestLooseRun = 10;
constexpr uint32_t kSmallestCutPiece = 64;

// How many boxes the run shows with these parts folded.
uint32_t box_count(const Run& whole, const Runs& parts) {
  uint32_t count = whole.size();
  for (const Run& part : parts) count -= part.size() - 1;
  return count;
}

// Such as "layers.3/" and "layers.4/".
bool are_numbered_alike(const Run& first, const Run& second) {
  const auto stem = [](std::string_view scope) {
    return stem_of(scope.substr(0, scope.size() - 1));
  };
  return !stem(first.scope).empty() && stem(first.scope) == stem(second.scope);
}

}  // namespace

// A scope that holds most of its surroundings ("model/") would hide all that is worth seeing, so
// its own scopes take its place.
Runs Partitioner::telling_scopes(const Run& whole, std::string_view prefix, uint32_t depth) const {
  Runs result;
  for (const Run& scope : scopes_.below(prefix, whole)) {
    if (3 * scope.size() <= 2 * whole.size()) {
      result.push_back(scope);
    } else if (depth < kDeepestGroup) {
      for (const Run& part : telling_scopes(scope, scope.scope, depth + 1)) {
        result.push_back(part);
      }
    }
  }
  return result;
}

bool Partitioner::same_labels(uint32_t first, uint32_t second, uint32_t count) const {
  for (uint32_t offset = 0; offset < count; ++offset) {
    if (sequence_.steps[first + offset].label(graph_) !=
        sequence_.steps[second + offset].label(graph_))
      return false;
  }
  return true;
}

// Exporters often leave a layer's residual sum without a name. Numbered scopes share out the steps
// between them, and the first and the last take in the like of what their neighbours did.
void Partitioner::close_gaps(Runs& scopes, const Run& whole) const {
  const Runs named = scopes;
  const auto follows = [&](size_t index) {
    return index > 0 && index < named.size() &&
           are_numbered_alike(named[index - 1], named[index]) &&
           named[index].begin - named[index - 1].end <= named[index].size();
  };
  for (size_t index = 1; index < scopes.size(); ++index) {
    if (!follows(index)) continue;
    uint32_t narrowest = named[index - 1].end;
    for (uint32_t position = narrowest; position <= named[index].begin; ++position) {
      if (sequence_.cut[position] < sequence_.cut[narrowest]) narrowest = position;
    }
    scopes[index - 1].end = scopes[index].begin = narrowest;
  }
  for (size_t index = 0; index < scopes.size(); ++index) {
    Run& scope = scopes[index];
    if (follows(index + 1) && !follows(index)) {
      const uint32_t head = named[index + 1].begin - scopes[index + 1].begin;
      const uint32_t room = scope.begin - (index > 0 ? scopes[index - 1].end : whole.begin);
      if (head <= room && same_labels(scope.begin - head, scopes[index + 1].begin, head))
        scope.begin -= head;
    } else if (follows(index) && !follows(index + 1)) {
      const uint32_t tail = scopes[index - 1].end - named[index - 1].end;
      const uint32_t room =
          (index + 1 < scopes.size() ? scopes[index + 1].begin : whole.end) - scope.end;
      if (tail <= room && same_labels(scope.end, named[index - 1].end, tail)) scope.end += tail;
    }
  }
}

// Appends blocks for whatever repeats in the run.
void Partitioner::append_blocks(const Run& loose, uint32_t depth, Runs& parts) const {
  if (loose.size() <= kComfortableRun || depth > kDeepestGroup) return;
  const Runs blocks = repeats_.find(loose);
  if (blocks.empty()) return;
  append_blocks({loose.begin, blocks.front().begin}, depth + 1, parts);
  for (const Run& block : blocks) {
    if (block.size() < loose.size()) parts.push_back(block);
  }
  append_blocks({blocks.back().end, loose.end}, depth + 1, parts);
}

// Scopes with blocks between them, unless blocks alone are far tidier, as they are where only a
// few nodes have scoped names.
Runs Partitioner::scopes_and_blocks(const Run& whole, std::string_view prefix, bool is_top) const {
  Runs mixed;
  uint32_t position = whole.begin;
  Runs scopes = telling_scopes(whole, prefix, 0);
  close_gaps(scopes, whole);
  for (const Run& scope : scopes) {
    append_blocks({position, scope.begin}, 0, mixed);
    mixed.push_back(scope);
    position = scope.end;
  }
  append_blocks({position, whole.end}, 0, mixed);
  if (scopes.empty() || (!is_top && box_count(whole, mixed) <= kMostSiblings)) return mixed;

  Runs blocks;
  append_blocks(whole, 0, blocks);
  const bool is_tidier = 2 * box_count(whole, blocks) < box_count(whole, mixed);
  return is_tidier && box_count(whole, mixed) > kComfortableRun ? blocks : mixed;
}

// Cuts a long run with no structure into pieces, where the fewest edges cross.
void Partitioner::append_leftovers(Run loose, Runs& parts) const {
  const auto even = std::max(kSmallestCutPiece, static_cast<uint32_t>(3 * std::sqrt(loose.size())));
  while (loose.size() > 2 * even) {
    const auto first = sequence_.cut.begin() + loose.begin + even / 2;
    const auto narrowest = std::min_element(first, first + even);
    const auto end = static_cast<uint32_t>(narrowest - sequence_.cut.begin());
    parts.push_back({loose.begin, end});
    loose.begin = end;
  }
  parts.push_back({loose.begin, loose.end});
}

Partition Partitioner::partition(const Run& whole, std::string_view prefix, bool is_top) const {
  const Runs found = scopes_and_blocks(whole, prefix, is_top);
  const bool is_column_of_groups = is_top && !found.empty();
  const bool folds_leftovers =
      is_column_of_groups || box_count(whole, found) > kMostSiblings + found.size();

  Partition result;
  uint32_t position = whole.begin;
  for (size_t index = 0; index <= found.size(); ++index) {
    const uint32_t end = index < found.size() ? found[index].begin : whole.end;
    if (folds_leftovers && end - position > kLongestLooseRun) {
      append_leftovers({position, end}, result.runs);
      result.is_leftover.resize(result.runs.size(), true);
    }
    if (index == found.size()) break;
    result.runs.push_back(found[index]);
    result.is_leftover.push_back(false);
    position = found[index].end;
  }
  return result;
}

}  // namespace netloupe::view
