#include "analysis/groups.h"

#include <algorithm>
#include <cmath>

#include "analysis/groups/repeats.h"
#include "analysis/groups/scopes.h"
#include "io/text.h"
#include "model/builder.h"

namespace netloupe {
namespace {

using groups::Stretch;
using Stretches = std::vector<Stretch>;

constexpr uint32_t kDeepest = 16;
// A stretch of loose nodes reads well enough up to this size.
constexpr uint32_t kComfortable = 24;
// Between groups, a longer run of loose nodes becomes a group too.
constexpr uint32_t kLongestLooseRun = 10;
constexpr uint32_t kSmallestCutPiece = 64;
// Beyond this many siblings, they are bundled.
constexpr size_t kMostSiblings = 128;

// How many boxes the stretch shows with these parts folded.
uint32_t box_count(const Stretch& whole, const Stretches& parts) {
  uint32_t count = whole.size();
  for (const Stretch& part : parts) count -= part.size() - 1;
  return count;
}

class Grouper {
 public:
  explicit Grouper(const Graph& graph)
      : sequence_(groups::sequence_of(graph)),
        scopes_(graph, sequence_),
        repeats_(graph, sequence_) {
    result_.group_of.assign(graph.nodes.size(), kNone);
  }

  Groups fold() {
    fold_inside({0, static_cast<uint32_t>(sequence_.nodes.size())}, "", kNone, 0);
    return std::move(result_);
  }

 private:
  // A scope that holds most of its surroundings ("model/") would hide all that is worth seeing, so
  // its own scopes take its place.
  Stretches telling_scopes(const Stretch& whole, std::string_view prefix, uint32_t depth) const {
    Stretches result;
    for (const Stretch& scope : scopes_.below(prefix, whole)) {
      if (3 * scope.size() <= 2 * whole.size()) {
        result.push_back(scope);
      } else if (depth < kDeepest) {
        for (const Stretch& part : telling_scopes(scope, scope.title, depth + 1)) {
          result.push_back(part);
        }
      }
    }
    return result;
  }

  // Appends blocks for whatever repeats in the stretch.
  void append_blocks(const Stretch& loose, uint32_t depth, Stretches& parts) const {
    if (loose.size() <= kComfortable || depth > kDeepest) return;
    const Stretches blocks = repeats_.find(loose);
    if (blocks.empty()) return;
    append_blocks({loose.begin, blocks.front().begin}, depth + 1, parts);
    for (const Stretch& block : blocks) {
      if (block.size() < loose.size()) parts.push_back(block);
    }
    append_blocks({blocks.back().end, loose.end}, depth + 1, parts);
  }

  // Scopes with blocks between them, unless blocks alone are far tidier, as they are where only a
  // few nodes have scoped names.
  Stretches parts_of(const Stretch& whole, std::string_view prefix, bool is_top) const {
    Stretches mixed;
    uint32_t position = whole.begin;
    const Stretches scopes = telling_scopes(whole, prefix, 0);
    for (const Stretch& scope : scopes) {
      append_blocks({position, scope.begin}, 0, mixed);
      mixed.push_back(scope);
      position = scope.end;
    }
    append_blocks({position, whole.end}, 0, mixed);
    if (scopes.empty() || (!is_top && box_count(whole, mixed) <= kMostSiblings)) return mixed;

    Stretches blocks;
    append_blocks(whole, 0, blocks);
    const bool is_tidier = 2 * box_count(whole, blocks) < box_count(whole, mixed);
    return is_tidier && box_count(whole, mixed) > kComfortable ? blocks : mixed;
  }

  // Cuts a long stretch with no structure into pieces, where the fewest edges cross.
  void append_pieces(Stretch loose, Stretches& parts) const {
    const auto even =
        std::max(kSmallestCutPiece, static_cast<uint32_t>(3 * std::sqrt(loose.size())));
    while (loose.size() > 2 * even) {
      const auto first = sequence_.cut.begin() + loose.begin + even / 2;
      const auto narrowest = std::min_element(first, first + even);
      const auto end = static_cast<uint32_t>(narrowest - sequence_.cut.begin());
      parts.push_back({loose.begin, end, kPiece});
      loose.begin = end;
    }
    parts.push_back({loose.begin, loose.end, kPiece});
  }

  Stretches with_pieces(const Stretch& whole, const Stretches& parts) const {
    Stretches result;
    uint32_t position = whole.begin;
    for (size_t index = 0; index <= parts.size(); ++index) {
      const uint32_t end = index < parts.size() ? parts[index].begin : whole.end;
      if (end - position > kLongestLooseRun) append_pieces({position, end}, result);
      if (index == parts.size()) break;
      result.push_back(parts[index]);
      position = parts[index].end;
    }
    return result;
  }

  GroupId add_group(const Stretch& stretch, std::string title, GroupId parent) {
    std::string path = parent == kNone ? title : cat(result_.groups[parent].path, "/", title);
    const auto id = static_cast<GroupId>(result_.groups.size());
    if (paths_.insert(path, id) != id) path += cat("#", id);
    result_.groups.push_back({std::move(title), std::move(path), parent, stretch.size()});
    for (uint32_t position = stretch.begin; position < stretch.end; ++position) {
      result_.group_of[sequence_.nodes[position]] = id;
    }
    return id;
  }

  void fold_inside(const Stretch& whole, std::string_view prefix, GroupId parent, uint32_t depth) {
    if (depth > kDeepest || (parent != kNone && whole.size() <= kComfortable)) return;
    Stretches parts = parts_of(whole, prefix, parent == kNone);
    const bool is_column_of_groups = parent == kNone && !parts.empty();
    if (is_column_of_groups || box_count(whole, parts) > kMostSiblings + parts.size()) {
      parts = with_pieces(whole, parts);
    }

    std::vector<std::string> titles;
    uint32_t blocks = 0;
    uint32_t pieces = 0;
    for (const Stretch& part : parts) {
      if (part.title.empty()) {
        titles.push_back(cat("Block ", ++blocks));
      } else if (part.title == kPiece) {
        const bool is_first = part.begin == 0;
        const bool is_last = part.end == sequence_.nodes.size();
        titles.push_back(is_first ? "Start" : is_last ? "End" : cat("Part ", ++pieces));
      } else {
        titles.push_back(scope_title(part.title, prefix));
      }
    }

    const size_t per_bundle = static_cast<size_t>(std::sqrt(parts.size())) + 1;
    GroupId holder = parent;
    for (size_t index = 0; index < parts.size(); ++index) {
      const Stretch& part = parts[index];
      if (parts.size() > kMostSiblings && index % per_bundle == 0) {
        const size_t last = std::min(index + per_bundle, parts.size()) - 1;
        const std::string title = cat(titles[index], " – ", titles[last]);
        holder = last == index ? parent : add_group({part.begin, parts[last].end}, title, parent);
      }
      const bool is_scope = !part.title.empty() && part.title != kPiece;
      const GroupId group = add_group(part, titles[index], holder);
      fold_inside(part, is_scope ? std::string_view(part.title) : prefix, group, depth + 1);
    }
  }

  // The last step of the scope, with the one before where that is a bare number.
  static std::string scope_title(std::string_view scope, std::string_view prefix) {
    const char separator = scope.back();
    scope = scope.substr(prefix.size(), scope.size() - prefix.size() - 1);
    if (separator == '.') return std::string(scope);
    size_t start = scope.rfind('/');
    if (start != std::string_view::npos && start > 0 && parse_integer(scope.substr(start + 1))) {
      start = scope.rfind('/', start - 1);
    }
    return std::string(scope.substr(start + 1));
  }

  // No scope has this title, since a scope's ends in its separator.
  static constexpr const char* kPiece = "piece";

  groups::Sequence sequence_;
  groups::Scopes scopes_;
  groups::Repeats repeats_;
  NameIndex paths_;
  Groups result_;
};

}  // namespace

Groups find_groups(const Graph& graph) { return Grouper(graph).fold(); }

}  // namespace netloupe
