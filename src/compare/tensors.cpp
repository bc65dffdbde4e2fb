#include "compare/tensors.h"

#include <algorithm>
#include <map>

#include "compare/tensor_names.h"
#include "io/error.h"
#include "model/builder.h"

namespace netloupe::compare {
namespace {

// PyTorch's default, which a state dict doesn't record.
constexpr double kBatchNormEpsilon = 1e-5;
constexpr uint64_t kRowsTriedForFolding = 8;
constexpr size_t kMostNormalizationsTried = 256;

struct Entry {
  const Value& value() const { return graph->value(id); }

  const LayerGraph* graph = nullptr;
  ValueId id = kNone;
  NodeId user = kNone;
  const Layer* linear = nullptr;  // Whose weights it is.
  std::optional<WeightMatrix> matrix;
  Fingerprint fingerprint;
  uint32_t partner = kNone;
  uint32_t owner = kNone;  // The entry in whose row it lies, having been folded into that.
  std::optional<Affine> folded;
};

std::vector<Entry> entries_of(const LayerGraphs& graphs) {
  std::vector<Entry> entries;
  for (const std::unique_ptr<LayerGraph>& graph : graphs) {
    std::vector<bool> is_listed(graph->graph().values.size());
    const auto list = [&](ValueId id, NodeId user, const Layer* linear) {
      if (is_listed[id]) return;
      is_listed[id] = true;
      entries.push_back({graph.get(), id, user, linear,
                         linear ? linear->weights : WeightMatrix::of_stored(graph->graph(), id)});
    };
    if (graph->graph().nodes.empty()) {
      for (ValueId id = 0; id < is_listed.size(); ++id) list(id, kNone, nullptr);
    }
    for (const Layer& layer : graph->layers) {
      if (layer.kind == LayerKind::kLinear && layer.weights) {
        list(layer.weights->stored_id(), layer.node, &layer);
      }
    }
    for (const simplify::Box& box : graph->simplified.boxes) {
      for (const simplify::Weight& weight : box.weights) list(weight.stored, weight.user, nullptr);
    }
  }
  return entries;
}

// Counters, indexes and scalars of the code, which only one of the two needs.
bool is_learnt(const Entry& entry) {
  const Value& value = entry.value();
  if (value.name.ends_with("num_batches_tracked") || value.name.ends_with("position_ids") ||
      value.name.ends_with("inv_freq") || value.name.starts_with("rope_freqs")) {
    return false;
  }
  return entry.user == kNone ||
         (simplify::elements_of(value) > 1 && (is_float(value.type) || value.quantization));
}

class TensorMatcher {
 public:
  explicit TensorMatcher(const std::array<LayerGraphs, 2>& graphs)
      : entries_{entries_of(graphs[kLeft]), entries_of(graphs[kRight])} {}

  bool add_rows(std::vector<Row>& rows) {
    match_by_name([](std::string_view name) { return std::string(name); });
    match_by_name(common_name);
    match_by_fingerprint();
    for (const size_t side : {kLeft, kRight}) find_folded_normalizations(side);
    match_biases();

    const bool related = are_related();
    for (const size_t side : {kLeft, kRight}) {
      for (Entry& entry : entries_[side]) {
        if (!related) entry.partner = entry.owner = kNone;
      }
    }
    make_rows(rows);
    return related;
  }

 private:
  void match(uint32_t left, uint32_t right) {
    entries_[kLeft][left].partner = right;
    entries_[kRight][right].partner = left;
  }

  static bool is_free(const Entry& entry) { return entry.partner == kNone && entry.owner == kNone; }

  // By key, the free entries of both sides. An empty key leaves one out.
  using Groups = std::map<std::string, std::array<std::vector<uint32_t>, 2>>;
  Groups group(const std::function<std::string(Entry&)>& key_of) {
    Groups groups;
    for (const size_t side : {kLeft, kRight}) {
      for (uint32_t index = 0; index < entries_[side].size(); ++index) {
        Entry& entry = entries_[side][index];
        const std::string key = is_free(entry) ? key_of(entry) : "";
        if (!key.empty()) groups[key][side].push_back(index);
      }
    }
    return groups;
  }

  void match_groups(const Groups& groups, bool in_order) {
    for (const auto& [key, members] : groups) {
      const auto& [left, right] = members;
      if (left.size() != right.size() || (left.size() > 1 && !in_order)) continue;
      for (size_t index = 0; index < left.size(); ++index) match(left[index], right[index]);
    }
  }

  void match_by_name(std::string (*key_of)(std::string_view)) {
    match_groups(group([&](Entry& entry) { return key_of(entry.value().name); }), true);
  }

  void match_by_fingerprint() {
    const auto size = [](Entry& entry) -> std::string {
      if (!entry.matrix) return "";
      if (entry.fingerprint.empty()) entry.fingerprint = Fingerprint(*entry.matrix);
      return entry.fingerprint.empty() ? ""
                                       : cat(entry.matrix->rows(), " ", entry.matrix->columns());
    };
    const auto numbers = [&](Entry& entry) {
      const std::string key = size(entry);
      return key.empty() ? key : cat(key, " ", entry.fingerprint.hash());
    };
    match_groups(group(numbers), false);
    for (const auto& [key, members] : group(size)) {
      std::array<std::vector<const Fingerprint*>, 2> fingerprints;
      for (const size_t side : {kLeft, kRight}) {
        for (const uint32_t index : members[side]) {
          fingerprints[side].push_back(&entries_[side][index].fingerprint);
        }
      }
      for (const auto& [left, right] : clearly_similar(fingerprints[kLeft], fingerprints[kRight])) {
        match(members[kLeft][left], members[kRight][right]);
        ++matched_by_numbers_;
      }
    }
    // Equal tensors, such as scales that are all 1, may be paired in any order.
    match_groups(group(numbers), true);
  }

  // The free entry of that name, or kNone.
  uint32_t named(size_t side, std::string_view module, std::string_view name) {
    if (!std::exchange(has_names_[side], true)) {
      for (uint32_t index = 0; index < entries_[side].size(); ++index) {
        names_[side].insert(entries_[side][index].value().name, index);
      }
    }
    const uint32_t index = names_[side].find(cat(module, ".", name));
    return index != kNone && is_free(entries_[side][index]) ? index : kNone;
  }

  // The entry of the layer's own bias, or kNone.
  uint32_t bias_entry(size_t side, const Entry& weights) const {
    const simplify::SimplifiedGraph& boxes = weights.graph->simplified;
    const std::vector<simplify::Weight>& all = boxes.boxes[boxes.box_of_node[weights.user]].weights;
    if (all.size() != 2) return kNone;
    const auto found = std::ranges::find_if(entries_[side], [&](const Entry& entry) {
      return entry.graph == weights.graph && entry.id == all.back().stored && is_free(entry);
    });
    return found == entries_[side].end() ? kNone
                                         : static_cast<uint32_t>(found - entries_[side].begin());
  }

  void match_biases() {
    for (const size_t side : {kLeft, kRight}) {
      for (const Entry& weights : entries_[side]) {
        if (!weights.linear || weights.partner == kNone) continue;
        const Entry& other = entries_[1 - side][weights.partner];
        const uint32_t theirs = named(1 - side, module_of(other.value().name), "bias");
        const uint32_t ours = theirs == kNone ? kNone : bias_entry(side, weights);
        if (ours != kNone) side == kLeft ? match(ours, theirs) : match(theirs, ours);
      }
    }
  }

  // An export folds each batch normalisation into the layer before it. A state dict doesn't say
  // which layer that is, so each is tried on a few rows.
  void find_folded_normalizations(size_t side) {
    std::vector<std::string_view> modules;
    for (const Entry& entry : entries_[side]) {
      const std::string& name = entry.value().name;
      if (is_free(entry) && name.ends_with(".running_var")) modules.push_back(module_of(name));
    }
    if (modules.size() > kMostNormalizationsTried) modules.resize(kMostNormalizationsTried);
    for (uint32_t index = 0; index < entries_[side].size(); ++index) {
      const Entry& weights = entries_[side][index];
      if (weights.partner == kNone || !weights.matrix) continue;
      if (!entries_[1 - side][weights.partner].linear) continue;
      for (const std::string_view module : modules) {
        if (try_folding(side, index, module)) break;
      }
    }
  }

  bool try_folding(size_t side, uint32_t index, std::string_view module) {
    Entry& weights = entries_[side][index];
    const Entry& other = entries_[1 - side][weights.partner];
    const std::array parts{named(side, module_of(weights.value().name), "bias"),
                           named(side, module, "running_mean"), named(side, module, "running_var"),
                           named(side, module, "weight"), named(side, module, "bias")};
    const uint64_t rows = weights.matrix->rows();
    if (parts[2] == kNone || simplify::elements_of(entries_[side][parts[2]].value()) != rows)
      return false;
    if (other.matrix->rows() != rows || other.matrix->count() != weights.matrix->count())
      return false;

    Affine affine;
    const auto read = [&](size_t part, double otherwise) {
      const ValueId id = parts[part] == kNone ? kNone : entries_[side][parts[part]].id;
      return affine.read(weights.graph->graph(), id, otherwise);
    };
    affine.add(read(0, 0));
    affine.normalize(read(1, 0), read(2, 1), kBatchNormEpsilon);
    affine.multiply(read(3, 1));
    affine.add(read(4, 0));
    if (!affine.scale || affine.scale->size() != rows) return false;

    AlignedWeights aligned{{*weights.matrix, *other.matrix}, {*affine.scale, Floats{1}}};
    NoiseMeter meter(std::move(aligned), index_range(0, std::min(rows, kRowsTriedForFolding)));
    if (failure_of([&] { meter.finish(); }) || !meter.noise().is_explained()) return false;

    for (const uint32_t part : parts) {
      if (part != kNone) entries_[side][part].owner = index;
    }
    const uint32_t bias = bias_entry(1 - side, other);
    if (bias != kNone) entries_[1 - side][bias].owner = weights.partner;
    weights.folded = std::move(affine);
    return true;
  }

  bool are_related() const {
    const auto has_same_size = [&](const Entry& entry) {
      return entry.partner != kNone &&
             simplify::elements_of(entry.value()) ==
                 simplify::elements_of(entries_[kRight][entry.partner].value());
    };
    const auto matched = static_cast<size_t>(std::ranges::count_if(entries_[kLeft], has_same_size));
    const auto smaller = std::min(std::ranges::count_if(entries_[kLeft], is_learnt),
                                  std::ranges::count_if(entries_[kRight], is_learnt));
    const bool are_both_empty = entries_[kLeft].empty() && entries_[kRight].empty();
    return are_both_empty || matched_by_numbers_ >= 3 ||
           (matched > 0 && 4 * matched >= static_cast<size_t>(smaller));
  }

  static RowPart part_of(const Entry& entry) {
    RowPart part{
        .graph = entry.graph->id, .main = entry.user, .label = "tensor", .values = {entry.id}};
    if (entry.user != kNone) {
      part.nodes = {entry.user};
      part.label = entry.graph->graph().nodes[entry.user].title();
    }
    return part;
  }

  static void describe_match(const Entry& left, const Entry& right, Row& row) {
    const auto encoding = [](const Value& value) {
      const bool is_encoded = value.tensor && value.tensor->decoder && can_dequantize(value);
      return is_encoded ? value.tensor->encoding : std::string(value.type_text());
    };
    if (encoding(left.value()) != encoding(right.value())) {
      row.changes.push_back(
          change_of("dtype", encoding(left.value()), encoding(right.value()), false));
    }
    if (left.folded || right.folded) {
      row.changes.push_back(change_of("normalization", left.folded ? "separate" : "folded",
                                      left.folded ? "folded" : "separate", false));
    }
    row.is_stored_alike = left.value().shape == right.value().shape;
    if (!left.matrix || !right.matrix) return;

    const bool is_converted =
        (left.graph->model.format == "gguf") != (right.graph->model.format == "gguf");
    const std::string name = common_name(left.value().name);
    const WeightContext context{.has_rotary_heads = is_converted && (name.contains(".attn_q.") ||
                                                                     name.contains(".attn_k."))};
    if (!left.folded && !right.folded) {
      row.plan_tensors = [ours = *left.matrix, theirs = *right.matrix, context](WeightPlan& plan) {
        plan_tensors(ours, theirs, context, plan);
      };
      return;
    }
    const auto affine = [](const Entry& entry) {
      return entry.folded ? *entry.folded : affine_of(*entry.graph, *entry.linear);
    };
    row.plan_tensors = [matrices = std::array{*left.matrix, *right.matrix},
                        affines = std::array{affine(left), affine(right)}](WeightPlan& plan) {
      plan_linear(matrices, affines, {}, plan);
    };
  }

  void make_rows(std::vector<Row>& rows) const {
    std::array<std::vector<size_t>, 2> row_of{std::vector<size_t>(entries_[kLeft].size()),
                                              std::vector<size_t>(entries_[kRight].size())};
    for (const size_t side : {kLeft, kRight}) {
      for (size_t index = 0; index < entries_[side].size(); ++index) {
        const Entry& entry = entries_[side][index];
        if (entry.owner != kNone || (side == kRight && entry.partner != kNone)) continue;
        row_of[side][index] = rows.size();
        Row& row = rows.emplace_back();
        row.parts[side] = part_of(entry);
        row.computes = is_learnt(entry) || entry.partner != kNone;
        if (entry.partner == kNone) continue;
        row_of[kRight][entry.partner] = row_of[side][index];
        row.parts[kRight] = part_of(entries_[kRight][entry.partner]);
        describe_match(entry, entries_[kRight][entry.partner], row);
      }
    }
    for (const size_t side : {kLeft, kRight}) {
      for (const Entry& entry : entries_[side]) {
        if (entry.owner != kNone)
          rows[row_of[side][entry.owner]].parts[side].values.push_back(entry.id);
      }
    }
  }

  std::array<std::vector<Entry>, 2> entries_;
  std::array<NameIndex, 2> names_;
  std::array<bool, 2> has_names_{};
  size_t matched_by_numbers_ = 0;
};

}  // namespace

bool add_tensor_rows(const std::array<LayerGraphs, 2>& graphs, std::vector<Row>& rows) {
  return TensorMatcher(graphs).add_rows(rows);
}

}  // namespace netloupe::compare
