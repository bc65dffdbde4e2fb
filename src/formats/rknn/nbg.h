// VeriSilicon's network binary graph: a model compiled for a Vivante NPU. It lists its layers, but
// not how they connect.
#pragma once

#include "formats/reader/format.h"

namespace netloupe::rknn {

inline constexpr std::string_view kNbgMagic = "VPMN";

void read_nbg(const Range& file, const OperatorTable& operators, ModelBuilder& model);

// For an NBG in a container, whose JSON names the inputs and outputs better.
void read_nbg_layers(const Range& file, const OperatorTable& operators, GraphBuilder& graph);

}  // namespace netloupe::rknn
