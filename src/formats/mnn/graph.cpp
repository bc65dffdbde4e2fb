#include "formats/mnn/graph.h"

#include <algorithm>
#include <utility>

#include "formats/mnn/ops.h"

namespace netloupe::mnn {
namespace {

using schema::OpType;

void set_scale(Value& value, double scale, double zero_point) {
  if (scale == 0 || value.quantization) return;
  value.quantization = std::make_shared<const Quantization>(Quantization{{scale}, {zero_point}});
}

// Ops that come from quantised TensorFlow Lite carry the scales of their tensors.
void copy_quantization(const Datum& parameter, const std::vector<ValueId>& values,
                       GraphBuilder& graph) {
  if (parameter.is_null() || values.empty() || values.front() == kNone) return;
  set_scale(graph.value(values.front()), parameter["scale"].as_float().value_or(0),
            parameter["zeroPoint"].as_float().value_or(0));
}

// From ONNX, the fourth input of a StridedSlice is its axes, and the strides follow.
void name_slice_ports(Node& node) {
  if (node.type != "StridedSlice" || node.attribute("fromType").as_int() != 1) return;
  if (node.inputs.size() > 3) node.inputs[3].name = "axes";
  if (node.inputs.size() > 4) node.inputs[4].name = "strides";
}

}  // namespace

void GraphReader::read(const schema::Net& net) {
  read_ops(net.tensorName(), net.oplists(), net.extraTensorDescribe());
  find_outputs(flat::each(net.outputName()));
}

void GraphReader::read(const schema::SubGraphProto& subgraph) {
  read_ops(subgraph.tensors(), subgraph.nodes(), subgraph.extraTensorDescribe());
  Graph& graph = graph_.graph();
  std::vector<ValueId> inputs = values_at(subgraph.inputs(), "an input");
  graph.outputs = values_at(subgraph.outputs(), "an output");

  // What nothing here provides comes from the enclosing graph.
  for (Value& value : graph.values) value.captured = !value.constant;
  for (const ValueId input : inputs) graph.values[input].captured = false;
  for (const ValueId input : graph.inputs) {
    if (std::exchange(graph.values[input].captured, false)) inputs.push_back(input);
  }
  for (const Node& node : graph.nodes) {
    for (const ValueId output : node.results()) graph.values[output].captured = false;
  }
  graph.inputs = std::move(inputs);
}

void GraphReader::read_ops(const Items<flatbuffers::String>* names, const Items<schema::Op>* ops,
                           const Items<schema::TensorDescribe>* descriptions) {
  names_ = &flat::each(names);
  values_.assign(names_->size(), kNone);
  for (uint32_t index = 0; const schema::Op* op : flat::each(ops)) {
    try {
      read_op(*op);
    } catch (const Error& error) {
      fail("op ", index, " (", in_quotes(flat::text(op->name())), "): ", error.what());
    }
    ++index;
  }
  for (const schema::TensorDescribe* description : flat::each(descriptions)) describe(*description);
}

void GraphReader::read_op(const schema::Op& op) {
  const std::vector<ValueId> inputs = values_at(op.inputIndexes(), "an input", Omitted::kAllowed);
  const std::vector<ValueId> outputs = values_at(op.outputIndexes(), "an output");
  const bool is_constant = op.type() == OpType::Const || op.type() == OpType::TrainableParam;
  if (op.type() == OpType::Input && outputs.size() == 1) {
    read_input(op.main_as_Input(), graph_.value(outputs[0]));
    graph_.graph().inputs.push_back(outputs[0]);
  } else if (is_constant && op.main_as_Blob() && outputs.size() == 1) {
    read_blob(context_, op, *op.main_as_Blob(), graph_.value(outputs[0]));
  } else {
    Node& node = graph_.add_node(node_of(context_, op), inputs, outputs);
    if (!has_retired_table(op)) add_weights(op, node);
    link_subgraphs(node);
    name_slice_ports(node);
    copy_quantization(node.attribute("inputQuantizedParam"), inputs, graph_);
    copy_quantization(node.attribute("outputQuantizedParam"), outputs, graph_);
  }
}

// Converters write an unknown size as -1 or 0, and no dims for an unknown rank as for a scalar.
void GraphReader::read_input(const schema::Input* input, Value& value) {
  if (!input) return;
  Ints dims = context_.image.ints(input->dims());
  std::ranges::replace(dims, 0, -1);
  if (!dims.empty()) value.shape = shape_of(dims);
  value.layout = schema::EnumNameMNN_DATA_FORMAT(input->dformat());
  set_type(value, input->dtype(), context_.model);
  // The runtime's tensors have no 64-bit or boolean elements, and callers must fill in what it has.
  if (value.type == ElementType::kInt64 || value.type == ElementType::kBool) {
    add(value.properties, "runtime type", "int32");
  } else if (value.type == ElementType::kFloat64) {
    add(value.properties, "runtime type", "float32");
  }
}

// A deconvolution's output shape stays its last input.
void GraphReader::add_weights(const schema::Op& op, Node& node) {
  const bool ends_with_shape =
      node.inputs.size() > 1 && node.attribute("hasOutputShape").as_int() == 1;
  if (ends_with_shape) node.inputs.back().name = "output_shape";
  for (Value& value : weights_of(context_, op)) {
    Port port{.name = value.name};
    value.name = cat(node.name.empty() ? node.type : node.name, ".", port.name);
    port.values.push_back(graph_.add_value(std::move(value)));
    node.inputs.insert(node.inputs.end() - (ends_with_shape ? 1 : 0), std::move(port));
  }
}

void GraphReader::link_subgraphs(Node& node) {
  if (node.type != "If" && node.type != "While") return;
  for (const Attribute& attribute : node.attributes) {
    const std::string_view name = attribute.value.as_text();
    if (!attribute.name.ends_with("_graph") || name.empty()) continue;
    const GraphId graph = subgraphs_.find(name);
    if (graph == kNone) {
      context_.model.warn(cat("The subgraph ", in_quotes(name), " is not in the file."));
    } else {
      node.subgraphs.push_back({attribute.name, graph});
    }
  }
}

// Only models made for fixed input sizes have shapes here.
void GraphReader::describe(const schema::TensorDescribe& description) {
  const auto index = static_cast<uint32_t>(description.index());
  if (index >= values_.size() || values_[index] == kNone) return;
  Value& value = graph_.value(values_[index]);
  if (const schema::TensorQuantInfo* info = description.quantInfo()) {
    set_scale(value, info->scale(), info->zero());
  }
  const schema::Blob* blob = description.blob();
  if (!blob || value.shape || flat::Scalars(blob->dims()).size() == 0) return;
  value.shape = shape_of(context_.image.ints(blob->dims()));
  value.layout = schema::EnumNameMNN_DATA_FORMAT(blob->dataFormat());
  set_type(value, blob->dataType(), context_.model);
}

// Old files name no outputs. Theirs are the results that nothing uses.
void GraphReader::find_outputs(const Items<flatbuffers::String>& names) {
  Graph& graph = graph_.graph();
  if (names.empty()) {
    const std::vector<bool> is_used = used_values();
    for (const Node& node : graph.nodes) {
      for (const ValueId result : node.results()) {
        if (!is_used[result]) graph.outputs.push_back(result);
      }
    }
    return;
  }
  NameIndex wanted;
  for (uint32_t place = 0; const flatbuffers::String* name : names) {
    wanted.insert(flat::text(name), place++);
  }
  graph.outputs.assign(names.size(), kNone);
  for (const ValueId id : values_) {
    const uint32_t place = id == kNone ? kNone : wanted.find(graph.values[id].name);
    if (place != kNone) graph.outputs[place] = id;
  }
  for (const flatbuffers::String* name : names) {
    if (graph.outputs[wanted.find(flat::text(name))] != kNone) continue;
    context_.model.warn(cat("No op writes the output ", in_quotes(flat::text(name)), "."));
  }
  std::erase(graph.outputs, kNone);
}

std::vector<ValueId> GraphReader::values_at(flat::Scalars indexes, std::string_view what,
                                            Omitted omitted) {
  std::vector<ValueId> values;
  values.reserve(indexes.size());
  for (const int64_t claimed : context_.image.ints(indexes)) {
    if (claimed == -1 && omitted == Omitted::kAllowed) {
      values.push_back(kNone);
      continue;
    }
    const uint32_t index = checked_index(claimed, values_.size(), what, "tensors");
    if (values_[index] == kNone) {
      Value value;
      value.name = flat::text(names_->Get(index));
      values_[index] = graph_.add_value(std::move(value));
    }
    values.push_back(values_[index]);
  }
  return values;
}

std::vector<bool> GraphReader::used_values() const {
  std::vector<bool> is_used(graph_.graph().values.size());
  for (const Node& node : graph_.graph().nodes) {
    for (const ValueId operand : node.operands()) {
      if (operand != kNone) is_used[operand] = true;
    }
  }
  return is_used;
}

}  // namespace netloupe::mnn
