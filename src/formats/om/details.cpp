#include "formats/om/details.h"

#include <algorithm>

#include "formats/om/schema.h"
#include "io/text.h"

namespace netloupe::om {
namespace {

// "*" stands for any text.
constexpr std::string_view kCompilerAttributes =
    "_* *_pattern *_kernelname tvm_* tbe_op_* atomic_* automic_* ub_atomic_* globalworkspace_* "
    "continuous_* *_tensor_indexs *_para_type_list *_src_format_int pass_name* is_*_node "
    "needCheck* *_IS_VAR is_input_const imply_type op_para_size optionalInputMode "
    "OwnerGraphIsUnknown core_type_value op_unique_key wspMode fusion_scope judge_match_idx "
    "support_fixpipe_ability isCheckSupported LxFusionOptimized need_re_precompile "
    "true_branch_stream use_cudnn_on_gpu compile_info_* node_def customized_op_def T Tidx "
    // What the AI CPU needs to launch a kernel.
    "async_flag funcName kernelSo opKernelLib topic_type workspace* output_*_vector t_*_datatype "
    "framework_type reference "
    // HiAI, and Ascend before ATC.
    "version format inferred_format original_format original_op_names run_format algo before_pad "
    "has_bias* bias_term nan_opt broacast_real_dim_cnt to_be_deleted FIRST_CONVOLUTION attr_* "
    "graphop_* op_tiling_* npucl_* ignore_pred_format model_cache_offset QuantizeInfoExt";

bool matches(std::string_view name, std::string_view pattern) {
  const size_t star = pattern.find('*');
  if (star == std::string_view::npos) return name == pattern;
  return name.starts_with(pattern.substr(0, star)) &&
         name.substr(star).ends_with(pattern.substr(star + 1));
}

// The sizes for which a dynamic model was compiled.
bool is_dynamic_size(std::string_view name) {
  return name == "_batch_num" || name.starts_with("_pred_value_") ||
         name == "_mbatch_origin_input_dims";
}

}  // namespace

AttributeSorter::AttributeSorter() : patterns_(words(kCompilerAttributes)) {}

bool AttributeSorter::is_compilers(const std::string& name) {
  uint32_t verdict = verdicts_.find(name);
  if (verdict == kNone) {
    const auto fits = [&](std::string_view pattern) { return matches(name, pattern); };
    verdict = verdicts_.insert(name, std::ranges::any_of(patterns_, fits) ? 1 : 0);
  }
  return verdict == 1;
}

Attributes AttributeSorter::sort(const AttributeMap& map, const Operator* schema) {
  // Newer files list the attributes that the operator's definition has.
  const Datum declared = map["_ir_attr_names"];
  NameIndex declared_names;
  for (const Datum& name : declared.items()) declared_names.assign(name.as_text(), 0);
  // Older tools put this pair on every layer, to say that its result is not blended.
  const bool has_idle_blend = map["alpha"].as_float() == 1 && map["beta"].as_float() == 0;

  Attributes attributes;
  for (const AttributeMap::Entry* entry : map.entries()) {
    const std::string& name = entry->name;
    if (name == "_tbe_kernel_buffer" || !nested_graphs(*entry).empty()) continue;
    const bool is_own = (schema && schema->attribute(name)) || is_dynamic_size(name) ||
                        declared_names.find(name) != kNone;
    const bool is_detail = !is_own && (!declared.items().empty() || is_compilers(name) ||
                                       (has_idle_blend && (name == "alpha" || name == "beta")));
    add(attributes, name, map.value(*entry), is_detail ? Role::kDetail : Role::kOrdinary);
  }
  return attributes;
}

std::vector<proto::Message> nested_graphs(const AttributeMap::Entry& entry) {
  std::vector<proto::Message> graphs;
  for (const proto::Field& field : entry.value.fields()) {
    // HarmonyOS stores a GraphOp's network as opaque bytes.
    const bool is_serialized = field.number() == attribute_def::kBytes && entry.name == "subgraph";
    if (field.number() == attribute_def::kGraph || is_serialized) graphs = {field};
    if (field.number() != attribute_def::kList) continue;
    for (const proto::Field& graph : field.each(list_def::kGraphs)) {
      limits::kGraphs.check(graphs.size());
      graphs.push_back(graph);
    }
  }
  return graphs;
}

}  // namespace netloupe::om
