#include "formats/ort/values.h"

#include <algorithm>
#include <utility>

#include "formats/onnx/decoders.h"
#include "formats/onnx/types.h"
#include "io/error.h"
#include "tensor/decoders.h"

namespace netloupe::ort {
namespace {

constexpr int8_t kNumberSize = 1;
constexpr int8_t kSymbolSize = 2;

Shape read_shape(const schema::Axes& axes, Budget& budget) {
  limits::kRank.check(flat::each(axes.axes()).size());
  Shape shape;
  for (const schema::Axis* axis : flat::each(axes.axes())) {
    Dim& dim = shape.emplace_back();
    const schema::Size* size = axis->size();
    if (size && size->kind() == kNumberSize) dim.size = std::max<int64_t>(-1, size->number());
    // Exporters write "?" for any unknown size, so two of them need not be equal.
    if (size && size->kind() == kSymbolSize && flat::text(size->symbol()) != "?") {
      dim.symbol = flat::text(size->symbol());
    }
    budget.spend(sizeof dim + dim.symbol.size());
  }
  return shape;
}

std::string item_text(const schema::Type* type, ModelBuilder& model) {
  Value item;
  if (type) read_type(*type, item, model);
  return onnx::nested_type_text(item);
}

}  // namespace

// The image has limited the nesting.
void read_type(const schema::Type& type, Value& value, ModelBuilder& model) {
  if (const schema::TensorType* tensor = type.kind_as_TensorType()) {
    value.type = onnx::read_element_type(tensor->element(), model);
    if (tensor->shape()) value.shape = read_shape(*tensor->shape(), model.budget());
  } else if (const schema::SequenceType* sequence = type.kind_as_SequenceType()) {
    value.type_label = cat("sequence<", item_text(sequence->item(), model), ">");
  } else if (const schema::MapType* map = type.kind_as_MapType()) {
    value.type_label = cat("map<", type_name(onnx::read_element_type(map->key(), model)), ", ",
                           item_text(map->item(), model), ">");
  }
}

TensorPtr read_dense(const schema::Dense& dense, const flat::Image& image, ModelBuilder& model) {
  Tensor tensor{.type = onnx::read_element_type(dense.element(), model),
                .dims = image.ints(dense.dims()),
                .bytes = image.bytes(dense.bytes())};
  limits::kRank.check(tensor.dims.size());
  model.budget().spend(sizeof tensor);
  if (dense.external_offset() >= 0) {
    tensor.unavailable = "its data is in another file, which the model doesn't name";
    model.warn(
        "Some weights are in another file, which the model doesn't name. They aren't shown.");
  } else if (tensor.type == ElementType::kString) {
    std::vector<std::string> strings = texts_of(dense.strings(), model.budget());
    if (element_count(tensor.dims) != strings.size()) {
      tensor.unavailable = cat("it has ", strings.size(), " strings, which don't fill its shape");
      tensor.damaged = true;
    }
    tensor.decoder = string_list_decoder(std::move(strings));
  }
  return seal(std::move(tensor));
}

TensorPtr read_sparse(const schema::Sparse& sparse, const flat::Image& image, ModelBuilder& model) {
  if (!sparse.values() || !sparse.indices()) fail("a sparse tensor lacks its values or indices");
  return onnx::sparse_tensor(read_dense(*sparse.values(), image, model),
                             read_dense(*sparse.indices(), image, model),
                             image.ints(sparse.dims()));
}

std::vector<std::string> texts_of(
    const flatbuffers::Vector<flatbuffers::Offset<flatbuffers::String>>* strings, Budget& budget) {
  std::vector<std::string> texts;
  for (const flatbuffers::String* string : flat::each(strings)) {
    budget.spend(sizeof(std::string) + string->size());
    texts.emplace_back(flat::text(string));
  }
  return texts;
}

}  // namespace netloupe::ort
