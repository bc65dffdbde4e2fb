// What a node's type tells: its entry in the table, a shorter title and a fused activation.
#pragma once

#include "formats/reader/format.h"

namespace netloupe::rknn {

// "VSI_NN_OP_CONV_RELU"; a type without a prefix is the user's own.
void identify_toolkit_1(Node& node, const OperatorTable& operators, ModelBuilder& model);
// "ConvAddRelu"; a type that starts with "cst" is the user's own.
void identify_toolkit_2(Node& node, const OperatorTable& operators, ModelBuilder& model);
// "PoolingLayer2", or the dotted name of a shader kernel.
void identify_nbg_layer(Node& node, const OperatorTable& operators, ModelBuilder& model);

}  // namespace netloupe::rknn
