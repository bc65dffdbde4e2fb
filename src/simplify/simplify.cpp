// Each box takes the place of one of its nodes in the topological order: of the node at which data
// enters it or, for attention, of the one at which data leaves it. Plumbing then moves either to
// the box of its one producer or to the earliest box that needs it. None of these moves takes a
// node past a neighbour, so the boxes are in topological order too.
#include "simplify/simplify.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "simplify/chains.h"

namespace netloupe::simplify {
namespace {

using ops::Op;

class BoxMaker {
 public:
  BoxMaker(const Dataflow& flow, const Patterns& patterns)
      : flow_(flow), patterns_(patterns), graph_(flow.graph()) {
    result_.box_of_node.assign(graph_.nodes.size(), kNone);
  }

  SimplifiedGraph fold() {
    for (const NodeId node : flow_.order()) place_layer(node);
    for (const NodeId node : flow_.order()) join_producer(node);
    for (const NodeId node : std::views::reverse(flow_.order())) join_first_user(node);
    for (NodeId node = 0; node < graph_.nodes.size(); ++node) box_of(node).nodes.push_back(node);
    connect();
    return std::move(result_);
  }

 private:
  BoxId& place(NodeId node) { return result_.box_of_node[node]; }
  Box& box_of(NodeId node) { return result_.boxes[place(node)]; }

  std::string title_of(const Step& step) const {
    return std::string(step.pattern ? step.pattern->label : graph_.nodes[step.last].title());
  }

  void add_box(const Chain& chain) {
    const auto id = static_cast<BoxId>(result_.boxes.size());
    const Step& main = chain.steps[chain.main];
    Box& box = result_.boxes.emplace_back();
    box.label = title_of(main);
    box.op = main.op;
    box.main = main.pattern ? main.pattern->main : main.last;
    box.is_pattern = main.pattern != nullptr;

    for (size_t index = 0; index < chain.steps.size(); ++index) {
      const Step& step = chain.steps[index];
      const bool is_bias_or_scale =
          step.op == Op::kBiasAdd || ops::family_of(step.op) == Op::kElementwise;
      if (index > chain.main && !is_bias_or_scale) box.activations.push_back(title_of(step));
      for (const std::string& fused : graph_.nodes[step.last].activations) {
        box.activations.push_back(fused);
      }
      if (!step.pattern) {
        place(step.last) = id;
        add_weights(box, step, step.last, index > chain.main);
        continue;
      }
      for (const NodeId node : step.pattern->nodes) {
        place(node) = id;
        if (flow_.kind(node) == NodeKind::kLayer) add_weights(box, step, node, false);
      }
    }
  }

  void add_weights(Box& box, const Step& step, NodeId node, bool follows) const {
    for (const Port& port : graph_.nodes[node].inputs) {
      for (const ValueId value : port.values) {
        if (!flow_.is_constant(value)) continue;
        if (flow_.op(node).role_of(value) == ops::OperandRole::kParameter) continue;
        const ValueId stored = flow_.stored(value);
        if (step.pattern && elements_of(graph_.values[stored]) == 1) continue;

        std::string name = port.name;
        if ((follows || step.pattern) && flow_.op(node).family() == Op::kElementwise) {
          const Op op = flow_.op(node).op;
          name = op == Op::kMul || op == Op::kDiv ? "scale" : "bias";
        }
        box.weights.push_back({std::move(name), stored, value, node});
      }
    }
  }

  void place_layer(NodeId node) {
    if (flow_.kind(node) != NodeKind::kLayer || place(node) != kNone) return;
    const Step step = step_of(flow_, patterns_, node);
    if (step.op == Op::kAttention && node != step.last) return;
    Chain chain = chain_from(flow_, patterns_, step);
    // In a cycle, a follower may have come first.
    const auto is_placed = [&](const Step& later) { return place(later.last) != kNone; };
    if (std::ranges::any_of(chain.steps, is_placed)) chain = {{step}};
    add_box(chain);
  }

  void join_producer(NodeId node) {
    if (flow_.kind(node) != NodeKind::kPassThrough || place(node) != kNone) return;
    const NodeId layer = flow_.source_layer(flow_.first_result(node));
    if (layer != kNone) place(node) = place(layer);
  }

  void join_first_user(NodeId node) {
    if (place(node) != kNone) return;
    for_each_value(graph_.nodes[node].outputs, [&](ValueId result) {
      for (const NodeId user : graph_.values[result].consumers) {
        place(node) = std::min(place(node), place(user));
      }
    });
    if (place(node) == kNone) add_box({{Step{flow_.op(node).op, node}}});
  }

  void connect() {
    std::vector<BoxId> last_user(graph_.values.size(), kNone);
    for (BoxId id = 0; id < result_.boxes.size(); ++id) {
      Box& box = result_.boxes[id];
      for (const NodeId node : box.nodes) {
        if (flow_.kind(node) != NodeKind::kLayer) continue;
        for_each_value(graph_.nodes[node].inputs, [&](ValueId operand) {
          if (!flow_.is_data(operand)) return;
          const NodeId layer = flow_.source_layer(operand);
          if (layer != kNone && place(layer) == id && layer != node) return;
          // What passes an input of the graph through may lie in any of the boxes that use it.
          const ValueId value = layer == kNone ? flow_.source(operand) : operand;
          if (std::exchange(last_user[value], id) == id) return;
          const ValueId typed = flow_.typed(operand);
          box.inputs.push_back({value, typed == operand ? value : typed});
        });
      }
    }
    for (ValueId value = 0; value < graph_.values.size(); ++value) {
      const NodeId producer = graph_.values[value].producer;
      if (producer != kNone && (last_user[value] != kNone || flow_.is_graph_output(value))) {
        box_of(producer).outputs.push_back(value);
      }
    }
  }

  const Dataflow& flow_;
  const Patterns& patterns_;
  const Graph& graph_;
  SimplifiedGraph result_;
};

}  // namespace

SimplifiedGraph simplify(const Dataflow& flow, const Patterns& patterns) {
  return BoxMaker(flow, patterns).fold();
}

SimplifiedGraph simplify(const Model& model, GraphId graph) {
  const Dataflow flow(model, graph);
  return simplify(flow, find_patterns(flow));
}

}  // namespace netloupe::simplify
