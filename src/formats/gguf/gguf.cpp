// GGUF, the format of llama.cpp: settings and tensors, and no graph.
#include "formats/gguf/gguf.h"

#include <utility>

#include "formats/gguf/keys.h"
#include "formats/gguf/tensors.h"
#include "formats/reader/shards.h"

namespace netloupe::gguf {
namespace {

// The recipes of general.file_type, by number. "-" is one that is no longer used.
constexpr std::string_view kRecipes =
    "F32 F16 Q4_0 Q4_1 - - - Q8_0 Q5_0 Q5_1 Q2_K Q3_K_S Q3_K_M Q3_K_L Q4_K_S Q4_K_M Q5_K_S Q5_K_M "
    "Q6_K IQ2_XXS IQ2_XS Q2_K_S IQ3_XS IQ3_XXS IQ1_S IQ4_NL IQ3_S IQ3_M IQ2_S IQ2_M IQ4_XS IQ1_M "
    "BF16 - - - TQ1_0 TQ2_0 MXFP4_MOE NVFP4 Q1_0";

bool is_gguf(const Range& file) { return file.has_bytes_at(0, "GGUF"); }

// No flag marks a big-endian file, but its version reads as a huge number.
Dialect dialect_of(const Range& file) {
  const auto stored = file.load<uint32_t>(4, "the version");
  const bool big_endian = stored > 0xffff;
  const uint32_t version = big_endian ? std::byteswap(stored) : stored;
  if (version < 1 || version > 3) fail("its GGUF version is ", version, "; netloupe reads 1 to 3");
  return {version, big_endian};
}

// Adds the file's tensors to the graph, and returns its keys.
Attributes read_file(const Range& file, std::string_view name, GraphBuilder& graph) {
  if (!is_gguf(file)) fail("it is not a GGUF file");
  Stream stream(file, dialect_of(file));
  stream.take(8, "the header");
  const uint64_t tensor_count = stream.count("the number of tensors");
  Attributes keys = read_keys(stream, stream.count("the number of keys"));

  const int64_t alignment = find(keys, "general.alignment").as_int().value_or(32);
  if (alignment <= 0) fail("its alignment is ", alignment);
  const uint64_t cut_off =
      read_tensors(stream, tensor_count, static_cast<uint64_t>(alignment), graph);
  if (cut_off > 0) {
    graph.model().warn(cat("The file ", in_quotes(name), " is cut short: it lacks the data of ",
                           count_text(cut_off), " of its ", count_text(tensor_count), " tensors."));
  }
  return keys;
}

// Only the first shard has the model's settings.
void read_other_shards(const Input& input, GraphBuilder& graph, Attributes& keys) {
  const int64_t count = find(keys, "split.count").as_int().value_or(1);
  if (count <= 1) return;
  const std::vector<std::string> names = shard_names(input.name);
  if (std::cmp_not_equal(names.size(), count)) {
    graph.model().warn(cat("This is one of ", count, " shards. To open the others with it, keep ",
                           "their names in the form NAME-00001-of-00002.gguf."));
    return;
  }
  for (const std::string& name : names) {
    const auto file = name == input.name ? std::nullopt : input.companion(name, graph.model());
    if (!file) continue;
    const auto failure = failure_of([&] {
      Attributes shard_keys = read_file(*file, name, graph);
      if (name == names.front()) keys = std::move(shard_keys);
    });
    if (failure) graph.model().warn(cat(in_quotes(name), " could not be read: ", *failure, "."));
  }
}

std::string_view recipe_of(const Attributes& keys) {
  const std::vector<std::string_view> recipes = words(kRecipes);
  const int64_t number = find(keys, "general.file_type").as_int().value_or(-1);
  if (number < 0 || number >= std::ssize(recipes)) return "";
  const std::string_view recipe = recipes[static_cast<size_t>(number)];
  return recipe == "-" ? "" : recipe;
}

void read(const Input& input, ModelBuilder& model) {
  GraphBuilder& graph = model.add_graph("");
  Attributes keys = read_file(input.bytes, input.name, graph);
  read_other_shards(input, graph, keys);

  const Dialect dialect = dialect_of(input.bytes);
  model.model().title = "GGUF";
  model.set_property("version", dialect.version);
  model.set_property("byte order", dialect.big_endian ? "big-endian" : "");
  model.set_property("name", find(keys, "general.name"));
  model.set_property("architecture", find(keys, "general.architecture"));
  model.set_property("quantisation recipe", recipe_of(keys));
  model.model().metadata = std::move(keys);
}

}  // namespace

const Format kFormat{.name = "gguf", .recognize = is_gguf, .read = read};

}  // namespace netloupe::gguf
