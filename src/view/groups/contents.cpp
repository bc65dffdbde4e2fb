#include "view/groups/contents.h"

#include <algorithm>

#include "io/text.h"
#include "model/builder.h"

namespace netloupe::view {
namespace {

constexpr size_t kMostLabels = 2;

struct LabelCount {
  std::string_view label;
  uint32_t count = 0;
  bool is_layer = false;
};

// The most frequent operators, with layers before all others.
std::string frequent_labels(const Graph& graph, std::span<const Step> steps) {
  NameIndex index;
  std::vector<LabelCount> counts;
  for (const Step& step : steps) {
    const std::string_view label = step.label(graph);
    const uint32_t place = index.insert(label, static_cast<uint32_t>(counts.size()));
    if (place == counts.size()) {
      counts.push_back({label, 0, lowercase(graph.nodes[step.main].category()) == "layer"});
    }
    ++counts[place].count;
  }
  std::vector<std::string> words;
  while (words.size() < kMostLabels && !counts.empty()) {
    const auto best = std::ranges::max_element(
        counts, {}, [](const LabelCount& each) { return std::pair(each.is_layer, each.count); });
    words.push_back(best->count == 1 ? cat(best->label) : cat(best->count, " ", best->label));
    counts.erase(best);
  }
  return join(words, " + ");
}

}  // namespace

std::string contents_text(const Model& model, GraphId graph, const Sequence& sequence,
                          const Run& run) {
  const std::span<const Step> steps = std::span(sequence.steps).subspan(run.begin, run.size());
  return frequent_labels(model.graphs[graph], steps);
}

}  // namespace netloupe::view
