#include "analysis/costs.h"

#include <algorithm>
#include <cmath>

#include "analysis/order.h"
#include "analysis/shapes/inference.h"
#include "analysis/shapes/rules.h"
#include "io/text.h"

namespace netloupe {
namespace {

using ops::CanonicalOp;
using ops::Op;
using ops::Param;
using Count = std::optional<uint64_t>;

void add_to(Count& total, const Count& amount) {
  if (total && amount) {
    *total += std::min(*amount, UINT64_MAX - *total);
  } else {
    total.reset();
  }
}

Count count_of(double number) {
  if (!(number >= 0)) return std::nullopt;
  return number < 0x1p64 ? static_cast<uint64_t>(number) : UINT64_MAX;
}

// NaN if it is unknown.
double elements_in(const Model& model, GraphId graph, ValueId value) {
  const std::vector<double>& per_image = model.inference->graphs[graph].elements_per_image;
  if (!per_image.empty()) return per_image[value];
  const std::optional<Shape>& shape = model.graphs[graph].values[value].shape;
  if (!shape) return NAN;
  double count = 1;
  for (const Dim& dim : *shape) {
    if (dim.size == 0) return 0;
    count *= dim.is_number() ? static_cast<double>(dim.size) : NAN;
  }
  return count;
}

// Constants of these types are indexes, axes and masks, unless a layer takes them.
bool looks_like_weights(const Value& value) {
  const bool is_index = value.type == ElementType::kInt32 || value.type == ElementType::kInt64 ||
                        value.type == ElementType::kBool || value.type == ElementType::kString;
  return !is_index || (value.quantization && !value.quantization->scale.empty());
}

// Whether its output is still the weight that its input was.
bool passes_weights(const CanonicalOp& op) {
  return op.family() == Op::kIdentity || op.family() == Op::kConvert || is_reshape(op.op) ||
         op.op == Op::kTranspose;
}

// How many of the first operands may be weights.
size_t weight_operand_count(const CanonicalOp& op) {
  if (passes_weights(op)) return 0;
  switch (op.family()) {
    case Op::kConvolution:
    case Op::kDense:
    case Op::kMatmul: return 3;
    case Op::kBroadcast:
    case Op::kGather:
    case Op::kGatherNd:
    case Op::kPad:
    case Op::kReduce:
    case Op::kResize:
    case Op::kSlice:
    case Op::kSplit:
    case Op::kTile: return 1;
    case Op::kDepthToSpace:
    case Op::kFill:
    case Op::kPool:
    case Op::kRange:
    case Op::kScatterNd:
    case Op::kSetAxis:
    case Op::kShape:
    case Op::kSpaceToBatch: return 0;
    default: return op.operands.size();
  }
}

// A layer with one operand keeps its weights where we can't see them.
bool hides_weights(const Node& node, const CanonicalOp& op) {
  if (op.op == Op::kCompiled) return true;
  if (op.operands.size() >= 2 || op.attribute_weights > 0) return false;
  if (shapes::mac_rule(op.op)) return op.op != Op::kEinsum;
  return is_opaque(op.op) && ops::may_be_layer(node) && node.subgraphs.empty();
}

// The constants that the operation may have as weights.
std::vector<ValueId> weight_candidates(const Node& node, const CanonicalOp& op) {
  std::vector<ValueId> candidates;
  if (op.has(Param::kWeights)) {
    const std::vector<ValueId> inputs = node.operands();
    for (const int64_t position : op.integers(Param::kWeights).value_or(Ints())) {
      if (position >= 0 && position < std::ssize(inputs))
        candidates.push_back(inputs[static_cast<size_t>(position)]);
    }
  } else {
    for (size_t index = 0; index < weight_operand_count(op); ++index) {
      candidates.push_back(op.operand(index));
    }
  }
  std::erase(candidates, kNone);
  return candidates;
}

class GraphCosts {
 public:
  GraphCosts(const Model& model, GraphId id, NameIndex& counted)
      : model_(model),
        graph_(model.graphs[id]),
        found_(model.inference->graphs[id]),
        id_(id),
        counted_(counted) {
    for (ValueId value = 0; value < graph_.values.size(); ++value) {
      origins_.push_back(graph_.values[value].constant ? value : kNone);
    }
  }

  std::vector<Cost> compute() {
    if (graph_.order_only) return std::vector<Cost>(graph_.nodes.size());
    for (const NodeId id : execution_order(graph_)) follow_weights(id);
    std::vector<Cost> costs;
    costs.reserve(graph_.nodes.size());
    for (NodeId id = 0; id < graph_.nodes.size(); ++id) costs.push_back(cost_of(id));
    return costs;
  }

 private:
  // Notes the constant that a node's output is a form of.
  void follow_weights(NodeId id) {
    const CanonicalOp& op = found_.ops[id];
    const ValueId data = op.operand(0);
    if (data == kNone || origins_[data] == kNone) return;
    const std::vector<ValueId> results = graph_.nodes[id].results();
    if (results.empty() || results[0] == kNone) return;
    if (passes_weights(op)) origins_[results[0]] = origins_[data];
    // Files without weights fill them in at run time.
    if (op.op == Op::kFill) origins_[results[0]] = results[0];
  }

  Cost cost_of(NodeId id) {
    const Node& node = graph_.nodes[id];
    const CanonicalOp& op = found_.ops[id];
    Cost cost{.parameters = op.attribute_weights,
              .weight_bytes = uint64_t{op.attribute_weights} * sizeof(float),
              .macs = count_of(found_.macs[id].value_or(NAN)),
              .output_bytes = 0};
    for (const ValueId output : node.results()) {
      if (output != kNone) add_to(cost.output_bytes, value_bytes(model_, id_, output));
    }
    if (hides_weights(node, op)) cost.parameters = cost.weight_bytes = std::nullopt;
    add_weights(cost, node, op);
    return cost;
  }

  void add_weights(Cost& cost, const Node& node, const CanonicalOp& op) {
    const bool takes_any = op.has(Param::kWeights) || shapes::mac_rule(op.op);
    for (const ValueId id : weight_candidates(node, op)) {
      const ValueId origin = origins_[id];
      if (origin == kNone) continue;
      const bool is_weights =
          takes_any || (looks_like_weights(graph_.values[id]) && element_count_of(origin) != 1);
      if (!is_weights || !is_first_use(origin)) continue;
      const bool is_packed = id == op.operand(1) && op.has(Param::kWeightCount);
      add_to(cost.parameters, is_packed ? packed_count(op) : element_count_of(origin));
      const Tensor* tensor = graph_.values[origin].tensor.get();
      const bool is_stored = tensor && tensor->stored_bytes() > 0;
      add_to(cost.weight_bytes,
             is_stored ? tensor->stored_bytes() : value_bytes(model_, id_, origin));
    }
  }

  static Count packed_count(const CanonicalOp& op) {
    const std::optional<Ints> factors = op.integers(Param::kWeightCount);
    return factors ? element_count(*factors) : std::nullopt;
  }

  Count element_count_of(ValueId id) const {
    const Value& value = graph_.values[id];
    return !value.shape && value.tensor ? element_count(value.tensor->dims)
                                        : count_of(elements_in(model_, id_, id));
  }

  bool is_first_use(ValueId id) {
    const Tensor* tensor = graph_.values[id].tensor.get();
    std::string key;
    if (tensor && !tensor->bytes.empty()) {
      key = cat(reinterpret_cast<uintptr_t>(tensor->bytes.source()), " ",
                tensor->bytes.file_offset(), " ", tensor->bytes.size());
    } else {
      key = tensor ? cat(reinterpret_cast<uintptr_t>(tensor)) : cat(id_, " ", id);
    }
    if (counted_.find(key) != kNone) return false;
    counted_.insert(key, 0);
    return true;
  }

  const Model& model_;
  const Graph& graph_;
  const GraphInference& found_;
  GraphId id_;
  NameIndex& counted_;
  std::vector<ValueId> origins_;  // For each value: the weight that it is a form of, or kNone.
};

}  // namespace

std::vector<std::vector<Cost>> node_costs(const Model& model) {
  NameIndex counted;
  std::vector<std::vector<Cost>> costs;
  for (GraphId id = 0; id < model.graphs.size(); ++id) {
    costs.push_back(GraphCosts(model, id, counted).compute());
  }
  return costs;
}

bool costs_are_per_image(const Model& model) { return model.inference->is_per_image; }

std::optional<uint64_t> value_bytes(const Model& model, GraphId graph, ValueId value) {
  const auto bits = bit_width(model.graphs[graph].values[value].type);
  if (bits == 0) return std::nullopt;
  return count_of(std::ceil(elements_in(model, graph, value) * bits / 8));
}

}  // namespace netloupe
