#include "profile/match.h"

#include <algorithm>
#include <array>

#include "io/text.h"
#include "profile/kernels.h"

namespace netloupe::profile {
namespace {

// The name is the first output's, which need not be unique, so the index decides.
std::optional<Place> tflite_node(const Entry& entry, const NodeNames& names) {
  const std::vector<Graph>& graphs = names.model().graphs;
  if (entry.graph >= graphs.size()) return std::nullopt;
  const Graph& graph = graphs[entry.graph];
  const auto fits = [&](Place place) {
    const std::string& type = names.node(place).type;
    return place.graph == entry.graph && (entry.type == type || entry.type.ends_with("/" + type));
  };
  if (entry.index >= 0 && entry.index < std::ssize(graph.nodes)) {
    const Place place{entry.graph, static_cast<NodeId>(*entry.index)};
    const std::vector<ValueId> results = names.node(place).results();
    const bool has_output = !results.empty() && results.front() != kNone;
    const std::string_view output =
        has_output ? graph.values[results.front()].name : std::string_view();
    if (fits(place) && (output.empty() || split(output, ",").front() == entry.name)) return place;
  }
  const std::optional<Place> place = only(names.producing(entry.name));
  return place && fits(*place) ? place : std::nullopt;
}

struct XnnpackFamily {
  std::string_view kernels;    // How their names start, apart by "|".
  std::string_view operators;  // TensorFlow Lite's, apart by spaces.
};

// XNNPACK runs some convolutions as fully connected layers.
constexpr std::array<XnnpackFamily, 18> kXnnpackFamilies{{
    {"Convolution|Fully Connected", "CONV_2D DEPTHWISE_CONV_2D FULLY_CONNECTED"},
    {"Deconvolution", "TRANSPOSE_CONV"},
    {"Batch Matrix Multiply", "BATCH_MATMUL"},
    {"Add ", "ADD"},
    {"Subtract", "SUB"},
    {"Multiply", "MUL"},
    {"Divide", "DIV"},
    {"Binary Elementwise", "ADD SUB MUL DIV MAXIMUM MINIMUM SQUARED_DIFFERENCE PRELU"},
    {"Max Pooling", "MAX_POOL_2D"},
    {"Average Pooling", "AVERAGE_POOL_2D"},
    {"Global Average Pooling|Mean", "MEAN"},
    {"Softmax", "SOFTMAX"},
    {"Sigmoid", "LOGISTIC"},
    {"HardSwish", "HARD_SWISH"},
    {"PReLU", "PRELU"},
    {"Leaky ReLU", "LEAKY_RELU"},
    {"Resize Bilinear", "RESIZE_BILINEAR"},
    {"Transpose", "TRANSPOSE"},
}};

// The delegate numbers its kernels, and names no tensors. It keeps the model's order, so where it
// has as many kernels of a kind as the model has nodes left, they pair off.
void place_xnnpack_kernels(const Profile& profile, const Graph& graph, Placement& places) {
  std::vector<bool> is_placed(graph.nodes.size());
  for (const std::optional<Place>& place : places) {
    if (place && place->graph == 0) is_placed[place->node] = true;
  }
  for (const XnnpackFamily& family : kXnnpackFamilies) {
    const std::vector<std::string_view> operators = words(family.operators);
    std::vector<NodeId> nodes;
    for (NodeId id = 0; id < graph.nodes.size(); ++id) {
      if (!is_placed[id] && std::ranges::contains(operators, graph.nodes[id].type))
        nodes.push_back(id);
    }
    std::vector<size_t> kernels;
    bool types_agree = true;
    for (size_t index = 0; index < places.size(); ++index) {
      const Entry& entry = profile.entries[index];
      const auto is_its = [&](std::string_view start) {
        return entry.name.starts_with(cat("Delegate/", start));
      };
      if (entry.graph != 0 || std::ranges::none_of(split(family.kernels, "|"), is_its)) continue;
      if (entry.name.contains("DWConv") && kernels.size() < nodes.size()) {
        types_agree &= graph.nodes[nodes[kernels.size()]].type == "DEPTHWISE_CONV_2D";
      }
      kernels.push_back(index);
    }
    if (!types_agree || kernels.size() != nodes.size()) continue;
    for (size_t index = 0; index < nodes.size(); ++index) {
      places[kernels[index]] = Place{0, nodes[index]};
    }
  }
}

bool is_rknn_end(const Entry& entry) {
  return entry.type == "InputOperator" || entry.type == "OutputOperator" ||
         entry.name.starts_with("InputOperator:") || entry.name.starts_with("OutputOperator:");
}

// Models for the smallest chips have no names, but the table lists their layers in order.
void place_in_order(const Profile& profile, const Graph& graph, Placement& places) {
  Placement in_order(places.size());
  NodeId next = 0;
  for (size_t index = 0; index < places.size(); ++index) {
    if (is_rknn_end(profile.entries[index])) continue;
    if (next == graph.nodes.size() || graph.nodes[next].type != profile.entries[index].type) return;
    if (places[index] && *places[index] != Place{0, next}) return;
    in_order[index] = Place{0, next++};
  }
  if (next == graph.nodes.size()) places = std::move(in_order);
}

std::optional<Place> node_by_name(Source source, const Entry& entry, const NodeNames& names) {
  if (is_rknn_end(entry)) return std::nullopt;
  switch (source) {
    case Source::kTflite: return tflite_node(entry, names);
    // The driver adds a number to the layer's name.
    case Source::kRknnToolkit1Times:
      return names.find_any(entry.name.substr(0, entry.name.rfind('_')));
    case Source::kRknnErrors:
      if (const std::optional<Place> place = only(names.producing(entry.name))) return place;
      [[fallthrough]];
    default: return names.find_any(entry.name);
  }
}

}  // namespace

Matching match(const Profile& profile, const NodeNames& names) {
  if (profile.source == Source::kOnnxRuntime) return match_kernels(profile.entries, names);
  Matching matching;
  for (const Entry& entry : profile.entries) {
    matching.places.push_back(node_by_name(profile.source, entry, names));
  }
  const Graph& main = names.model().graphs.front();
  if (profile.source == Source::kTflite) place_xnnpack_kernels(profile, main, matching.places);
  if (profile.source == Source::kRknnTimes) place_in_order(profile, main, matching.places);
  for (size_t index = 0; index < profile.entries.size(); ++index) {
    const Entry& entry = profile.entries[index];
    if (matching.places[index]) ++matching.recognized;
    if (matching.places[index] || (!is_rknn_end(entry) && entry.device != "delegate")) {
      ++matching.expected;
    }
  }
  return matching;
}

}  // namespace netloupe::profile
