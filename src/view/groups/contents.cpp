#include "view/groups/contents.h"

#include <algorithm>

#include "analysis/infer.h"
#include "io/text.h"
#include "model/builder.h"
#include "ops/resolved.h"

namespace netloupe::view {
namespace {

using ops::Op;

constexpr size_t kMostLabels = 2;
// A table with fewer rows is looked up for some other reason.
constexpr int64_t kSmallestVocabulary = 64;

// How many steps of each kind a run has.
struct Census {
  uint32_t attentions = 0;
  uint32_t softmaxes = 0;
  uint32_t projections = 0;  // Dense layers, products with a weight, and convolutions of one pixel.
  uint32_t products = 0;     // Of two activations.
  uint32_t windows = 0;      // Other convolutions.
  uint32_t activations = 0;
  uint32_t embeddings = 0;
  uint32_t recurrences = 0;
};

// Through a few conversions.
bool is_constant(const Graph& graph, const std::vector<ops::CanonicalOp>& ops, ValueId id) {
  for (int step = 0; step < 4 && id != kNone; ++step) {
    const Value& value = graph.values[id];
    if (value.constant || value.producer == kNone) return value.constant;
    if (ops[value.producer].op == Op::kConstant) return true;
    id = ops[value.producer].operand(0);
  }
  return false;
}

bool looks_up_table(const Graph& graph, const std::vector<ops::CanonicalOp>& ops,
                    const ops::CanonicalOp& op) {
  if (!is_constant(graph, ops, op.operand(0))) return false;
  const std::optional<Shape>& table = graph.values[op.operand(0)].shape;
  return table && table->size() == 2 && (*table)[0].size >= kSmallestVocabulary;
}

Census census_of(const Graph& graph, const std::vector<ops::CanonicalOp>& ops,
                 std::span<const Step> steps) {
  Census census;
  for (const Step& step : steps) {
    const ops::CanonicalOp& op = ops[step.main];
    switch (step.box ? step.box->op : op.op) {
      case Op::kAttention: ++census.attentions; break;
      case Op::kSoftmax: ++census.softmaxes; break;
      case Op::kLstm:
      case Op::kGru:
      case Op::kRnn: ++census.recurrences; break;
      case Op::kDense: ++census.projections; break;
      case Op::kMatmul:
      case Op::kEinsum:
        ++(is_constant(graph, ops, op.operand(1)) ? census.projections : census.products);
        break;
      case Op::kConvolution: {
        const Ints kernel = ops::resolved_window(graph, op).kernel;
        ++(element_count(kernel) == 1 && !kernel.empty() ? census.projections : census.windows);
        break;
      }
      case Op::kGather: census.embeddings += looks_up_table(graph, ops, op) ? 1 : 0; break;
      default: break;
    }
    for (const NodeId node : step.nodes()) {
      const bool activates = ops::is_activation(ops[node].op) || ops[node].op == Op::kErf;
      if (activates || !graph.nodes[node].activations.empty()) ++census.activations;
    }
  }
  return census;
}

// Empty unless the run is a part of a transformer.
std::string transformer_parts(const Census& census) {
  const uint32_t attentions = census.attentions + std::min(census.softmaxes, census.products / 2);
  // Attention takes two projections if its query, key and value share one.
  const bool has_mlp =
      census.recurrences == 0 && census.activations > 0 && census.projections >= 2 * attentions + 2;
  std::vector<std::string> parts;
  if (census.embeddings > 0) parts.emplace_back("Embedding");
  if (attentions > 0)
    parts.push_back(attentions == 1 ? "Attention" : cat(attentions, " Attention"));
  if (attentions > 0 && census.windows > 0) parts.emplace_back("Conv");
  if (has_mlp && (attentions > 0 || (census.windows == 0 && census.projections <= 3)))
    parts.emplace_back("MLP");
  return join(parts, " + ");
}

struct LabelCount {
  std::string_view label;
  uint32_t count = 0;
  int interest = 0;
};

int interest_of(const Node& node) {
  const std::string category = lowercase(node.category());
  if (category == "layer") return 2;
  return category == "shape" || category == "transform" || category == "constant" ? 0 : 1;
}

// The most frequent operators, with layers before all others.
std::string frequent_labels(const Graph& graph, std::span<const Step> steps) {
  NameIndex index;
  std::vector<LabelCount> counts;
  for (const Step& step : steps) {
    const std::string_view label = step.label(graph);
    const uint32_t place = index.insert(label, static_cast<uint32_t>(counts.size()));
    if (place == counts.size()) {
      counts.push_back({label, 0, interest_of(graph.nodes[step.main])});
    }
    ++counts[place].count;
  }
  std::vector<std::string> words;
  while (words.size() < kMostLabels && !counts.empty()) {
    const auto best = std::ranges::max_element(
        counts, {}, [](const LabelCount& each) { return std::pair(each.interest, each.count); });
    if (!words.empty() && best->interest == 0) break;
    words.push_back(best->count == 1 ? cat(best->label) : cat(best->count, " ", best->label));
    counts.erase(best);
  }
  return join(words, " + ");
}

}  // namespace

std::string contents_text(const Model& model, GraphId graph, const Sequence& sequence,
                          const Run& run) {
  const std::span<const Step> steps = std::span(sequence.steps).subspan(run.begin, run.size());
  const std::string parts =
      transformer_parts(census_of(model.graphs[graph], canonical_ops(model, graph), steps));
  return parts.empty() ? frequent_labels(model.graphs[graph], steps) : parts;
}

}  // namespace netloupe::view
