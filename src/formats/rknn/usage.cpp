#include "formats/rknn/usage.h"

#include <utility>

#include "io/text.h"

namespace netloupe::rknn {

void describe_inputs(Graph& graph) {
  for (const ValueId id : graph.inputs) {
    Value& input = graph.values[id];
    const Attributes& properties = input.properties;
    // The runtime normalises an input, unless the caller asks it to pass the input through.
    Preprocessing stated{.source = "RKNN",
                         .mean = find(properties, "mean").as_floats(),
                         .deviation = find(properties, "std").as_floats(),
                         .built_in = true};
    if (const Datum& order = find(properties, "channel order"); !order.is_null()) {
      stated.steps.push_back(cat("take the channels in the order ", datum_text(order)));
    }
    if (stated.mean.empty() && stated.deviation.empty() && stated.steps.empty()) continue;
    input.preprocessing = std::make_shared<const Preprocessing>(std::move(stated));
  }
}

}  // namespace netloupe::rknn
