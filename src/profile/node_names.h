// Finds nodes by the names that profiles use for them.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "model/builder.h"

namespace netloupe::profile {

struct Place {
  GraphId graph;
  NodeId node;

  bool operator==(const Place& other) const = default;
};

class NodeNames {
 public:
  explicit NodeNames(const Model& model);

  const Model& model() const { return model_; }
  const Node& node(Place place) const { return model_.graphs[place.graph].nodes[place.node]; }

  std::span<const Place> named(std::string_view name) const { return nodes_.find(name); }
  std::span<const Place> producing(std::string_view value) const { return outputs_.find(value); }
  // The first user of an input or a constant.
  std::span<const Place> taking(std::string_view value) const { return sources_.find(value); }
  // The one node that has the name, or an output of that name, or was fused from such a layer.
  // RKNN's "Conv:name" will do too.
  std::optional<Place> find_any(std::string_view name) const;

 private:
  class Index {
   public:
    void add(std::string_view name, Place place);
    std::span<const Place> find(std::string_view name) const;

   private:
    NameIndex names_;
    std::vector<std::vector<Place>> places_;
  };

  std::optional<Place> find_exact(std::string_view name) const;

  const Model& model_;
  Index nodes_;
  Index outputs_;
  Index sources_;
  Index source_layers_;
};

// Nothing unless there is exactly one.
std::optional<Place> only(std::span<const Place> places);

// By entry; nothing for one whose node is not certain.
using Placement = std::vector<std::optional<Place>>;

}  // namespace netloupe::profile
