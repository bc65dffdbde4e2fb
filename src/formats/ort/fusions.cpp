#include "formats/ort/fusions.h"

#include <utility>

#include "formats/ort/values.h"
#include "io/text.h"

namespace netloupe::ort {
namespace {

// The file names an operator as "com.microsoft:QLinearAdd:1". A fusion may only remove nodes.
std::string outcome_of(const schema::Fusion& fusion, Budget& budget) {
  std::vector<std::string> types = texts_of(fusion.products(), budget);
  for (std::string& type : types) {
    const std::vector<std::string_view> parts = split(type, ":");
    if (parts.size() == 3) type = std::string(parts[1]);
  }
  return types.empty() ? std::string(flat::text(fusion.action())) : join(types, ", ");
}

}  // namespace

size_t read_fusions(const schema::Body& body, const flat::Image& image, Graph& graph) {
  if (!body.deferred()) return 0;
  // Removed nodes leave gaps among the indexes.
  NameIndex positions;
  for (NodeId id = 0; const schema::Operation* operation : flat::each(body.operations())) {
    positions.insert(cat(operation->index()), id++);
  }

  List fusions;
  for (const schema::Optimizer* optimizer : flat::each(body.deferred()->optimizers())) {
    for (const schema::Fusion* fusion : flat::each(optimizer->fusions())) {
      if (!fusion->selection()) continue;
      const std::string outcome = outcome_of(*fusion, image.budget());
      std::vector<std::string> names;
      for (const int64_t index : image.ints(fusion->selection()->node_indexes())) {
        const NodeId id = positions.find(cat(index));
        if (id == kNone) continue;  // An optional node of the pattern.
        Node& node = graph.nodes[id];
        names.push_back(node.name.empty() ? node.type : node.name);
        image.budget().spend(sizeof(Attribute) + outcome.size() + names.back().size() +
                             node.attributes.size());
        set(node.attributes, "fused at load into", outcome);
      }
      const Datum& listed = fusions.emplace_back(Attributes{
          {"into", outcome}, {"nodes", names}, {"optimizer", flat::text(optimizer->name())}});
      image.budget().spend(footprint(listed));
    }
  }
  const size_t count = fusions.size();
  if (count > 0) add(graph.properties, "fusions at load", std::move(fusions));
  return count;
}

}  // namespace netloupe::ort
