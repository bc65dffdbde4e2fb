#include "profile/node_names.h"

#include "io/text.h"

namespace netloupe::profile {

std::optional<Place> only(std::span<const Place> places) {
  return places.size() == 1 ? std::optional(places.front()) : std::nullopt;
}

void NodeNames::Index::add(std::string_view name, Place place) {
  if (name.empty()) return;
  const uint32_t index = names_.insert(name, static_cast<uint32_t>(places_.size()));
  if (index == places_.size()) places_.emplace_back();
  std::vector<Place>& places = places_[index];
  if (places.empty() || places.back() != place) places.push_back(place);
}

// Choosing among very many would take time that grows with the square of the model.
std::span<const Place> NodeNames::Index::find(std::string_view name) const {
  constexpr size_t kMostNamesakes = 1024;
  const uint32_t index = names_.find(name);
  if (index == kNone || places_[index].size() > kMostNamesakes) return {};
  return places_[index];
}

NodeNames::NodeNames(const Model& model) : model_(model) {
  for (GraphId graph = 0; graph < model.graphs.size(); ++graph) {
    const Graph& owner = model.graphs[graph];
    for (NodeId id = 0; id < owner.nodes.size(); ++id) {
      nodes_.add(owner.nodes[id].name, {graph, id});
      for (const std::string& layer : owner.nodes[id].source_layers) {
        source_layers_.add(layer, {graph, id});
      }
    }
    for (const Value& value : owner.values) {
      if (value.producer != kNone) outputs_.add(value.name, {graph, value.producer});
      if (value.producer == kNone && !value.consumers.empty()) {
        sources_.add(value.name, {graph, value.consumers.front()});
      }
    }
  }
}

std::optional<Place> NodeNames::find_exact(std::string_view name) const {
  for (const Index* index : {&nodes_, &outputs_, &source_layers_}) {
    if (const auto places = index->find(name); !places.empty()) return only(places);
  }
  return std::nullopt;
}

std::optional<Place> NodeNames::find_any(std::string_view name) const {
  if (const std::optional<Place> place = find_exact(name)) return place;
  const size_t colon = name.find(':');
  // TensorFlow's "name:0" is no such prefix.
  if (colon == std::string_view::npos || parse_integer(name.substr(colon + 1))) return std::nullopt;
  return find_exact(name.substr(colon + 1));
}

}  // namespace netloupe::profile
