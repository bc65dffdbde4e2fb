// Toolkit 2's full and compact flatbuffers. The templates read the fields that both have.
#include "formats/flat/attributes.h"
#include "formats/rknn/compiled_graph.h"
#include "formats/rknn/encodings.h"
#include "formats/rknn/toolkit2.h"
#include "json/parse.h"
#include "rknn_generated.h"

namespace netloupe::rknn {
namespace {

using flat::each;
using flat::text;

std::string device_name(int8_t number) {
  constexpr int8_t kCpu = 0;
  constexpr int8_t kNpu = 2;
  if (number == kCpu) return "CPU";
  return number == kNpu ? "NPU" : cat("device ", number);
}

struct Reader {
  const flat::Image& image;
  const OperatorTable& operators;
  ModelBuilder& model;
  const flatbuffers::Vector<flatbuffers::Offset<schema::Buffer>>* buffers = nullptr;  // If full.
  Range weights;                                                                      // If compact.
  RegisterCommands commands;                                                          // If compact.
  std::vector<Datum> application_formats;

  void read_data(const schema::Tensor& source, StoredTensor& tensor) const {
    tensor.compressed = source.compressed() != 0;
    const Floats minimum = image.floats(source.minimum());
    const Floats maximum = image.floats(source.maximum());
    if (minimum.size() == 1 && maximum.size() == 1) {
      tensor.calibrated_range = {minimum[0], maximum[0]};
    }
    if (!tensor.is_constant()) return;
    tensor.bytes =
        source.buffer() == 0
            ? Range()
            : image.bytes(flat::at(buffers, source.buffer(), "its buffer", "buffers").data());
  }

  void read_data(const schema::CompactTensor& source, StoredTensor& tensor) const {
    if (tensor.purpose != Purpose::kWeight && tensor.purpose != Purpose::kConstant) return;
    const bool is_inside = weights.holds(source.offset(), source.size());
    tensor.bytes =
        is_inside ? weights.slice(source.offset(), source.size(), "a constant") : Range();
  }

  template <class Source>
  StoredTensor read_tensor(const Source& source) const {
    StoredTensor tensor{.name = std::string(text(source.name())),
                        .type = type_from_onnx_number(source.type()),
                        .layout = static_cast<Layout>(source.layout()),
                        .purpose = static_cast<Purpose>(source.role()),
                        .shape = image.ints(source.shape()),
                        .stored_shape = image.ints(source.stored_shape()),
                        .scale = image.floats(source.scale()),
                        .zero_point = image.floats(source.zero_point())};
    if (tensor.type == ElementType::kUnknown && source.type() != 0) {
      tensor.type_label = cat("type ", source.type());
    }
    read_data(source, tensor);
    return tensor;
  }

  Attributes read_options(schema::Options tag, const void* table) const {
    const flat::Schema schema = image.schema();
    const flat::TableType* type =
        schema.member(schema.enumeration("Options"), static_cast<int64_t>(tag));
    if (!type || !table) return {};
    Attributes options = flat::attributes_of(image, table, *type, model);
    // An empty list or text is an option that isn't set. The defaults that count are ONNX's, which
    // the operator table has.
    std::erase_if(options, [](const Attribute& option) {
      const Ints* list = option.value.get<Ints>();
      return list ? list->empty() : same_value(option.value, "");
    });
    for (Attribute& option : options) option.role = Role::kOrdinary;
    return options;
  }

  // The options win, since the BSON keeps stale strides where a convolution stands in for a pool.
  void add_bson(const Range& bytes, Attributes& attributes) const {
    model.budget().spend(bytes.size() * sizeof(Attribute) / 2);
    const std::string bson = bytes.read_text();
    if (!is_bson(bson)) return;
    const size_t option_count = attributes.size();
    try {
      const Datum document = parse_bson(bson);
      for (const Attribute& entry : document.fields()) {
        const Datum& value = entry.value["value"];
        if (!value.is_null() && find({attributes.data(), option_count}, entry.name).is_null()) {
          add(attributes, entry.name, value);
        }
      }
    } catch (const Error& error) {
      model.warn(cat("Some attributes are left out, because ", error.what(), "."));
    }
  }

  template <class Source>
  void read_node(const Source& source, uint32_t index, CompiledGraph& graph) const {
    Node node;
    node.name = text(source.name());
    node.type = text(source.type());
    node.device = device_name(source.device());
    node.attributes = read_options(source.options_type(), source.options());
    if constexpr (requires { source.bson(); })
      add_bson(image.bytes(source.bson()), node.attributes);
    if (const Ints counts = image.ints(source.task_counts()); !counts.empty()) {
      add(node.attributes, "NPU tasks", counts.front(), Role::kDetail);
    }
    // Anything else that is fused in changes the factor in its own way.
    const bool is_plain = node.type == "Conv" || node.type == "ConvLeakyRelu";
    graph.add_node(std::move(node), image.ints(source.inputs()), image.ints(source.outputs()),
                   is_plain ? commands.rescaling(index) : std::nullopt);
  }

  template <class Source>
  void read_graph(const Source& source, const Datum& source_ends, CompiledGraph graph) const {
    uint32_t index = 0;
    for (const auto* tensor : each(source.tensors())) {
      within([&] { graph.add_tensor(read_tensor(*tensor)); }, "tensor ", index++);
    }
    index = 0;
    for (const auto* node : each(source.nodes())) {
      within([&] { read_node(*node, index, graph); }, "node ", index);
      ++index;
    }
    graph.set_ends(image.ints(source.inputs()), image.ints(source.outputs()));
    graph.describe_source(source_ends);
    index = 0;
    for (const schema::Preprocessing* input : each(source.preprocessing())) {
      graph.add_preprocessing(index++, image.floats(input->mean()),
                              image.floats(input->deviation()));
    }
    for (const Datum& ends : application_formats) graph.describe_application(ends);
  }

  template <class Source>
  void read_model(const Source& source) const {
    const Compilation compilation{text(source.toolkit()), text(source.chip()),
                                  text(source.family()), text(source.framework()),
                                  text(source.description())};
    const Datum source_ends = read_compilation(compilation, model);
    const auto& graphs = each(source.graphs());
    if (graphs.size() == 0) model.warn("The file's list of graphs is empty.");
    for (uint32_t index = 0; index < graphs.size(); ++index) {
      const std::string name = graphs.size() == 1 ? "" : cat("graph ", index);
      read_graph(*graphs.Get(index), source_ends, {name, compilation, operators, model});
    }
  }
};

}  // namespace

void read_flatbuffer(const Range& bytes, const OperatorTable& operators, ModelBuilder& model) {
  const flat::Image image(bytes, flat::Schema("rknn.bfbs"), model.budget());
  const auto& root = image.root<schema::Model>();
  Reader reader{image, operators, model,
                each(root.buffers()).empty() ? root.old_buffers() : root.buffers()};
  for (const std::string_view formats : {text(root.input_formats()), text(root.output_formats())}) {
    try {
      if (!formats.empty()) reader.application_formats.push_back(parse_json(formats));
    } catch (const Error&) {
      model.warn("The formats in which the application exchanges data can't be read.");
    }
  }
  reader.read_model(root);

  if (const int64_t batch = parse_integer(text(root.batch_size())).value_or(0); batch > 1) {
    model.set_property("batch size", batch);
  }
  if (const schema::Memory* memory = root.memory()) {
    model.set_property("weight memory", byte_size_text(memory->weight_bytes()));
    model.set_property("activation memory", byte_size_text(memory->arena_bytes()));
  }
}

void read_compact_flatbuffer(const Range& bytes, const Range& weights, RegisterCommands commands,
                             const OperatorTable& operators, ModelBuilder& model) {
  const flat::Image image(bytes, flat::Schema("rknn.bfbs"), model.budget(),
                          {.root = "CompactModel"});
  Reader{image, operators, model, nullptr, weights, std::move(commands)}.read_model(
      image.root<schema::CompactModel>());
}

}  // namespace netloupe::rknn
