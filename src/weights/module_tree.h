// The modules of a file of weights, which the dots in its tensors' names give.
#pragma once

#include <string>
#include <vector>

#include "analysis/weight_file.h"

namespace netloupe::weights {

using ModuleId = uint32_t;

struct TypeBytes {
  std::string_view type;
  uint64_t bytes = 0;
};

struct Totals {
  uint64_t tensors = 0;
  uint64_t unknown = 0;  // Tensors whose size is not known, which the sums lack.
  uint64_t parameters = 0;
  uint64_t bytes = 0;
  std::vector<TypeBytes> types;  // The largest first.

  void add(const Totals& other);
};

// A module, a tensor, or a run of neighbours that is shown as one row.
struct Module {
  std::string label;      // "attn_q.weight", if attn_q holds nothing else.
  std::string_view path;  // All of its name. Empty for a run.
  ModuleId parent = kNone;
  std::vector<ModuleId> children;  // In natural order.
  ValueId value = kNone;           // For a tensor.
  uint32_t repeats = 0;            // The 32 of "layers ×32".
  bool is_run = false;
  Totals totals;
  // Equal for modules whose tensors have the same names and shapes.
  size_t structure = 0;
};

struct ModuleTree {
  static constexpr ModuleId kRoot = 0;

  std::vector<Module> modules;
  std::vector<ModuleId> module_of_value;
  std::vector<TensorSize> sizes;  // By value.
};

// It refers to the graph's names.
ModuleTree module_tree(const Graph& graph);

}  // namespace netloupe::weights
