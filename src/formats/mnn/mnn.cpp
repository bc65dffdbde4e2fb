// Alibaba's MNN: one flatbuffer (mnn.fbs), whose weights may lie in a second file.
// https://github.com/alibaba/MNN/tree/master/schema/default
#include "formats/mnn/mnn.h"

#include "formats/flat/attributes.h"
#include "formats/mnn/filters.h"
#include "formats/mnn/graph.h"
#include "formats/mnn/lower.h"
#include "formats/mnn/ops.h"

namespace netloupe::mnn {
namespace {

// There is no identifier. The file starts with a small root table that has ops and tensor names.
bool recognize(const Range& file) {
  constexpr uint32_t kFarthestRoot = 128;
  constexpr uint16_t kLargestVtable = 64;
  const auto root = file.load<uint32_t>(0, "the root");
  const bool has_identifier = !file.slice(4, 4, "the header").read_text().contains('\0');
  if (root < 8 || root > kFarthestRoot || root % 4 != 0 || has_identifier) return false;

  const int64_t vtable = int64_t{root} - file.load<int32_t>(root, "the root");
  if (vtable < 4) return false;
  const auto vtable_size = file.load<uint16_t>(vtable, "the fields");
  const auto table_size = file.load<uint16_t>(vtable + 2, "the fields");
  if (vtable_size <= schema::Net::VT_TENSORNAME || vtable_size > kLargestVtable) return false;
  for (const uint16_t field : {schema::Net::VT_OPLISTS, schema::Net::VT_TENSORNAME}) {
    const auto place = file.load<uint16_t>(vtable + field, "the fields");
    if (place < 4 || place % 4 != 0 || place >= table_size) return false;
    const uint64_t list = uint64_t{root} + place + file.load<uint32_t>(root + place, "a list");
    if (list % 4 != 0) return false;
    if (file.holds(list, 4) && file.load<uint32_t>(list, "a list") == 0) return false;
  }
  return true;
}

// The buffer is a flatbuffer of its own. Files without a version had GPU code here.
void read_metadata(const Context& context, const schema::ExtraInfo& info) {
  const Range buffer = context.image.bytes(info.buffer());
  if (buffer.empty() || !info.version()) return;
  try {
    const flat::Schema reflected = context.image.schema();
    const flat::Image image(buffer, reflected, context.model.budget(), {.root = "Extra"});
    const Attributes extra = flat::attributes_of(image, &image.root<schema::Extra>(),
                                                 reflected.table("Extra"), context.model);
    context.model.model().metadata = keyed_attributes(find(extra, "attr"));
  } catch (const Error& error) {
    context.model.warn(cat("The metadata can't be read: ", error.what(), "."));
  }
}

void read_properties(const Context& context, const schema::Net& net) {
  ModelBuilder& model = context.model;
  model.model().title = "MNN";
  if (const schema::ExtraInfo* info = net.extraInfo()) {
    model.set_property("version", flat::text(info->version()));
    read_metadata(context, *info);
  }
  // Caffe is 0, which is also what converters that don't say leave here.
  const std::vector<std::string_view> sources = words("Caffe TensorFlow TFLite ONNX PyTorch");
  const auto source = static_cast<size_t>(net.sourceType());
  if (source > 0 && source < sources.size())
    model.set_property("source framework", sources[source]);
  if (net.usage() != schema::Usage::INFERENCE) {
    model.set_property("usage", schema::EnumNameUsage(net.usage()));
  }
  model.set_property("business code", flat::text(net.bizCode()));
  model.set_property("uuid", flat::text(net.mnn_uuid()));
}

void read(const Input& input, ModelBuilder& model) {
  // Until 2021 the field of extraInfo held another table.
  const flat::Image image(input.bytes, flat::Schema("mnn.bfbs"), model.budget(),
                          {.tolerated = "extraInfo"});
  const auto& net = image.root<schema::Net>();
  WeightFiles files(input, model);
  const Context context{image, input.operators, files, model};
  read_properties(context, net);
  check_weight_file(context, net);

  // Ops refer to subgraphs by name, so all have to exist first.
  GraphBuilder& main = model.add_graph("main");
  NameIndex subgraphs;
  for (const schema::SubGraphProto* subgraph : flat::each(net.subgraphs())) {
    const std::string name(flat::text(subgraph->name()));
    subgraphs.insert(name, model.add_graph(name, GraphKind::kSubgraph).id());
  }
  GraphReader(context, subgraphs, main).read(net);
  for (GraphId id = 1; const schema::SubGraphProto* subgraph : flat::each(net.subgraphs())) {
    GraphBuilder& graph = model.graph(id++);
    within([&] { GraphReader(context, subgraphs, graph).read(*subgraph); }, "subgraph ",
           in_quotes(graph.graph().name));
  }
  files.warn_about_sizes();
}

// MNN documents its operators as functions of its expression API, on two pages.
std::string documentation(const Node& node) {
  const bool is_math = node.category() == "Elementwise" || node.category() == "Reduction";
  return cat("https://mnn-docs.readthedocs.io/en/latest/cpp/",
             is_math ? "MathOp" : "NeuralNetWorkOp", ".html");
}

}  // namespace

const Format kFormat{.name = "mnn",
                     .recognize = recognize,
                     .read = read,
                     .documentation = documentation,
                     .lower = lower};

}  // namespace netloupe::mnn
