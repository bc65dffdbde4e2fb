// How ONNX Runtime's optimisers name the kernels that they make.
#include <algorithm>

#include "io/text.h"
#include "profile/kernels.h"

namespace netloupe::profile {
namespace {

// "_token_12" makes a name unique.
std::string without_tokens(std::string_view name) {
  constexpr std::string_view kToken = "_token_";
  std::string plain;
  for (size_t start = name.find(kToken); start != std::string_view::npos;
       start = name.find(kToken)) {
    const size_t digits = start + kToken.size();
    const size_t end = std::min(name.find_first_not_of("0123456789", digits), name.size());
    plain += name.substr(0, end == digits ? digits - 1 : start);
    name.remove_prefix(end == digits ? digits - 1 : end);
  }
  return plain + std::string(name);
}

bool remove_ending(std::string_view& name, std::string_view ending) {
  if (!name.ends_with(ending)) return false;
  name.remove_suffix(ending.size());
  return true;
}

// "name/MatMulAddFusion" is named after one of the nodes that it replaces, of whatever type.
bool remove_fusion_ending(std::string_view& name) {
  std::string_view rest = name;
  remove_ending(rest, "/");
  const size_t slash = rest.rfind('/');
  if (slash == std::string_view::npos || !rest.ends_with("Fusion")) return false;
  name = rest.substr(0, slash);
  return true;
}

class KernelFinder {
 public:
  KernelFinder(const Entry& kernel, const NodeNames& names, const NameIndex& functions)
      : kernel_(kernel), names_(names), graphs_(names.model().graphs), functions_(functions) {}

  std::optional<Place> find() {
    if (const std::optional<Place> place = by_node_name(kernel_.name)) return place;
    if (kernel_.index && kernel_.name == cat(kernel_.type, "_", *kernel_.index)) return unnamed();

    // Where the CPU lacks a float16 kernel, the runtime casts each value that it touches.
    if (kernel_.type == "Cast" && kernel_.name.starts_with("Inserted")) {
      const std::string value = kernel_.name.substr(kernel_.name.find('_') + 1);
      return only(names_.producing(value).empty() ? names_.taking(value) : names_.producing(value));
    }

    const std::string plain = without_tokens(kernel_.name);
    std::string_view name = plain;
    // A kernel that is called after its own type is the runtime's invention.
    if (name == kernel_.type) return std::nullopt;
    if (remove_ending(name, "_nchwc")) return by_output(name);
    if (name.starts_with("fused ")) name.remove_prefix(name.find(' ') + 1);
    while (remove_fusion_ending(name)) takes_any_type_ = true;
    for (const char* ending : {"_new_reshape", "_FusedMatMulAndScale", "/duplicated"}) {
      remove_ending(name, ending);
    }
    if (const std::optional<Place> place = by_node_name(name)) return place;
    return inlined(name);
  }

 private:
  bool fits(Place place) const {
    const Node& node = names_.node(place);
    if (!computes(kernel_.type, node.type)) return takes_any_type_;
    return sizes_agree(kernel_, graphs_[place.graph], node);
  }

  // Nodes of different graphs may share a name.
  std::optional<Place> choose(std::vector<Place> places) const {
    std::erase_if(places, [&](Place place) { return !fits(place); });
    if (places.size() > 1) {
      std::erase_if(places, [&](Place place) {
        return (place.graph != 0) != kernel_.is_nested || place.node != kernel_.index;
      });
    }
    return only(places);
  }

  std::optional<Place> by_node_name(std::string_view name) const {
    const std::span<const Place> named = names_.named(name);
    return choose({named.begin(), named.end()});
  }

  // A node without a name goes by its type and its index.
  std::optional<Place> unnamed() const {
    constexpr size_t kMostGraphs = 1024;
    if (kernel_.is_nested && graphs_.size() > kMostGraphs) return std::nullopt;
    std::vector<Place> places;
    const size_t end = kernel_.is_nested ? graphs_.size() : 1;
    for (GraphId graph = kernel_.is_nested ? 1 : 0; graph < end; ++graph) {
      const std::vector<Node>& nodes = graphs_[graph].nodes;
      if (kernel_.index < 0 || kernel_.index >= std::ssize(nodes)) continue;
      const auto id = static_cast<NodeId>(*kernel_.index);
      if (nodes[id].name.empty() && nodes[id].type == kernel_.type) places.push_back({graph, id});
    }
    return choose(std::move(places));
  }

  // A kernel in the blocked layout is named after its result, which is that of the last node that
  // was fused into it. Normalisations and products by channel become convolutions of their own.
  std::optional<Place> by_output(std::string_view value) const {
    constexpr size_t kMostFused = 8;
    std::string_view own_type;
    if (names_.producing(value).empty()) {
      if (remove_ending(value, "_bn")) own_type = "BatchNormalization";
      if (remove_ending(value, "_mul")) own_type = "Mul";
    }
    std::optional<Place> place = only(names_.producing(value));
    for (size_t step = 0; place && step < kMostFused; ++step) {
      const std::string& type = names_.node(*place).type;
      if (type == own_type) return place;
      if (own_type.empty() && computes(kernel_.type, type))
        return fits(*place) ? place : std::nullopt;
      place = data_source(*place);
    }
    return std::nullopt;
  }

  // The producer of the operand that isn't a weight. Weights may be computed too, but data has at
  // least their rank, and comes first.
  std::optional<Place> data_source(Place place) const {
    const Graph& graph = graphs_[place.graph];
    for (const ValueId operand : names_.node(place).operands()) {
      if (operand == kNone || graph.values[operand].constant) continue;
      const NodeId producer = graph.values[operand].producer;
      if (producer == kNone || graph.values[operand].consumers.size() > 1) break;
      return Place{place.graph, producer};
    }
    return std::nullopt;
  }

  // "_inlfunc_<function>_<node>". All calls of a function add up on its nodes.
  std::optional<Place> inlined(std::string_view name) const {
    constexpr std::string_view kPrefix = "_inlfunc_";
    constexpr size_t kLongestName = 1024;
    const size_t start = name.rfind(kPrefix);
    if (start == std::string_view::npos || name.size() > kLongestName) return std::nullopt;
    name.remove_prefix(start + kPrefix.size());
    for (size_t end = name.rfind('_'); end != std::string_view::npos && end > 0;
         end = name.rfind('_', end - 1)) {
      const GraphId function = functions_.find(name.substr(0, end));
      if (function == kNone) continue;
      if (const std::optional<Place> place = in_function(function, name.substr(end + 1)))
        return place;
    }
    return std::nullopt;
  }

  // Shapes differ from call to call, so only the type is held against the kernel's.
  std::optional<Place> in_function(GraphId function, std::string_view node_name) const {
    std::vector<Place> places;
    for (const Place place : names_.named(node_name)) {
      const bool has_type = takes_any_type_ || computes(kernel_.type, names_.node(place).type);
      if (place.graph == function && has_type) places.push_back(place);
    }
    if (!places.empty()) return only(places);

    // It may lie in a branch that the runtime resolved.
    const std::vector<Node>& nodes = graphs_[function].nodes;
    for (const Place place : names_.named(node_name)) {
      if (!computes(kernel_.type, names_.node(place).type)) continue;
      const auto holds_it = [&](const Node& node) {
        return std::ranges::contains(node.subgraphs, place.graph, &SubgraphLink::graph);
      };
      if (graphs_[place.graph].kind == GraphKind::kSubgraph &&
          std::ranges::any_of(nodes, holds_it)) {
        places.push_back(place);
      }
    }
    return only(places);
  }

  const Entry& kernel_;
  const NodeNames& names_;
  const std::vector<Graph>& graphs_;
  const NameIndex& functions_;
  bool takes_any_type_ = false;
};

}  // namespace

std::optional<Place> kernel_by_name(const Entry& kernel, const NodeNames& names,
                                    const NameIndex& functions) {
  return KernelFinder(kernel, names, functions).find();
}

}  // namespace netloupe::profile
