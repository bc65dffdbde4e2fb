#include "profile/kernels.h"

#include <algorithm>
#include <array>

#include "io/text.h"

namespace netloupe::profile {
namespace {

struct Fusion {
  std::string_view kernels;
  // Of each group of nodes that such a kernel replaces, exactly one has one of these types.
  std::string_view nodes;
};

constexpr std::array<Fusion, 9> kFusions{{
    {"FusedConv NhwcFusedConv NhwcConv QLinearConv", "Conv"},
    {"Gemm FusedGemm QGemm FusedMatMul QLinearMatMul MatMulNBits", "MatMul Gemm"},
    {"MatMulIntegerToFloat DynamicQuantizeMatMul", "MatMulInteger MatMul"},
    {"Gelu BiasGelu", "Erf Gelu"},
    {"FastGelu", "Tanh Gelu"},
    {"QuickGelu", "Sigmoid"},
    {"LayerNormalization SkipLayerNormalization EmbedLayerNormalization "
     "SimplifiedLayerNormalization SkipSimplifiedLayerNormalization",
     "Sqrt LayerNormalization RMSNormalization"},
    {"Attention QAttention MultiHeadAttention BiasSoftmax", "Softmax"},
    {"NhwcMaxPool", "MaxPool"},
}};

bool has_word(std::string_view list, std::string_view word) {
  for (size_t start = 0; start < list.size();) {
    const size_t end = std::min(list.find(' ', start), list.size());
    if (list.substr(start, end - start) == word) return true;
    start = end + 1;
  }
  return false;
}

bool is_layout_change(const Entry& kernel) {
  return has_word(
      "ReorderInput ReorderOutput Transpose Reshape Squeeze Unsqueeze Cast Identity MemcpyFromHost "
      "MemcpyToHost",
      kernel.type);
}

bool has_own_layout(const Entry& kernel) {
  return kernel.name.contains("_nchwc") || kernel.type.starts_with("Nhwc") ||
         kernel.type.starts_with("QLinear");
}

// Traces of old versions have no shapes.
bool feeds(const Entry& earlier, const Entry& later) {
  if (earlier.output_shapes.empty() && later.input_shapes.empty()) return true;
  return std::ranges::find_first_of(earlier.output_shapes, later.input_shapes) !=
         earlier.output_shapes.end();
}

// The runtime runs a kernel as late as it can, so its user follows closely.
std::optional<size_t> user_of(Kernels kernels, size_t index, const Placement& places) {
  constexpr size_t kFarthest = 8;
  for (size_t next = index + 1; next < std::min(kernels.size(), index + kFarthest); ++next) {
    if (places[next] && feeds(kernels[index], kernels[next])) return next;
  }
  return std::nullopt;
}

std::optional<Place> served_by(Kernels kernels, size_t index, const Placement& places) {
  const Entry& kernel = kernels[index];
  const bool follows_source = index > 0 && places[index - 1] && feeds(kernels[index - 1], kernel);
  const std::optional<size_t> user = user_of(kernels, index, places);
  const bool restores = kernel.type == "ReorderOutput" || kernel.type == "MemcpyToHost" ||
                        kernel.name.starts_with("gemm_output") || !user ||
                        (kernel.type == "Transpose" && follows_source &&
                         has_own_layout(kernels[index - 1]) && !has_own_layout(kernels[*user]));
  if (restores && follows_source) return places[index - 1];
  return user ? places[*user] : std::nullopt;
}

}  // namespace

bool computes(std::string_view kernel_type, std::string_view node_type) {
  if (kernel_type == node_type) return true;
  if (kernel_type.starts_with("QLinear") && kernel_type.substr(7) == node_type) return true;
  return std::ranges::any_of(kFusions, [&](const Fusion& fusion) {
    return has_word(fusion.kernels, kernel_type) && has_word(fusion.nodes, node_type);
  });
}

bool sizes_agree(const Entry& kernel, const Graph& graph, const Node& node) {
  const std::vector<ValueId> results = node.results();
  if (kernel.output_shapes.empty() || results.empty() || results.front() == kNone) return true;
  const std::optional<Shape>& shape = graph.values[results.front()].shape;
  const Ints& sizes = kernel.output_shapes.front();
  if (!shape) return true;

  // The blocked layout pads the channels.
  if (node.type == "Conv" && sizes.size() == shape->size() && kernel.type != "QLinearConv" &&
      !kernel.type.starts_with("Nhwc")) {
    constexpr int64_t kWidestBlock = 16;
    for (size_t axis = 0; axis < sizes.size(); ++axis) {
      const int64_t size = (*shape)[axis].size;
      const int64_t slack = axis == 1 && has_own_layout(kernel) ? kWidestBlock - 1 : 0;
      if (size >= 0 && (sizes[axis] < size || sizes[axis] - size > slack)) return false;
    }
    return true;
  }
  // Other kernels may work on transposed or flattened data.
  const bool has_same_result = kernel.type == node.type || node.type == "Conv" ||
                               node.type == "MatMul" || node.type == "Gemm" || node.type == "Erf";
  if (!has_same_result) return sizes.size() == shape->size() || node.type != "Sqrt";
  const std::optional<uint64_t> count = element_count(*shape);
  return !count || count == element_count(sizes) || kernel.name.contains("_nchwc");
}

Matching match_kernels(Kernels kernels, const NodeNames& names) {
  const std::vector<Graph>& graphs = names.model().graphs;
  NameIndex functions;
  for (GraphId id = 0; id < graphs.size(); ++id) {
    if (graphs[id].kind == GraphKind::kFunction) functions.insert(graphs[id].name, id);
  }

  Matching matching;
  Placement& places = matching.places;
  for (const Entry& kernel : kernels) places.push_back(kernel_by_name(kernel, names, functions));
  const Placement by_name = places;
  place_by_data_flow(kernels, graphs.front(), places);

  const Placement of_layers = places;
  for (size_t index = 0; index < kernels.size(); ++index) {
    if (!of_layers[index] && is_layout_change(kernels[index])) {
      places[index] = served_by(kernels, index, of_layers);
      continue;
    }
    // The order would fit another export of the same network too, so only names are evidence.
    if (by_name[index] || !of_layers[index]) ++matching.expected;
    if (by_name[index]) ++matching.recognized;
  }
  return matching;
}

}  // namespace netloupe::profile
