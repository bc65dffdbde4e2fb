// Some fused kernels keep nothing of a node's name: "FusedConv_95", "BiasGelu". This replays the
// run on the graph. When such a kernel ran, only a few nodes of its kind had their inputs ready,
// and sizes and the order of later kernels usually leave one.
#include <algorithm>
#include <utility>

#include "profile/kernels.h"

namespace netloupe::profile {
namespace {

constexpr size_t kNever = SIZE_MAX;

std::vector<NodeId> sources_of(const Graph& graph, const Node& node) {
  std::vector<NodeId> sources;
  for (const Port& port : node.inputs) {
    for (const ValueId input : port.values) {
      if (graph.values[input].producer != kNone) sources.push_back(graph.values[input].producer);
    }
  }
  return sources;
}

bool can_be_replayed(const Entry& kernel) {
  return !kernel.is_nested && !kernel.name.contains("_inlfunc_") &&
         (computes(kernel.type, "Conv") || computes(kernel.type, "MatMul") ||
          kernel.type.starts_with("QLinear") || kernel.type.contains("Gelu") ||
          kernel.type.ends_with("LayerNormalization") || computes(kernel.type, "Softmax"));
}

// The trace lists a convolution's weights among its inputs, unless the runtime packed them.
bool weights_agree(const Entry& kernel, const Graph& graph, const Node& node) {
  const std::vector<ValueId> operands = node.operands();
  if (kernel.type != "FusedConv" || kernel.input_shapes.size() < 2) return true;
  if (operands.size() < 2 || operands[1] == kNone || !graph.values[operands[1]].shape) return true;
  const std::optional<Ints> sizes = sizes_of(*graph.values[operands[1]].shape);
  return !sizes || sizes->size() != kernel.input_shapes[1].size() ||
         *sizes == kernel.input_shapes[1];
}

class Replay {
 public:
  Replay(Kernels kernels, const Graph& graph, Placement& places)
      : kernels_(kernels), graph_(graph), places_(places), steps_(graph.nodes.size()) {}

  void run() {
    std::vector<std::string_view> open_types;
    for (size_t index = 0; index < kernels_.size(); ++index) {
      if (is_open(index) && !std::ranges::contains(open_types, kernels_[index].type)) {
        open_types.push_back(kernels_[index].type);
      }
      if (is_in_graph(index)) steps_[places_[index]->node].is_named = true;
    }
    if (open_types.empty() || open_types.size() > kMostCandidates) return;
    link(open_types);
    set_deadlines();
    for (NodeId id = 0; id < steps_.size(); ++id) {
      if (steps_[id].sources.empty()) become_ready(id);
    }
    for (size_t index = 0; index < kernels_.size(); ++index) {
      if (is_open(index)) places_[index] = choose(index);
      if (is_in_graph(index)) finish_with_sources(places_[index]->node);
    }
  }

 private:
  static constexpr size_t kMostCandidates = 256;

  struct Step {
    std::vector<NodeId> sources;
    std::vector<NodeId> users;
    size_t missing = 0;        // Sources that have not run yet.
    size_t deadline = kNever;  // The first kernel that is known to need its result.
    bool is_named = false;
    bool is_candidate = false;
    bool is_done = false;
  };

  bool is_open(size_t index) const { return !places_[index] && can_be_replayed(kernels_[index]); }
  bool is_in_graph(size_t index) const { return places_[index] && places_[index]->graph == 0; }

  void link(const std::vector<std::string_view>& open_types) {
    for (NodeId id = 0; id < steps_.size(); ++id) {
      Step& step = steps_[id];
      step.sources = sources_of(graph_, graph_.nodes[id]);
      step.missing = step.sources.size();
      for (const NodeId source : step.sources) steps_[source].users.push_back(id);
      step.is_candidate = !step.is_named && std::ranges::any_of(open_types, [&](auto type) {
        return computes(type, graph_.nodes[id].type);
      });
    }
  }

  // Calls visit() for a node and its ancestors, and stops wherever it returns false.
  void walk_back(NodeId start, const auto& visit) {
    for (std::vector<NodeId> stack{start}; !stack.empty();) {
      const NodeId id = stack.back();
      stack.pop_back();
      if (visit(id))
        stack.insert(stack.end(), steps_[id].sources.begin(), steps_[id].sources.end());
    }
  }

  void set_deadlines() {
    for (size_t index = 0; index < kernels_.size(); ++index) {
      if (!is_in_graph(index)) continue;
      walk_back(places_[index]->node, [&](NodeId id) {
        if (steps_[id].deadline != kNever) return false;
        steps_[id].deadline = index;
        return true;
      });
    }
  }

  // A node without a kernel of its own was fused or folded away, and takes no turn.
  void become_ready(NodeId id) {
    if (steps_[id].is_candidate) candidates_.push_back(id);
    if (!steps_[id].is_candidate && !steps_[id].is_named) finish(id);
  }

  void finish(NodeId start) {
    for (std::vector<NodeId> stack{start}; !stack.empty();) {
      Step& step = steps_[stack.back()];
      stack.pop_back();
      if (std::exchange(step.is_done, true)) continue;
      for (const NodeId user : step.users) {
        Step& next = steps_[user];
        if (--next.missing > 0) continue;
        if (next.is_candidate) candidates_.push_back(user);
        if (!next.is_candidate && !next.is_named) stack.push_back(user);
      }
    }
  }

  void finish_with_sources(NodeId start) {
    walk_back(start, [&](NodeId id) {
      if (steps_[id].is_done) return false;
      finish(id);
      return true;
    });
  }

  size_t next_open_kernel(size_t index) const {
    const size_t end = std::min(kernels_.size(), index + kMostCandidates);
    for (size_t next = index + 1; next < end; ++next) {
      if (is_open(next)) return next;
    }
    return end;
  }

  std::optional<Place> choose(size_t index) {
    std::erase_if(candidates_, [&](NodeId id) { return steps_[id].is_done; });
    if (candidates_.size() > kMostCandidates) candidates_.clear();
    const Entry& kernel = kernels_[index];
    std::vector<Place> fitting;
    for (const NodeId id : candidates_) {
      const Node& node = graph_.nodes[id];
      if (computes(kernel.type, node.type) && sizes_agree(kernel, graph_, node) &&
          weights_agree(kernel, graph_, node)) {
        fitting.push_back({0, id});
      }
    }
    // One whose result is needed before the next nameless kernel can't wait for that.
    if (fitting.size() > 1) {
      const size_t next = next_open_kernel(index);
      std::erase_if(fitting, [&](Place place) { return steps_[place.node].deadline >= next; });
    }
    return only(fitting);
  }

  Kernels kernels_;
  const Graph& graph_;
  Placement& places_;
  std::vector<Step> steps_;  // By node.
  std::vector<NodeId> candidates_;
};

}  // namespace

void place_by_data_flow(Kernels kernels, const Graph& graph, Placement& places) {
  Replay(kernels, graph, places).run();
}

}  // namespace netloupe::profile
