// safetensors: tensors and no graph, in one file or in shards, which an index may list.
#include "formats/safetensors/safetensors.h"

#include "formats/reader/shards.h"
#include "formats/safetensors/file.h"
#include "json/parse.h"

namespace netloupe::safetensors {
namespace {

// PyTorch's own shards have an index of the same form.
bool is_index(const Range& file) {
  const std::string head = file.head(4096);
  return trim(without_byte_order_mark(head)).starts_with('{') && head.contains("\"weight_map\"") &&
         head.contains(".safetensors\"");
}

// Returns whether it could be read.
bool read_shard(const Input& input, std::string_view name, GraphBuilder& graph) {
  const std::optional<Range> file =
      name == input.name ? input.bytes : input.companion(name, graph.model());
  if (!file) return false;
  const auto failure = failure_of([&] { read_file(*file, name, graph); });
  if (failure) graph.model().warn(cat(in_quotes(name), " could not be read: ", *failure, "."));
  return !failure;
}

// The index has no shapes or types, so a tensor of an absent shard is only a name.
void read_index(const Input& input, GraphBuilder& graph) {
  const Datum index = parse_json(input.bytes.read_text());
  const std::span<const Attribute> tensors = index["weight_map"].fields();
  if (tensors.empty()) fail("its weight_map lists no tensors");
  const std::span<const Attribute> metadata = index["metadata"].fields();
  graph.model().model().metadata.assign(metadata.begin(), metadata.end());

  NameIndex shards;
  std::vector<bool> was_read;
  for (const Attribute& tensor : tensors) {
    const std::string_view name = tensor.value.as_text();
    const uint32_t shard = shards.insert(name, static_cast<uint32_t>(was_read.size()));
    if (shard == was_read.size()) was_read.push_back(read_shard(input, name, graph));

    Value& value = graph.value(graph.named(tensor.name));
    value.constant = true;
    set(value.properties, "file", name);
    if (was_read[shard] && !value.tensor) {
      graph.model().warn(cat("The index lists ", in_quotes(tensor.name), " in ", in_quotes(name),
                             ", which does not hold it."));
    }
  }
  graph.model().set_property("shards", was_read.size());
}

void read(const Input& input, ModelBuilder& model) {
  model.model().title = "safetensors";
  GraphBuilder& graph = model.add_graph("");
  if (!has_header(input.bytes)) {
    read_index(input, graph);
    return;
  }
  read_file(input.bytes, input.name, graph);
  const std::vector<std::string> shards = shard_names(input.name);
  for (const std::string& name : shards) {
    if (name != input.name) read_shard(input, name, graph);
  }
  if (!shards.empty()) model.set_property("shards", shards.size());
}

bool recognize(const Range& file) { return has_header(file) || is_index(file); }

}  // namespace

const Format kFormat{.name = "safetensors", .recognize = recognize, .read = read};

}  // namespace netloupe::safetensors
