// The types of values, and the tensors of constants and attributes.
#pragma once

#include "formats/flat/image.h"
#include "model/builder.h"
#include "ort_generated.h"

namespace netloupe::ort {

void read_type(const schema::Type& type, Value& value, ModelBuilder& model);

TensorPtr read_dense(const schema::Dense& dense, const flat::Image& image, ModelBuilder& model);
TensorPtr read_sparse(const schema::Sparse& sparse, const flat::Image& image, ModelBuilder& model);

std::vector<std::string> texts_of(
    const flatbuffers::Vector<flatbuffers::Offset<flatbuffers::String>>* strings, Budget& budget);

}  // namespace netloupe::ort
