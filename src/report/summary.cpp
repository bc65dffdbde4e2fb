#include "report/summary.h"

#include "io/text.h"
#include "report/layers.h"
#include "report/text_table.h"
#include "report/usage.h"

namespace netloupe {
namespace {

constexpr size_t kMostGraphsListed = 40;

std::string section(std::string_view title, const std::string& body) {
  return body.empty() ? "" : cat("\n", title, "\n", body);
}

std::string properties_text(const Attributes& properties) {
  TextTable table("ll");
  for (const Attribute& property : properties) {
    if (property.role != Role::kDetail) table.cell(property.name).cell(datum_text(property.value));
  }
  return table.text();
}

std::string remarks(const Value& value, const api::Usage& usage) {
  std::vector<std::string> parts;
  if (const auto& quantization = value.quantization; quantization && !quantization->scale.empty()) {
    parts.push_back("scale " + datum_text(quantization->scale, 60));
    if (!quantization->zero_point.empty()) {
      parts.push_back("zero point " + datum_text(quantization->zero_point, 60));
    }
  }
  for (const Attribute& property : value.properties) {
    if (property.role == Role::kDetail) continue;
    if (std::ranges::contains(usage.covered, property.name)) continue;
    parts.push_back(cat(property.name, " ", datum_text(property.value, 80)));
  }
  if (value.inferred) parts.emplace_back("inferred");
  return join(parts, "; ");
}

// A row for each, and under it how to use it.
std::string ends_text(const Graph& graph, const std::vector<ValueId>& ends,
                      std::span<const api::Usage> usages) {
  TextTable table("lllll");
  for (size_t index = 0; index < ends.size(); ++index) {
    const Value& value = graph.values[ends[index]];
    table.cell(value.name)
        .cell(value.type_text())
        .cell(value.shape ? shape_text(*value.shape) : "");
    table.cell(value.layout).cell(remarks(value, usages[index]));
  }
  const std::string rows = table.text();
  std::string text;
  for (size_t index = 0; const std::string_view row : split(rows, "\n")) {
    if (index < ends.size()) text += cat(row, "\n", usage_text(usages[index++]));
  }
  return text;
}

std::string graphs_text(const Model& model) {
  if (model.graphs.size() == 1) return "";
  TextTable table("rlr");
  for (size_t id = 0; id < std::min(model.graphs.size(), kMostGraphsListed); ++id) {
    const Graph& graph = model.graphs[id];
    table.cell(cat(id)).cell(graph.name).cell(count_text(graph.nodes.size()) + " nodes");
  }
  if (model.graphs.size() <= kMostGraphsListed) return table.text();
  return cat(table.text(), "  and ", model.graphs.size() - kMostGraphsListed, " more\n");
}

}  // namespace

std::string summary(const Model& model, std::string_view file_name, uint64_t file_bytes) {
  const Graph& main = model.graphs[entry_graph(model)];
  const std::vector<api::Usage> usages = usage_of(model, entry_graph(model));
  std::string text = cat(printable(file_name), ": ", printable(model.title), ", ",
                         byte_size_text(file_bytes), "\n");
  text += properties_text(model.properties);
  text += section("Inputs", ends_text(main, main.inputs, usages));
  text += section("Outputs",
                  ends_text(main, main.outputs, std::span(usages).last(main.outputs.size())));
  text += section("Graphs", graphs_text(model));
  overlay::Columns columns(model);
  text += cost_summary_text(layer_table(model, columns, {}));
  text += section("Metadata", properties_text(model.metadata));

  std::string warnings;
  for (const std::string& warning : model.warnings) warnings += cat("  ", printable(warning), "\n");
  return text + section("Warnings", warnings);
}

}  // namespace netloupe
