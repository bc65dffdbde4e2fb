#include "formats/lite/memory_plan.h"

#include <algorithm>

#include "formats/lite/metadata.h"
#include "io/error.h"
#include "io/text.h"

namespace netloupe::lite {
namespace {

constexpr std::string_view kPlanName = "OfflineMemoryAllocation";

// A version, a subgraph, a count, and an offset for each tensor, or -1 to leave it to the runtime.
uint64_t planned_bytes(const Range& plan, const Graph& graph) {
  Cursor cursor(plan);
  cursor.take(2 * sizeof(uint32_t), "the header");
  const auto count = cursor.read<uint32_t>("the count of offsets");
  uint64_t end = 0;
  for (size_t index = 0; index < std::min<size_t>(count, graph.values.size()); ++index) {
    const auto offset = cursor.read<int32_t>("an offset");
    const Value& value = graph.values[index];
    if (offset < 0 || value.constant || !value.shape) continue;
    const uint64_t bytes = element_count(*value.shape).value_or(0) * byte_width(value.type);
    end = std::max(end, static_cast<uint64_t>(offset) + bytes);
  }
  return end;
}

}  // namespace

void read_memory_plan(ModelBuilder& model) {
  const auto* plan = find(model.model().metadata, kPlanName).get<Range>();
  if (!plan || model.graph_count() == 0) return;
  try {
    model.set_property("activation memory",
                       byte_size_text(planned_bytes(*plan, model.graph(0).graph())));
  } catch (const Error& error) {
    warn_of_damaged_metadata(model, kPlanName, error);
  }
}

}  // namespace netloupe::lite
