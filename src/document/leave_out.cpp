#include "document/leave_out.h"

#include <map>
#include <utility>

#include "io/error.h"
#include "tensor/reader.h"

namespace netloupe {
namespace {

constexpr uint64_t kMostNumbersKept = 8;
// No network keeps what it has learned as int64.
constexpr uint64_t kMostIndexesKept = 1024;

bool is_weight(const Tensor& tensor) {
  const uint64_t most = tensor.type == ElementType::kInt64 ? kMostIndexesKept : kMostNumbersKept;
  return element_count(tensor.dims).value_or(UINT64_MAX) > most;
}

// visit(tensor, graph, value)
void for_each_tensor(const Model& model, const auto& visit) {
  for (GraphId id = 0; id < model.graphs.size(); ++id) {
    const Graph& graph = model.graphs[id];
    const auto visit_other = [&](const TensorPtr& tensor) {
      if (tensor) visit(tensor, id, std::nullopt);
    };
    for (ValueId index = 0; index < graph.values.size(); ++index) {
      const Value& value = graph.values[index];
      if (value.tensor) visit(value.tensor, id, index);
      if (!value.quantization) continue;
      if (const std::optional<BlockScales>& blocks = value.quantization->blocks) {
        for (const TensorPtr& numbers : {blocks->scale, blocks->zero_point, blocks->offset}) {
          visit_other(numbers);
        }
      }
    }
    for (const Node& node : graph.nodes) {
      for (const Attribute& attribute : node.attributes) {
        if (const auto* tensor = attribute.value.get<TensorPtr>()) visit_other(*tensor);
      }
    }
  }
}

// Forests and linear models keep what they have learned in attributes.
void add_listed_weights(const Model& model, std::vector<api::WeightPlace>& places) {
  for (GraphId graph = 0; graph < model.graphs.size(); ++graph) {
    for (const Node& node : model.graphs[graph].nodes) {
      for (const Attribute& attribute : node.attributes) {
        const auto* numbers = attribute.value.get<Floats>();
        if (!numbers || numbers->size() <= kMostNumbersKept) continue;
        places.push_back({.graph = graph, .size = sizeof(float) * numbers->size()});
      }
    }
  }
}

// "" for the model's own file, and nothing for bytes that a reader made.
std::optional<std::string> file_of(const Source* source, const Source* own_file) {
  if (source == own_file) return "";
  const std::string* path = source ? source->companion_path() : nullptr;
  return path ? std::optional(*path) : std::nullopt;
}

}  // namespace

std::vector<api::WeightPlace> locate_weights(const Model& model, const Source* own_file) {
  std::vector<api::WeightPlace> places;
  for_each_tensor(model, [&](const TensorPtr& tensor, GraphId graph, std::optional<ValueId> value) {
    if (!is_weight(*tensor)) return;
    const Range& bytes = tensor->bytes;
    std::optional<std::string> file = file_of(bytes.source(), own_file);
    const uint64_t size = file || !bytes.empty() ? bytes.size() : tensor->stored_bytes();
    if (tensor->unavailable.empty() || file) {
      places.push_back({graph, value, std::move(file), bytes.file_offset(), size});
    }
  });
  add_listed_weights(model, places);
  return places;
}

void touch_weight(const Value& value) {
  if (value.tensor) failure_of([&] { value.tensor->bytes.head(1); });
}

std::string small_constants_text(const Model& model) {
  std::string text;
  for_each_tensor(model, [&](const TensorPtr& tensor, GraphId, std::optional<ValueId>) {
    if (is_weight(*tensor)) return;
    failure_of([&] {
      const TensorReader reader(tensor);
      const auto count = static_cast<size_t>(reader.count());
      for (const bool dequantize : {false, true}) {
        for (const std::string& element : reader.read_text(0, count, dequantize)) {
          text += element + " ";
        }
      }
    });
    text += "\n";
  });
  return text;
}

void leave_out_weights(Model& model) {
  // Values that shared a tensor go on sharing one, so that it is still counted once.
  std::map<TensorPtr, TensorPtr> replacements;
  for (Graph& graph : model.graphs) {
    for (Value& value : graph.values) {
      if (!value.tensor || !value.tensor->unavailable.empty() || !is_weight(*value.tensor))
        continue;
      TensorPtr& replacement = replacements[value.tensor];
      if (!replacement) {
        Tensor absent = *value.tensor;
        absent.unavailable = "the weights were left out of this report";
        replacement = std::make_shared<const Tensor>(std::move(absent));
      }
      value.tensor = replacement;
    }
  }
}

}  // namespace netloupe
