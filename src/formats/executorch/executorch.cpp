// ExecuTorch programs (.pte, or .bpte with test cases) and their data files (.ptd).
// https://docs.pytorch.org/executorch/stable/pte-file-format.html
#include "formats/executorch/executorch.h"

#include <algorithm>
#include <utility>

#include "formats/executorch/lower.h"
#include "formats/executorch/method.h"
#include "formats/executorch/values.h"

namespace netloupe::executorch {
namespace {

bool is_bundle(const Range& file) { return file.has_bytes_at(4, "BP08"); }

bool recognize(const Range& file) {
  return file.has_bytes_at(4, "ET12") || file.has_bytes_at(4, "FT01") || is_bundle(file);
}

Range program_in_bundle(const Range& file, ModelBuilder& model) {
  const flat::Image image(file, flat::Schema("executorch.bfbs"), model.budget(),
                          {.root = "Bundle"});
  return image.bytes(image.root<schema::Bundle>().program());
}

// Exporters store facts such as a vocabulary's size as methods that only return them.
bool only_returns_constants(const schema::Method& method) {
  const auto is_empty = [](const schema::Chain* chain) {
    return flat::each(chain->instructions()).empty();
  };
  const auto& chains = flat::each(method.chains());
  return flat::Scalars(method.inputs()).size() == 0 &&
         std::all_of(chains.begin(), chains.end(), is_empty);
}

Datum returned_constants(Program& program, const schema::Method& method) {
  List results;
  for (const int64_t slot : program.image().ints(method.outputs())) {
    results.push_back(stored_content(program, method, slot));
  }
  return results.size() == 1 ? results[0] : Datum(std::move(results));
}

// "1.5 MiB", or "1.5 MiB + 64 B" for several arenas. Arena 0 is a placeholder.
std::string planned_memory(const Ints& arena_sizes) {
  std::vector<std::string> sizes;
  for (size_t arena = 1; arena < arena_sizes.size(); ++arena) {
    sizes.push_back(byte_size_text(arena_sizes[arena]));
  }
  return sizes.empty() ? "none" : join(sizes, " + ");
}

// "23 not delegated, 4 to Xnnpack"
std::string call_counts(const Graph& graph) {
  NameIndex places;
  std::vector<std::pair<std::string_view, uint32_t>> counts;
  for (const Node& node : graph.nodes) {
    const uint32_t place = places.insert(node.device, static_cast<uint32_t>(counts.size()));
    if (place == counts.size()) counts.emplace_back(node.device, 0);
    ++counts[place].second;
  }
  std::vector<std::string> parts;
  for (const auto& [device, count] : counts) {
    parts.push_back(cat(count, device == "CPU" ? " not delegated" : cat(" to ", device)));
  }
  return join(parts, ", ");
}

void add_method(Program& program, const schema::Method& method, ModelBuilder& model) {
  const std::string name(flat::text(method.name()));
  if (only_returns_constants(method)) {
    add(model.model().metadata, name, returned_constants(program, method));
    return;
  }
  GraphBuilder& graph = model.add_graph(name);
  read_method(program, method, graph);
  Attributes& properties = graph.graph().properties;
  add(properties, "calls", call_counts(graph.graph()));
  add(properties, "planned memory", planned_memory(program.image().ints(method.arena_sizes())));
  if (graph.id() == 0) {
    for (const Attribute& property : properties) model.set_property(property.name, property.value);
  }
}

void show_data_file(const Range& file, ModelBuilder& model) {
  model.model().title = "ExecuTorch data";
  GraphBuilder& graph = model.add_graph("");
  for (const NamedData& data : read_data_file(file, model)) {
    const TensorLayout as_bytes{.sizes = {static_cast<int64_t>(data.bytes.size())}};
    graph.add_constant(data.key, laid_out({.bytes = data.bytes}, data.layout.value_or(as_bytes)));
  }
}

void read(const Input& input, ModelBuilder& model) {
  if (is_data_file(input.bytes)) return show_data_file(input.bytes, model);
  const bool is_bundled = is_bundle(input.bytes);
  model.model().title = is_bundled ? "ExecuTorch bundled program" : "ExecuTorch";
  Program program(input, is_bundled ? program_in_bundle(input.bytes, model) : input.bytes, model);
  model.set_property("version", program.root().version());
  for (const schema::Method* method : flat::each(program.root().methods())) {
    within([&] { add_method(program, *method, model); }, "method ",
           in_quotes(flat::text(method->name())));
  }
  if (model.graph_count() == 0) model.warn("The program has no method that computes anything.");
}

}  // namespace

const Format kFormat{.name = "executorch", .recognize = recognize, .read = read, .lower = lower};

}  // namespace netloupe::executorch
