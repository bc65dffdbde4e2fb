#include "formats/rknn/compiled_graph.h"

#include <algorithm>

#include "formats/rknn/encodings.h"
#include "formats/rknn/json_values.h"
#include "formats/rknn/operators.h"
#include "formats/rknn/weights.h"

namespace netloupe::rknn {
namespace {

std::string layout_name(Layout layout) {
  switch (layout) {
    case Layout::kPlain: return "";
    case Layout::kNhwc: return "NHWC";
    case Layout::kNchw: return "NCHW";
    case Layout::kNc1hwc2: return "NC1HWC2";
    case Layout::kBlocked: return "O1I1HWO2I2";
  }
  return cat("layout ", static_cast<int>(layout));
}

void read_quantization(const StoredTensor& stored, Value& value) {
  // Some float constants carry a scale of 1 that means nothing.
  if (stored.scale.empty() || !is_integer(value.type)) return;
  if (stored.scale.size() == 1) {
    value.quantization =
        affine(stored.scale[0], stored.zero_point.empty() ? 0 : stored.zero_point[0]);
  } else {
    // The file doesn't name the axis.
    add(value.properties, "scales", stored.scale);
    add(value.properties, "zero points", stored.zero_point);
  }
  if (!stored.calibrated_range.empty()) {
    add(value.properties, "calibrated range", stored.calibrated_range);
  }
}

Value to_value(const StoredTensor& stored) {
  Value value;
  value.name = stored.name;
  value.type = stored.type;
  value.type_label = stored.type_label;
  value.shape = shape_of(stored.shape);
  // The logical shape is NCHW whatever the source framework had.
  if (stored.shape.size() == 4 && stored.layout != Layout::kPlain && !stored.is_constant()) {
    value.layout = "NCHW";
  }
  if (!stored.stored_shape.empty() && stored.stored_shape != stored.shape) {
    add(value.properties, "stored shape", stored.stored_shape);
  }
  if (std::string name = layout_name(stored.layout); !name.empty() && name != value.layout) {
    add(value.properties, "stored layout", std::move(name));
  }
  read_quantization(stored, value);
  return value;
}

// A short number may follow the mark.
bool is_scratch(const StoredTensor& tensor) {
  constexpr size_t kEnding = 15;
  const std::string_view name = tensor.name;
  return name.substr(name.size() - std::min(name.size(), kEnding)).contains("_exSecondary");
}

void add_if_given(Value& value, std::string_view name, const Datum& fact) {
  if (!fact.is_null() && fact.as_text() != "UNDEFINED") add(value.properties, name, fact);
}

}  // namespace

Datum read_compilation(const Compilation& compilation, ModelBuilder& model) {
  constexpr std::string_view kCompiler = "(compiler version: ";
  const std::string_view versions = compilation.toolkit;
  const size_t compiler = versions.find(kCompiler);
  model.model().title = "RKNN toolkit 2";
  model.set_property("toolkit version", versions.substr(0, compiler));
  if (compiler != std::string_view::npos && versions.ends_with(")")) {
    const size_t start = compiler + kCompiler.size();
    model.set_property("compiler version", versions.substr(start, versions.size() - start - 1));
  }
  model.set_property("chip", compilation.chip);
  model.set_property("NPU family", compilation.family);
  model.set_property("source framework", compilation.framework);

  if (!compilation.description.starts_with("{")) return {};
  try {
    return parse_python_literal(compilation.description)["attrs"];
  } catch (const Error&) {
    model.warn("The file's description of the source model can't be read, and is left out.");
    return {};
  }
}

CompiledGraph::CompiledGraph(std::string name, const Compilation& compilation,
                             const OperatorTable& operators, ModelBuilder& model)
    : graph_(model.add_graph(std::move(name))),
      operators_(operators),
      packing_(packing_for(compilation.chip, compilation.toolkit)) {}

void CompiledGraph::add_tensor(StoredTensor tensor) {
  limits::kValues.check(tensors_.size() + 1);
  graph_.model().budget().spend(sizeof tensor + tensor.name.size());
  tensors_.push_back(std::move(tensor));
  values_.push_back(kNone);
}

uint32_t CompiledGraph::checked(int64_t index) const {
  return checked_index(index, tensors_.size(), "a tensor's index", "tensors");
}

ValueId CompiledGraph::value_of(int64_t index, const Use& use) {
  ValueId& id = values_[checked(index)];
  if (id != kNone) return id;
  const StoredTensor& stored = tensors_[checked(index)];
  Value value = to_value(stored);
  if (stored.is_constant()) set_tensor(value, constant_data(stored, use));
  if (!value.type_label.empty()) {
    graph_.model().warn(cat("Element ", value.type_label, " is not known."));
  }
  id = graph_.add_value(std::move(value));
  return id;
}

void CompiledGraph::add_node(Node node, const Ints& inputs, const Ints& outputs,
                             const std::optional<Rescaling>& rescaling) {
  if (node.type == "InputOperator" || node.type == "OutputOperator") {
    const bool is_input = node.type == "InputOperator";
    const Ints& ends = is_input ? outputs : inputs;
    if (ends.empty()) return;
    (is_input ? graph_.graph().inputs : graph_.graph().outputs).push_back(value_of(ends.front()));
    return;
  }

  identify_toolkit_2(node, operators_, graph_.model());
  // How a transposed convolution's filter maps to its blocks is not known.
  const bool convolves = node.type.starts_with("Conv") && !node.type.starts_with("ConvTranspose");
  Use use{.packing = packing_};
  if (convolves && inputs.size() > 1 && inputs[1] > 0) use.filter = &tensors_[checked(inputs[1])];
  if (!outputs.empty() && outputs[0] > 0) use.output = &tensors_[checked(outputs[0])];
  std::vector<ValueId> operands;
  // A Concat, for one, is carried out as a convolution, with weights that are no operand of it.
  Port helpers{.name = "compiler constants", .implicit = true};
  for (const int64_t index : inputs) {
    // Tensor 0 is a placeholder for an omitted operand.
    if (index <= 0) {
      operands.push_back(kNone);
    } else if (const StoredTensor& tensor = tensors_[checked(index)]; is_scratch(tensor)) {
      add(node.attributes, "scratch tensor", tensor.name, Role::kDetail);
      graph_.model().budget().spend(tensor.name.size());
    } else if (tensor.purpose == Purpose::kCompilerConstant && !node.type.starts_with("Conv")) {
      helpers.values.push_back(value_of(index));
    } else {
      operands.push_back(value_of(index, use));
    }
  }
  if (rescaling) scale_filter(operands, use, *rescaling);
  std::vector<ValueId> results;
  for (const int64_t index : outputs) results.push_back(index <= 0 ? kNone : value_of(index));
  Node& added = graph_.add_node(std::move(node), operands, results);
  if (!helpers.values.empty()) added.inputs.push_back(std::move(helpers));
}

void CompiledGraph::scale_filter(const std::vector<ValueId>& operands, const Use& use,
                                 const Rescaling& rescaling) {
  if (operands.size() != 3 || std::ranges::contains(operands, kNone) || !use.filter || !use.output)
    return;
  const Quantization* input = graph_.value(operands[0]).quantization.get();
  const TensorPtr& bias = graph_.value(operands[2]).tensor;
  Value& filter = graph_.value(operands[1]);
  // The zero point confirms that the commands are this node's.
  if (!input || input->scale.size() != 1 || !bias || filter.quantization ||
      use.output->scale.size() != 1 ||
      use.output->zero_point != Floats{static_cast<double>(rescaling.output_zero_point)}) {
    return;
  }
  filter.quantization =
      filter_quantization(*bias, use, rescaling.factor * use.output->scale[0] / input->scale[0]);
}

void CompiledGraph::set_ends(const Ints& inputs, const Ints& outputs) {
  Graph& graph = graph_.graph();
  if (!inputs.empty()) graph.inputs.clear();
  for (const int64_t index : inputs) graph.inputs.push_back(value_of(index));
  if (!outputs.empty()) graph.outputs.clear();
  for (const int64_t index : outputs) graph.outputs.push_back(value_of(index));
  for (const std::vector<ValueId>* ends : {&graph.inputs, &graph.outputs}) {
    for (const ValueId id : *ends) {
      graph_.model().budget().spend(graph_.value(id).name.size());
      graph_.rebind(graph_.value(id).name, id);
    }
  }
  if (graph.nodes.empty()) graph_.model().warn("The file's list of layers is empty.");
}

Value* CompiledGraph::end_described_by(const Attribute& description) {
  graph_.model().budget().spend(description.name.size() + footprint(description.value));
  const ValueId id = graph_.find(description.name);
  return id == kNone ? nullptr : &graph_.value(id);
}

void CompiledGraph::describe_source(const Datum& ends) {
  for (const Attribute& end : ends.fields()) {
    Value* value = end_described_by(end);
    if (!value) continue;
    add_per_channel(*value, "mean", end.value["mean"].as_floats());
    add_per_channel(*value, "std", end.value["std"].as_floats());
    if (end.value["rgb2bgr"].as_int() == 1) add(value->properties, "rgb2bgr", true);
    add_if_given(*value, "source type", end.value["dtype"]);
    if (end.value["shape"].as_ints() != sizes_of(*value->shape)) {
      add_if_given(*value, "source shape", end.value["shape"]);
    }
  }
}

void CompiledGraph::describe_application(const Datum& ends) {
  for (const Attribute& end : ends.fields()) {
    Value* value = end_described_by(end);
    if (!value) continue;
    add_if_given(*value, "application type", end.value["dtype"]);
    add_if_given(*value, "application layout", end.value["layout"]);
  }
}

void CompiledGraph::add_preprocessing(size_t input, Floats mean, Floats deviation) {
  if (input >= graph_.graph().inputs.size()) return;
  Value& value = graph_.value(graph_.graph().inputs[input]);
  graph_.model().budget().spend(value.properties.size());
  if (!find(value.properties, "mean").is_null() || mean.empty()) return;
  const auto channels = static_cast<uint64_t>(value.shape->size() > 1 ? (*value.shape)[1].size : 1);
  if (channels > 0 && channels < mean.size()) mean.resize(static_cast<size_t>(channels));
  deviation.resize(std::min(deviation.size(), mean.size()));
  add_per_channel(value, "mean", std::move(mean));
  add_per_channel(value, "std", std::move(deviation));
}

}  // namespace netloupe::rknn
