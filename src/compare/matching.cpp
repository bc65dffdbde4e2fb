// The surest evidence goes first, and each match spreads to its neighbours before weaker evidence
// is heard. Where two candidates are equally good, neither is matched.
#include "compare/matching.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <utility>

#include "compare/keys.h"
#include "io/text.h"
#include "model/builder.h"

namespace netloupe::compare {
namespace {

// A layer with more neighbours than this isn't looked at again whenever one of them is matched.
constexpr size_t kMostNeighboursToRevisit = 16;

// How much two neighbours of a match may differ, and still be matched.
enum class Tolerance : uint8_t { kSameWeights, kSameSizes, kSameOperation };

using Candidates = std::array<std::vector<LayerId>, 2>;
// 0 leaves the layer out.
using KeyOf = std::function<Hash(size_t side, LayerId layer)>;
using Group = std::span<const std::pair<Hash, LayerId>>;

class Matcher {
 public:
  Matcher(const LayerGraph& left, const LayerGraph& right) : graphs_{&left, &right} {
    const bool with_sizes = has_weight_sizes(left) && has_weight_sizes(right);
    for (const size_t side : {kLeft, kRight}) {
      keys_[side] = keys_of(*graphs_[side], with_sizes);
      result_.partners[side].assign(keys_[side].size(), kNone);
      for (LayerId id = 0; id < keys_[side].size(); ++id) all_[side].push_back(id);
    }
  }

  Matching run(bool belong_together) {
    match_identical();
    match_by_weights(all_);
    const size_t by_weights = count_matched(kLeft);
    spread();
    match_unique(all_, [&](size_t side, LayerId id) { return input_name(side, id); });
    match_lone_ends();
    spread();
    match_by_source_layers();
    match_unique(all_, [&](size_t side, LayerId id) { return named_signature(side, id); });
    spread();

    spread_again(Tolerance::kSameSizes);
    match_unique(all_, [&](size_t side, LayerId id) { return named_signature(side, id); });
    match_ends_in_order();
    spread();
    if (!belong_together && !are_related(by_weights)) return unrelated();

    match_between_matches();
    spread_again(Tolerance::kSameOperation);
    match_between_matches();
    spread();
    return std::move(result_);
  }

 private:
  const Layer& layer(size_t side, LayerId id) const { return graphs_[side]->layers[id]; }
  LayerId partner(size_t side, LayerId id) const { return result_.partners[side][id]; }
  // The same number for both layers of a match; 0 for an unmatched one.
  Hash match_number(size_t side, LayerId id) const {
    if (partner(side, id) == kNone) return 0;
    return mix(side == kLeft ? id : partner(side, id), 1);
  }

  void match(LayerId left, LayerId right) {
    result_.partners[kLeft][left] = right;
    result_.partners[kRight][right] = left;
    pending_.push_back(left);
    const auto revisit = [&](LayerId neighbour) {
      const Layer& other = layer(kLeft, neighbour);
      const size_t neighbours = other.inputs.size() + other.users.size();
      if (partner(kLeft, neighbour) != kNone && neighbours > 2 &&
          neighbours <= kMostNeighboursToRevisit) {
        pending_.push_back(neighbour);
      }
    };
    for (const LayerInput& input : layer(kLeft, left).inputs) revisit(input.from);
    for (const LayerId user : layer(kLeft, left).users) revisit(user);
  }

  // Calls visit() with the unmatched candidates of both sides that share a key.
  void for_each_group(const Candidates& candidates, const KeyOf& key_of,
                      const std::function<void(Group left, Group right)>& visit) const {
    std::array<std::vector<std::pair<Hash, LayerId>>, 2> keyed;
    for (const size_t side : {kLeft, kRight}) {
      for (const LayerId id : candidates[side]) {
        const Hash key = partner(side, id) == kNone ? key_of(side, id) : 0;
        if (key != 0) keyed[side].emplace_back(key, id);
      }
      if (keyed[side].empty()) return;
      std::ranges::sort(keyed[side]);
      keyed[side].erase(std::ranges::unique(keyed[side]).begin(), keyed[side].end());
    }
    const auto with_key = [&](size_t side, Hash key) {
      return Group(
          std::ranges::equal_range(keyed[side], key, {}, &std::pair<Hash, LayerId>::first));
    };
    for (size_t next = 0; next < keyed[kLeft].size();) {
      const Hash key = keyed[kLeft][next].first;
      const Group left = with_key(kLeft, key);
      if (const Group right = with_key(kRight, key); !right.empty()) visit(left, right);
      next += left.size();
    }
  }

  void match_unique(const Candidates& candidates, const KeyOf& key_of) {
    for_each_group(candidates, key_of, [&](Group left, Group right) {
      if (left.size() == 1 && right.size() == 1 && may_match(left[0].second, right[0].second)) {
        match(left[0].second, right[0].second);
      }
    });
  }

  // For layers that can't be told apart, so that any order is right if it is kept to.
  void match_in_order(const Candidates& candidates, const KeyOf& key_of, bool spreads) {
    for_each_group(candidates, key_of, [&](Group left, Group right) {
      if (left.size() != right.size()) return;
      auto other = right.begin();
      for (const auto& [key, id] : left) {
        while (other != right.end() && partner(kRight, other->second) != kNone) ++other;
        if (partner(kLeft, id) != kNone || other == right.end()) continue;
        match(id, other->second);
        if (spreads) spread();
      }
    });
  }

  void match_identical() {
    const KeyOf identity = [&](size_t side, LayerId id) { return keys_[side][id].identity; };
    for_each_group(all_, identity, [&](Group left, Group right) {
      if (left.size() == 1 && right.size() == 1) match(left[0].second, right[0].second);
    });
    match_in_order(all_, identity, true);
  }

  void match_by_weights(const Candidates& candidates) {
    const KeyOf size = [&](size_t side, LayerId id) -> Hash {
      const Layer& own = layer(side, id);
      if (own.fingerprint.empty()) return 0;
      return mix(mix(keys_[side][id].operation, own.weights->rows()), own.weights->columns());
    };
    for_each_group(candidates, size, [&](Group left, Group right) {
      const auto fingerprints = [&](size_t side, Group group) {
        std::vector<const Fingerprint*> found;
        for (const auto& [key, id] : group) found.push_back(&layer(side, id).fingerprint);
        return found;
      };
      for (const auto& [one, other] :
           clearly_similar(fingerprints(kLeft, left), fingerprints(kRight, right))) {
        match(left[one].second, right[other].second);
      }
    });
  }

  Hash input_name(size_t side, LayerId id) const {
    return layer(side, id).kind == LayerKind::kInput ? keys_[side][id].name : 0;
  }

  // Names that are mere numbers recur in unrelated places, so they count only between neighbours.
  Hash named_signature(size_t side, LayerId id) const {
    const LayerKeys& keys = keys_[side][id];
    if (keys.name == 0 || parse_integer(graphs_[side]->value(layer(side, id).result).name))
      return 0;
    return mix(keys.signature, keys.name);
  }

  // Compilers that record which layers a node came from name them by node or by result.
  void match_by_source_layers() {
    for (const size_t compiled : {kLeft, kRight}) {
      const size_t source = 1 - compiled;
      NameIndex by_name;
      bool is_indexed = false;
      for (const LayerId id : all_[compiled]) {
        const Layer& own = layer(compiled, id);
        if (own.is_end()) continue;
        for (const std::string& name : graphs_[compiled]->graph().nodes[own.node].source_layers) {
          if (!std::exchange(is_indexed, true)) by_name = unmatched_by_name(source);
          const LayerId other = partner(compiled, id) == kNone ? by_name.find(name) : kNone;
          if (other == kNone || partner(source, other) != kNone) continue;
          if (keys_[source][other].signature != keys_[compiled][id].signature) continue;
          const auto [left, right] =
              compiled == kLeft ? IndexPair{id, other} : IndexPair{other, id};
          if (may_match(left, right)) match(left, right);
        }
      }
    }
  }

  NameIndex unmatched_by_name(size_t side) const {
    NameIndex by_name;
    for (const LayerId id : all_[side]) {
      const Layer& own = layer(side, id);
      if (own.is_end() || partner(side, id) != kNone) continue;
      by_name.insert(graphs_[side]->graph().nodes[own.node].name, id);
      if (own.result != kNone) by_name.insert(graphs_[side]->value(own.result).name, id);
    }
    return by_name;
  }

  void match_lone_ends() {
    for (const LayerKind kind : {LayerKind::kInput, LayerKind::kOutput}) {
      const auto is_end = [&](const Layer& own) { return own.kind == kind; };
      if (std::ranges::count_if(graphs_[kLeft]->layers, is_end) != 1 ||
          std::ranges::count_if(graphs_[kRight]->layers, is_end) != 1) {
        continue;
      }
      match_unique(all_, [&](size_t side, LayerId id) { return Hash{is_end(layer(side, id))}; });
    }
  }

  void match_ends_in_order() {
    const KeyOf size = [&](size_t side, LayerId id) -> Hash {
      const Layer& own = layer(side, id);
      if (!own.is_end()) return 0;
      return mix(keys_[side][id].operation,
                 simplify::elements_of(graphs_[side]->value(own.result)));
    };
    match_in_order(all_, size, true);
  }

  // Whatever two layers are, they correspond if all their neighbours do. An operator that netloupe
  // doesn't know may be another format's name for anything, so it stays unmatched.
  void match_between_matches() {
    const bool same_format = graphs_[kLeft]->model.format == graphs_[kRight]->model.format;
    const KeyOf surroundings = [&](size_t side, LayerId id) -> Hash {
      const Layer& own = layer(side, id);
      if (!own.computes || own.inputs.empty() || (!same_format && ops::is_opaque(own.op))) return 0;
      const auto is_unmatched = [&](LayerId other) { return partner(side, other) == kNone; };
      if (std::ranges::any_of(own.inputs, is_unmatched, &LayerInput::from)) return 0;
      return std::ranges::any_of(own.users, is_unmatched) ? 0 : matched_neighbours(side, id);
    };
    for_each_group(all_, surroundings, [&](Group left, Group right) {
      if (left.size() == 1 && right.size() == 1) match(left[0].second, right[0].second);
    });
  }

  Hash matched_neighbours(size_t side, LayerId id) const {
    const Layer& own = layer(side, id);
    if (own.inputs.size() + own.users.size() > kMostNeighboursToRevisit) return 0;
    Hash inputs = 0;
    Hash users = 0;
    for (const LayerInput& input : own.inputs) inputs += match_number(side, input.from);
    for (const LayerId user : own.users) users += match_number(side, user);
    return mix(inputs, users);
  }

  // Whether both have all their inputs matched, and yet none in common.
  bool inputs_conflict(LayerId left, LayerId right) const {
    const std::vector<LayerInput>& ours = layer(kLeft, left).inputs;
    const std::vector<LayerInput>& theirs = layer(kRight, right).inputs;
    if (ours.empty() || theirs.empty() || ours.size() > kMostNeighboursToRevisit) return false;
    for (const LayerInput& input : ours) {
      const LayerId other = partner(kLeft, input.from);
      if (other == kNone || std::ranges::contains(theirs, other, &LayerInput::from)) return false;
    }
    return std::ranges::none_of(
        theirs, [&](const LayerInput& input) { return partner(kRight, input.from) == kNone; });
  }

  bool may_match(LayerId left, LayerId right) const {
    const Layer& one = layer(kLeft, left);
    if (tolerance_ != Tolerance::kSameOperation && inputs_conflict(left, right)) return false;
    if (tolerance_ != Tolerance::kSameWeights || one.kind != LayerKind::kLinear) return true;
    return one.fingerprint.similarity(layer(kRight, right).fingerprint).value_or(1) >=
           kLeastSimilarity;
  }

  void match_neighbours(const Candidates& near, const KeyOf& place) {
    if (near[kLeft].empty() || near[kRight].empty()) return;
    const auto signature_and = [&](const KeyOf& more) {
      match_unique(near, [&](size_t side, LayerId id) {
        return mix(keys_[side][id].signature, more(side, id));
      });
    };
    if (near[kLeft].size() > 1 || near[kRight].size() > 1) {
      match_in_order(
          near, [&](size_t side, LayerId id) { return keys_[side][id].identity; }, false);
      match_by_weights(near);
      signature_and([&](size_t side, LayerId id) { return keys_[side][id].constants; });
      signature_and([&](size_t side, LayerId id) { return matched_neighbours(side, id); });
      signature_and(place);
      signature_and([&](size_t side, LayerId id) { return keys_[side][id].downstream; });
      signature_and([&](size_t side, LayerId id) { return keys_[side][id].name; });
    }
    match_unique(near, [&](size_t side, LayerId id) { return keys_[side][id].signature; });
    if (tolerance_ == Tolerance::kSameOperation) {
      match_unique(near, [&](size_t side, LayerId id) { return keys_[side][id].operation; });
    }
  }

  void spread() {
    while (!pending_.empty()) {
      const std::array<LayerId, 2> pair{pending_.front(), partner(kLeft, pending_.front())};
      pending_.pop_front();
      Candidates sources;
      Candidates users;
      for (const size_t side : {kLeft, kRight}) {
        const Layer& own = layer(side, pair[side]);
        for (size_t index = 0; index < own.inputs.size(); ++index) {
          const LayerId source = own.inputs[index].from;
          if (partner(side, source) != kNone) continue;
          sources[side].push_back(source);
          operand_places_[side][source] = is_commutative(own) ? 0 : index;
        }
        for (const LayerId user : own.users) {
          if (partner(side, user) == kNone) users[side].push_back(user);
        }
      }
      match_neighbours(sources, [&](size_t side, LayerId id) { return operand_places_[side][id]; });
      match_neighbours(users, [&](size_t side, LayerId id) -> Hash {
        const std::vector<LayerInput>& inputs = layer(side, id).inputs;
        return inputs.front().from == pair[side] ? inputs.front().result + 1 : 0;
      });
    }
  }

  void spread_again(Tolerance tolerance) {
    tolerance_ = tolerance;
    for (const LayerId id : all_[kLeft]) {
      if (partner(kLeft, id) != kNone) pending_.push_back(id);
    }
    spread();
  }

  size_t count_matched(size_t side) const {
    return static_cast<size_t>(std::ranges::count_if(all_[side], [&](LayerId id) {
      return layer(side, id).computes && partner(side, id) != kNone;
    }));
  }

  // Shared weights prove it. Else half of the smaller and a tenth of the larger must be alike.
  bool are_related(size_t matched_by_weights) const {
    const auto [smaller, larger] =
        std::minmax({std::ranges::count_if(graphs_[kLeft]->layers, &Layer::computes),
                     std::ranges::count_if(graphs_[kRight]->layers, &Layer::computes)});
    const auto matched = static_cast<ptrdiff_t>(count_matched(kLeft));
    const bool is_one_layer_swapped = larger == 1 && ends_agree();
    return matched_by_weights >= 3 || is_one_layer_swapped ||
           (2 * matched >= smaller && 10 * matched >= larger);
  }

  bool ends_agree() const {
    return std::ranges::all_of(all_[kLeft], [&](LayerId id) {
      const LayerId other = partner(kLeft, id);
      if (!layer(kLeft, id).is_end()) return true;
      return other != kNone && graphs_[kLeft]->value(layer(kLeft, id).result).shape ==
                                   graphs_[kRight]->value(layer(kRight, other).result).shape;
    });
  }

  Matching unrelated() {
    for (std::vector<LayerId>& partners : result_.partners) std::ranges::fill(partners, kNone);
    result_.is_unrelated = true;
    return std::move(result_);
  }

  std::array<const LayerGraph*, 2> graphs_;
  std::array<std::vector<LayerKeys>, 2> keys_;
  Candidates all_;
  // Of the sources of the match that is spreading: which of its operands each gives.
  std::array<std::vector<Hash>, 2> operand_places_{
      std::vector<Hash>(graphs_[kLeft]->layers.size()),
      std::vector<Hash>(graphs_[kRight]->layers.size())};
  Tolerance tolerance_ = Tolerance::kSameWeights;
  std::deque<LayerId> pending_;  // Left layers whose matches have yet to spread.
  Matching result_;
};

}  // namespace

Matching match_layers(const LayerGraph& left, const LayerGraph& right, bool belong_together) {
  return Matcher(left, right).run(belong_together);
}

}  // namespace netloupe::compare
