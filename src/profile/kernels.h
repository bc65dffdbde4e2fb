// Matches ONNX Runtime's kernels with the nodes that they were made from, in three passes: by what
// is left of a node's name in the kernel's, by the order in which data flows, and, for the layout
// changes that the runtime adds, by their neighbours.
#pragma once

#include "profile/match.h"

namespace netloupe::profile {

using Kernels = std::span<const Entry>;

Matching match_kernels(Kernels kernels, const NodeNames& names);

// Whether a kernel of that type does the main work of such a node: a FusedConv that of a Conv.
bool computes(std::string_view kernel_type, std::string_view node_type);
// False if the kernel's result can't be the node's.
bool sizes_agree(const Entry& kernel, const Graph& graph, const Node& node);

std::optional<Place> kernel_by_name(const Entry& kernel, const NodeNames& names,
                                    const NameIndex& functions);
// Of the main graph.
void place_by_data_flow(Kernels kernels, const Graph& graph, Placement& places);

}  // namespace netloupe::profile
