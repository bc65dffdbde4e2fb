#include "formats/rknn/operators.h"

namespace netloupe::rknn {
namespace {

// The operators into which toolkit 2 fuses an activation, longest first.
constexpr std::string_view kFusionHosts[] = {
    "BatchNormalization", "ConvTranspose", "ConvAdd", "ConvMul", "Conv", "Add", "Sub", "Mul"};

// A user's table may describe what would otherwise get the stand-in's entry.
void look_up(Node& node, std::string_view stand_in, const OperatorTable& operators,
             ModelBuilder& model) {
  node.schema = operators.find(node.type);
  if (!node.schema && !stand_in.empty()) node.schema = operators.find(stand_in);
  if (!node.schema) model.warn_unknown_operator(node.type);
}

// The compiler joins the names of what it fuses, in more combinations than a table could list.
// Returns the type without the activation, or nothing if there is none.
std::string read_fusion(Node& node, const OperatorTable& operators) {
  for (const std::string_view host : kFusionHosts) {
    if (!node.type.starts_with(host)) continue;
    std::string_view name = std::string_view(node.type).substr(host.size());
    const std::string_view last_step = name.ends_with("Add") ? "Add" : "";
    name.remove_suffix(last_step.size());
    const Operator* activation = operators.find(name);
    if (!activation || activation->category != "Activation") continue;
    node.activations.emplace_back(name.starts_with("Ex") ? name.substr(2) : name);
    // Where a step follows the activation, only the whole name shows their order.
    if (last_step.empty()) node.label = host;
    return cat(host, last_step);
  }
  return "";
}

}  // namespace

void identify_toolkit_1(Node& node, const OperatorTable& operators, ModelBuilder& model) {
  for (const std::string_view prefix : {"VSI_NN_OP_", "RKNN_OP_"}) {
    if (node.type.starts_with(prefix)) node.label = node.type.substr(prefix.size());
  }
  look_up(node, node.label.empty() ? "CustomOperator" : "", operators, model);
  if (node.label.starts_with("CONV_RELU") || node.label == "FCL_RELU") node.activations = {"Relu"};
}

void identify_toolkit_2(Node& node, const OperatorTable& operators, ModelBuilder& model) {
  const std::string unfused = read_fusion(node, operators);
  look_up(node, node.type.starts_with("cst") ? "CustomOperator" : unfused, operators, model);
}

void identify_nbg_layer(Node& node, const OperatorTable& operators, ModelBuilder& model) {
  const size_t last_dot = node.type.rfind('.');
  const bool is_kernel = last_dot != std::string::npos;
  if (is_kernel) node.label = node.type.substr(last_dot + 1);
  look_up(node, is_kernel ? "ShaderKernel" : "", operators, model);
}

}  // namespace netloupe::rknn
