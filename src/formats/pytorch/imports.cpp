#include "formats/pytorch/imports.h"

#include <algorithm>

#include "formats/aten/scalar_type.h"
#include "io/text.h"
#include "sort/sort.h"

namespace netloupe::pytorch {
namespace {

// What PyTorch 2.10 allows by default, apart from element types and storages. Protocol 2 spells
// "builtins" as Python 2 did.
constexpr std::string_view kAllowedGlobals =
    "_codecs.encode builtins.bytearray builtins.complex builtins.set __builtin__.bytearray "
    "__builtin__.complex __builtin__.set collections.Counter collections.OrderedDict torch.Size "
    "torch.Tensor torch.device torch.nn.parameter.Parameter torch.serialization._get_layout "
    "torch.storage.TypedStorage torch.storage.UntypedStorage torch._tensor._rebuild_from_type_v2 "
    "torch._utils._rebuild_device_tensor_from_cpu_tensor "
    "torch._utils._rebuild_device_tensor_from_numpy torch._utils._rebuild_meta_tensor_no_storage "
    "torch._utils._rebuild_nested_tensor torch._utils._rebuild_parameter "
    "torch._utils._rebuild_parameter_with_state torch._utils._rebuild_qtensor "
    "torch._utils._rebuild_sparse_tensor torch._utils._rebuild_tensor "
    "torch._utils._rebuild_tensor_v2 torch._utils._rebuild_tensor_v3 "
    "torch._utils._rebuild_wrapper_subclass torch.per_channel_affine "
    "torch.per_channel_affine_float_qparams torch.per_channel_symmetric torch.per_tensor_affine "
    "torch.per_tensor_symmetric";

// "torch.float32", "torch.FloatStorage" or "torch.cuda.FloatTensor".
bool names_element_type(std::string_view name) {
  for (const std::string_view module : {"torch.cuda.", "torch."}) {
    if (!name.starts_with(module)) continue;
    const std::string rest = replaced(name.substr(module.size()), "Tensor", "Storage");
    return aten::scalar_type_named(rest).type != ElementType::kUnknown;
  }
  return false;
}

std::vector<std::string> refused_imports(const Imports& imports, bool is_script) {
  const std::vector<std::string_view> allowed = words(kAllowedGlobals);
  std::vector<std::string> refused;
  for (const std::string& name : imports.names()) {
    const bool is_scripts_own =
        name.starts_with("__torch__.") || name.starts_with("torch.jit._pickle.");
    if (std::ranges::contains(allowed, name) || names_element_type(name)) continue;
    if (!is_script || !is_scripts_own) refused.push_back(name);
  }
  // A whole module imports dozens of layer classes, which must not hide the others.
  std::ranges::stable_partition(
      refused, [](const std::string& name) { return !name.starts_with("torch.nn.modules."); });
  return refused;
}

}  // namespace

std::string risk_of(const Imports& imports, bool is_script) {
  constexpr size_t kMostNamed = 8;
  const std::vector<std::string> refused = refused_imports(imports, is_script);
  if (refused.empty()) return "";
  std::vector<std::string> named;
  for (const std::string& name : refused) {
    if (named.size() < kMostNamed) named.push_back(in_quotes(name));
  }
  const size_t others = refused.size() - named.size();
  return cat("Loading this file in Python would import ", join(named, ", "),
             others > 0 ? cat(" and ", others, " more") : "",
             ", which PyTorch's weights_only mode refuses. That can run any code, so load it only "
             "if you trust its source");
}

void report_imports(const Imports& imports, bool is_script, ModelBuilder& model) {
  std::vector<std::string> names = imports.names();
  merge_sort(names);
  model.set_property("imports", names.empty() ? Datum("none") : Datum(names));
  const std::vector<std::string> refused = refused_imports(imports, is_script);
  if (refused.empty()) return;
  model.set_property("imports that can run code", refused);
  // It comes first, however many other warnings the file causes.
  std::vector<std::string>& warnings = model.model().warnings;
  warnings.insert(warnings.begin(), risk_of(imports, is_script) + ".");
}

}  // namespace netloupe::pytorch
