// https://onnx.ai/onnx/repo-docs/MetadataProps.html
#include "formats/onnx/usage.h"

#include <utility>

#include "io/text.h"

namespace netloupe::onnx {
namespace {

// The keys of images are case-insensitive.
std::string_view image_property(const Attributes& metadata, std::string_view key) {
  for (const Attribute& entry : metadata) {
    if (lowercase(entry.name) == key) return entry.value.as_text();
  }
  return "";
}

void describe_image(const Attributes& metadata, Value& input) {
  const std::string format = lowercase(image_property(metadata, "image.bitmappixelformat"));
  const std::string_view range = image_property(metadata, "image.nominalpixelrange");
  Preprocessing stated{.source = "ONNX metadata"};
  constexpr std::pair<std::string_view, const char*> kOrders[] = {{"gray8", "grayscale"},
                                                                  {"rgb8", "RGB"},
                                                                  {"bgr8", "BGR"},
                                                                  {"rgba8", "RGBA"},
                                                                  {"bgra8", "BGRA"}};
  for (const auto& [name, order] : kOrders) {
    if (format == name) stated.color_order = order;
  }
  if (!range.empty()) stated.steps.push_back(cat("bring the pixels into ", range));
  if (stated.color_order.empty() && range.empty()) return;
  input.preprocessing = std::make_shared<const Preprocessing>(std::move(stated));
}

// Ultralytics writes a Python dictionary: {0: 'person', 1: "potter's wheel"}. Empty for any other.
std::vector<std::string> class_names(std::string_view text) {
  std::vector<std::string> names;
  while (text != "}") {
    const std::string key = cat(names.empty() ? "{" : ", ", names.size(), ": ");
    if (!text.starts_with(key) || text.size() == key.size()) return {};
    text.remove_prefix(key.size());
    const size_t end = text.find(text.front(), 1);
    if ((text.front() != '\'' && text.front() != '"') || end == std::string_view::npos) return {};
    names.emplace_back(text.substr(1, end - 1));
    text.remove_prefix(end + 1);
  }
  return names;
}

void set_labels(Value& output, std::string source, std::vector<std::string> names) {
  if (names.empty()) return;
  output.labels = std::make_shared<const Labels>(Labels{std::move(source), std::move(names)});
}

}  // namespace

void describe_usage(const Attributes& metadata, Graph& graph) {
  if (graph.inputs.size() == 1) describe_image(metadata, graph.values[graph.inputs.front()]);
  if (graph.outputs.empty()) return;
  set_labels(graph.values[graph.outputs.front()], "the metadata \"names\"",
             class_names(find(metadata, "names").as_text()));
  for (const Node& node : graph.nodes) {
    if (node.domain != "ai.onnx.ml" || node.results().empty()) continue;
    std::vector<std::string> names;
    for (const Datum& name : find(node.attributes, "classlabels_strings").items()) {
      names.emplace_back(name.as_text());
    }
    const ValueId scores = node.results().back();
    if (scores != kNone) set_labels(graph.values[scores], node.type, std::move(names));
  }
}

}  // namespace netloupe::onnx
