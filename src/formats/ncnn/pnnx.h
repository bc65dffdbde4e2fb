// pnnx, the form between PyTorch and ncnn: ncnn's lines with PyTorch's operators, and a zip of
// weights. https://github.com/Tencent/ncnn/tree/master/tools/pnnx
#pragma once

#include "formats/ncnn/lines.h"
#include "formats/reader/format.h"

namespace netloupe::ncnn {

bool is_pnnx(const TextGraph& text);

void read_pnnx(const TextGraph& text, const Input& input, ModelBuilder& model);

}  // namespace netloupe::ncnn
