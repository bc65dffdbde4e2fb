#include "formats/rknn/rknn3.h"

#include "formats/flat/attributes.h"
#include "formats/rknn/json_values.h"
#include "rknn_generated.h"

namespace netloupe::rknn {
namespace {

using flat::each;
using flat::text;

constexpr uint64_t kHeaderStart = 0x50;
constexpr std::string_view kModelTag = "RKNX_SUB";
constexpr uint64_t kModelAfterTag = 0x58;

flat::Image open_table(const Range& bytes, std::string_view root, ModelBuilder& model) {
  return {bytes, flat::Schema("rknn.bfbs"), model.budget(), {.root = root}};
}

void read_rknn3_header(const Range& bytes, ModelBuilder& model) {
  const flat::Image image = open_table(bytes, "Header3", model);
  const auto& header = image.root<schema::Header3>();
  model.set_property("toolkit version", text(header.toolkit()));
  model.set_property("compiler version", text(header.compiler()));
  if (header.target()) model.set_property("chip", text(header.target()->chip()));
  model.set_property("description", text(header.description()));
  model.set_property("header version", header.version());
  for (const schema::Ends3* ends : each(header.ends())) {
    add(model.model().metadata, "inputs", text(ends->inputs()));
    add(model.model().metadata, "outputs", text(ends->outputs()));
  }
  if (const schema::Language3* language = header.language()) {
    model.set_property("vocabulary size", language->vocabulary_size());
    model.set_property("hidden size", language->hidden_size());
    model.set_property("language model configuration", text(language->config()));
  }
}

// The tag lies on a boundary of its own size.
std::optional<uint64_t> find_model_tag(const Range& file) {
  constexpr size_t kChunk = size_t{1} << 20;
  for (uint64_t start = 0; start < file.size(); start += kChunk) {
    const std::string chunk = file.from(start, "the model").head(kChunk);
    for (size_t place = 0; place < chunk.size(); place += kModelTag.size()) {
      if (std::string_view(chunk).substr(place).starts_with(kModelTag)) return start + place;
    }
  }
  return std::nullopt;
}

std::vector<ValueId> read_rknn3_ends(const flat::Image& image, const schema::Graph3& source,
                                     flat::Scalars indexes, GraphBuilder& graph) {
  std::vector<ValueId> ids;
  for (const int64_t index : image.ints(indexes)) {
    const auto& tensor = flat::at(source.tensors(), index, "an input or output", "tensors");
    Value value;
    value.name = text(tensor.name());
    value.shape = shape_of(image.ints(tensor.shape()));
    value.type = element_type_named(text(tensor.type()));
    if (value.type == ElementType::kUnknown) value.type_label = text(tensor.type());
    ids.push_back(graph.add_value(std::move(value)));
  }
  return ids;
}

void read_graphs(const Range& bytes, ModelBuilder& model) {
  const flat::Image image = open_table(bytes, "Model3", model);
  for (const schema::Graph3* source : each(image.root<schema::Model3>().graphs())) {
    GraphBuilder& graph = model.add_graph(std::string(text(source->name())));
    graph.graph().inputs = read_rknn3_ends(image, *source, source->inputs(), graph);
    graph.graph().outputs = read_rknn3_ends(image, *source, source->outputs(), graph);
    add(graph.graph().properties, "NPU tasks", each(source->tasks()).size());
  }
}

}  // namespace

void read_rknn3(const Range& file, ModelBuilder& model) {
  model.model().title = "RKNN3";
  read_rknn3_header(file.from(kHeaderStart, "the RKNN3 header"), model);
  model.warn(
      "An RKNN3 file holds tasks for the NPU, with no operators or edges that netloupe can read, "
      "so no layers are shown.");
  try {
    const std::optional<uint64_t> tag = find_model_tag(file);
    if (!tag) fail("no model follows the header. The file may be cut short");
    read_graphs(file.from(*tag + kModelAfterTag, "the model"), model);
  } catch (const Error& error) {
    model.warn(cat("Its inputs and outputs can't be read: ", error.what(), "."));
  }
}

}  // namespace netloupe::rknn
