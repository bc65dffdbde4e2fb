// The graph of a program that torch.export made.
#pragma once

#include <functional>
#include <optional>

#include "model/builder.h"
#include "registry/operator_table.h"

namespace netloupe::pytorch {

// The data of a parameter, buffer or constant, by its name in the module. Null if there is none.
using FindWeight = std::function<TensorPtr(std::string_view name)>;

void read_exported_graph(const Datum& graph_module, const FindWeight& find_weight,
                         const OperatorTable& operators, GraphBuilder& graph);

}  // namespace netloupe::pytorch
