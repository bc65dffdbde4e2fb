#include "view/links.h"

#include <algorithm>
#include <utility>

#include "sort/sort.h"

namespace netloupe::view {
namespace {

void add_link(GraphView& view, const Link& link) {
  const bool is_hidden = link.from == link.to && view.boxes[link.from].folded != kNone;
  if (!is_hidden) view.links.push_back(link);
}

// What the simplified graph says of each value.
class DataEdges {
 public:
  explicit DataEdges(const GraphView& view) : view_(view) {
    const auto& simplified = view.folding.hierarchy->simplified;
    if (!simplified) return;
    typed_.assign(view.graph->values.size(), kNone);
    for (uint32_t layer = 0; layer < simplified->boxes.size(); ++layer) {
      for (const simplify::Input& input : simplified->boxes[layer].inputs) {
        typed_[input.value] = input.typed;
        inputs_.push_back(input_key(layer, input.value));
      }
    }
    merge_sort(inputs_);
  }

  // Between folded layers, shapes and constants pass unseen.
  bool is_drawn(ValueId id, NodeId consumer) const {
    if (!view_.drawn_layer(consumer)) return true;
    const uint32_t layer = view_.folding.hierarchy->simplified->box_of_node[consumer];
    if (std::binary_search(inputs_.begin(), inputs_.end(), input_key(layer, id))) return true;
    const NodeId producer = view_.graph->values[id].producer;
    return producer != kNone && !view_.drawn_layer(producer);
  }

  // A quantised value stands for its dequantised copies, while a layer hides both.
  ValueId shown_value(ValueId id) const {
    if (typed_.empty() || typed_[id] == kNone || view_.box_of_value[id] != kNone) return id;
    const NodeId producer = view_.graph->values[id].producer;
    const NodeId typed_producer = view_.graph->values[typed_[id]].producer;
    if (producer == kNone || typed_producer == kNone) return id;
    return view_.box_of_node[producer] == view_.box_of_node[typed_producer] ? typed_[id] : id;
  }

 private:
  static uint64_t input_key(uint32_t layer, ValueId value) { return uint64_t{layer} << 32 | value; }

  const GraphView& view_;
  std::vector<uint64_t> inputs_;  // Sorted.
  std::vector<ValueId> typed_;    // kNone for a value that is no layer's data.
};

// The values in order of what is shown for them, so that the links of one trunk are adjacent. Each
// key has the shown value in its upper half.
std::vector<uint64_t> by_shown_value(const GraphView& view, const DataEdges& edges) {
  std::vector<uint64_t> keys;
  for (ValueId id = 0; id < view.graph->values.size(); ++id) {
    if (view.is_row(id)) continue;
    const BoxId end = view.box_of_value[id];
    const bool is_shared = end != kNone && view.boxes[end].values > 1;
    keys.push_back(uint64_t{is_shared ? view.boxes[end].id : edges.shown_value(id)} << 32 | id);
  }
  merge_sort(keys);
  return keys;
}

}  // namespace

void link_values(GraphView& view, const std::vector<BoxId>& outputs) {
  const DataEdges edges(view);
  std::vector<ValueId> last_received(view.boxes.size(), kNone);
  for (const uint64_t key : by_shown_value(view, edges)) {
    const auto id = static_cast<ValueId>(key);
    const auto shown = static_cast<ValueId>(key >> 32);
    const Value& value = view.graph->values[id];
    const bool is_input = value.producer == kNone;
    const BoxId from = is_input ? view.box_of_value[id] : view.box_of_node[value.producer];
    const auto link_to = [&](BoxId to) {
      if (std::exchange(last_received[to], shown) != shown) add_link(view, {from, to, shown});
    };

    bool is_linked = false;
    for (const NodeId consumer : value.consumers) {
      if (!edges.is_drawn(id, consumer)) continue;
      link_to(view.box_of_node[consumer]);
      is_linked = true;
    }
    // An input of which only the shape is used would otherwise look unused.
    if (is_input && !is_linked && !value.consumers.empty())
      link_to(view.box_of_node[value.consumers[0]]);
    if (outputs[id] != kNone) link_to(outputs[id]);
  }
}

void link_controls(GraphView& view) {
  const std::vector<Node>& nodes = view.graph->nodes;
  std::vector<uint64_t> pairs;
  for (NodeId id = 0; id < nodes.size(); ++id) {
    for (const NodeId before : nodes[id].control_inputs) {
      pairs.push_back(uint64_t{view.box_of_node[before]} << 32 | view.box_of_node[id]);
    }
  }
  merge_sort(pairs);
  pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
  for (const uint64_t pair : pairs) {
    add_link(view,
             {static_cast<BoxId>(pair >> 32), static_cast<BoxId>(pair), kNone, LinkKind::kControl});
  }
}

void link_in_order(GraphView& view, BoxId notice) {
  const auto last_node = static_cast<BoxId>(notice + view.graph->nodes.size());
  for (BoxId box = 0; box < view.boxes.size(); ++box) {
    if (box == notice) continue;
    const BoxId from = box < notice ? box : std::min(box - 1, last_node);
    view.links.push_back({from, std::max(box, notice), kNone, LinkKind::kOrder});
  }
}

}  // namespace netloupe::view
