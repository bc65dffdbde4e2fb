#include "deploy/memory.h"

#include <algorithm>
#include <utility>

#include "analysis/costs.h"
#include "analysis/infer.h"
#include "deploy/schedule.h"
#include "io/limits.h"
#include "io/text.h"

namespace netloupe::deploy {
namespace {

// So that the sum over a graph's values can't overflow.
constexpr uint64_t kLargestValue = uint64_t{1} << 40;

// What running a subgraph adds to its caller's memory.
struct InnerPeak {
  uint64_t bytes = 0;
  std::string why_unknown;
};

bool is_implicit_result(const Node& node, ValueId value) {
  // Readers add implicit ports last.
  if (!node.outputs.back().implicit) return false;
  return std::ranges::any_of(node.outputs, [&](const Port& port) {
    return port.implicit && std::ranges::contains(port.values, value);
  });
}

class MemoryCounter {
 public:
  explicit MemoryCounter(const Model& model) : model_(model), inner_peaks_(model.graphs.size()) {}

  // A called graph's inputs and outputs are its caller's values, and are counted there.
  MemoryUse count(GraphId id, bool is_called) {
    const Graph& graph = model_.graphs[id];
    if (graph.order_only) return {.why_unknown = "the file doesn't say how its layers are joined"};
    const Schedule schedule = schedule_of(model_, id);
    MemoryUse use;
    for (const NodeId node : schedule.order) {
      if (schedule.is_folded[node] == 0) use.steps.push_back(node);
    }
    if (use.steps.empty()) {
      if (is_called) return {.peak_bytes = 0};
      return {.why_unknown = "the graph has no layers that run"};
    }
    find_lifetimes(id, schedule, is_called, use);
    add_up(id, use);
    for (size_t step = 0; step < use.steps.size(); ++step) add_inner_memory(id, step, use);
    use.peak_step =
        static_cast<size_t>(std::ranges::max_element(use.live_bytes) - use.live_bytes.begin());
    if (use.why_unknown.empty()) use.peak_bytes = use.live_bytes[use.peak_step];
    return use;
  }

 private:
  void find_lifetimes(GraphId id, const Schedule& schedule, bool is_called, MemoryUse& use) const {
    const Graph& graph = model_.graphs[id];
    const auto last_step = static_cast<uint32_t>(use.steps.size() - 1);
    std::vector<uint32_t> step_of(graph.nodes.size(), 0);
    for (uint32_t step = 0; step <= last_step; ++step) step_of[use.steps[step]] = step;
    std::vector<uint8_t> is_input(graph.values.size());
    std::vector<uint8_t> is_output(graph.values.size());
    for (const ValueId value : graph.inputs) is_input[value] = 1;
    for (const ValueId value : graph.outputs) is_output[value] = 1;

    for (ValueId index = 0; index < graph.values.size(); ++index) {
      const Value& value = graph.values[index];
      const bool is_end = is_input[index] != 0 || is_output[index] != 0 || value.captured;
      if (schedule.is_constant[index] != 0 || (is_called && is_end)) continue;
      const bool is_produced = value.producer != kNone;
      Lifetime life{index, is_produced ? step_of[value.producer] : 0, 0,
                    value_bytes(model_, id, index)};
      // A runtime need not compute an optional result that nothing reads.
      if (value.consumers.empty() && !is_end && (!is_produced || !life.bytes)) continue;
      life.last = life.first;
      for (const NodeId reader : value.consumers) life.last = std::max(life.last, step_of[reader]);
      const bool is_state = !is_produced && is_input[index] == 0;
      if (is_state && is_scratch_of_compiled(id, value)) continue;
      if (is_output[index] != 0 || is_state) life.last = last_step;
      // An implicit result is another form of a real one, and takes over from it.
      if (is_produced && is_implicit_result(graph.nodes[value.producer], index) &&
          (!life.bytes || ++life.first > life.last)) {
        continue;
      }
      use.lifetimes.push_back(life);
    }
  }

  // Such buffers overlap each other and the operator's inputs.
  bool is_scratch_of_compiled(GraphId id, const Value& value) const {
    return !value.consumers.empty() &&
           canonical_ops(model_, id)[value.consumers[0]].op == ops::Op::kCompiled;
  }

  void add_up(GraphId id, MemoryUse& use) const {
    std::vector<uint64_t> freed(use.steps.size());
    use.live_bytes.resize(use.steps.size());
    const Lifetime* first_unknown = nullptr;
    for (Lifetime& life : use.lifetimes) {
      if (life.bytes > kLargestValue) life.bytes.reset();
      if (!life.bytes && (!first_unknown || life.first < first_unknown->first))
        first_unknown = &life;
      use.live_bytes[life.first] += life.bytes.value_or(0);
      freed[life.last] += life.bytes.value_or(0);
    }
    for (size_t step = 1; step < use.steps.size(); ++step) {
      use.live_bytes[step] += use.live_bytes[step - 1] - freed[step - 1];
    }
    if (first_unknown) use.why_unknown = why_size_is_unknown(id, first_unknown->value);
  }

  std::string why_size_is_unknown(GraphId id, ValueId unknown) const {
    for (const ValueId input : model_.graphs[0].inputs) {
      const Value& value = model_.graphs[0].values[input];
      if (bit_width(value.type) == 0 || value_bytes(model_, 0, input)) continue;
      return cat("the size of input ", in_quotes(value.name), " is open. Give it, as with --input");
    }
    const Graph& graph = model_.graphs[id];
    const Value& value = graph.values[unknown];
    std::string cause = cat("the size of ", in_quotes(value.name), " is unknown");
    if (value.producer == kNone) return cause;
    return cat(cause, " after ", printable(graph.nodes[value.producer].title()));
  }

  void add_inner_memory(GraphId id, size_t step, MemoryUse& use) {
    const Node& node = model_.graphs[id].nodes[use.steps[step]];
    if (canonical_ops(model_, id)[use.steps[step]].op == ops::Op::kCompiled) {
      use.why_unknown =
          cat("the layers inside ", printable(node.title()), " are compiled, and can't be seen");
    }
    uint64_t largest = 0;
    for (const SubgraphLink& link : node.subgraphs) {
      const InnerPeak inner = inner_peak(link.graph);
      largest = std::max(largest, inner.bytes);
      if (use.why_unknown.empty()) use.why_unknown = inner.why_unknown;
    }
    use.live_bytes[step] += largest;
  }

  InnerPeak inner_peak(GraphId id) {
    std::optional<InnerPeak>& known = inner_peaks_[id];
    if (known) return *known;
    known = InnerPeak{0, "its graphs call each other without end"};
    if (depth_ > limits::kGraphNesting.most) return *known;
    ++depth_;
    MemoryUse use = count(id, true);
    --depth_;
    known = InnerPeak{use.steps.empty() ? 0 : use.live_bytes[use.peak_step],
                      std::move(use.why_unknown)};
    return *known;
  }

  const Model& model_;
  std::vector<std::optional<InnerPeak>> inner_peaks_;  // By graph.
  uint32_t depth_ = 0;
};

}  // namespace

MemoryUse memory_use(const Model& model, GraphId graph) {
  return MemoryCounter(model).count(graph, false);
}

}  // namespace netloupe::deploy
