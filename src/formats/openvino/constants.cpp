#include "formats/openvino/constants.h"

#include <algorithm>
#include <utility>

#include "formats/openvino/decoders.h"

namespace netloupe::openvino {
namespace {

// IR 2 and 3 have no <blobs> around them.
Element blob_list(Element layer) { return layer.child("blobs") ? layer.child("blobs") : layer; }

std::string_view blob_type(Element blob, Element layer) {
  for (const Element holder : {blob, layer, layer.child("output").child("port")}) {
    if (!text(holder, "precision").empty()) return text(holder, "precision");
  }
  return "";
}

Ints sizes_or_unknown(const Shape& shape) {
  Ints dims;
  for (const Dim& dim : shape) dims.push_back(dim.size);
  return dims;
}

// With -1 for the size that the number of elements decides.
Ints weight_dims(Element layer, const Node& node) {
  const auto channels = [&](const char* side) {
    const Shape shape = port_shape(layer.child(side).child("port"));
    return shape.size() > 1 ? shape[1].size : 0;
  };
  if (node.type == "FullyConnected") return {node.attribute("out-size").as_int().value_or(0), -1};
  if (node.type != "Convolution" && node.type != "Deconvolution") return {-1};
  Ints dims{channels(node.type == "Convolution" ? "output" : "input"), -1};
  for (const char* name : {"kernel", "kernel-y", "kernel-x"}) {
    for (const int64_t size : node.attribute(name).as_ints()) dims.push_back(size);
  }
  return dims;
}

// Flat if the elements don't fill the shape.
Ints blob_dims(Ints dims, uint64_t elements) {
  int64_t& open = *std::ranges::find(dims, -1);
  open = 1;
  open = static_cast<int64_t>(elements / std::max<uint64_t>(1, element_count(dims).value_or(0)));
  return element_count(dims) == elements ? dims : Ints{static_cast<int64_t>(elements)};
}

}  // namespace

WeightFile::WeightFile(const Input& input, ModelBuilder& model)
    : input_(input), model_(model), name_(input.name_with_extension(".bin")) {}

void WeightFile::locate(Tensor& tensor, uint64_t offset, uint64_t size) {
  if (size == 0) return;
  if (!std::exchange(is_asked_for_, true)) file_ = input_.companion(name_, model_);
  end_ = std::max(end_, checked_sum(offset, size, "a constant's end"));
  if (file_ && file_->holds(offset, size)) {
    tensor.bytes = file_->slice(offset, size, "a constant");
    return;
  }
  tensor.stored_size = size;
  tensor.damaged = file_.has_value();
  tensor.unavailable =
      file_ ? cat("the file ", name_, " ends before it") : input_.why_no_companion(name_);
}

TensorPtr WeightFile::tensor(Element place, std::string_view type, Ints dims) {
  Tensor tensor{.type = element_type(type), .dims = std::move(dims)};
  locate(tensor, count(place, "offset"), count(place, "size"));
  return decoded(std::move(tensor), type);
}

void WeightFile::check_size() {
  constexpr uint64_t kMostPadding = 64;
  if (!file_ || (end_ <= file_->size() && file_->size() - end_ <= kMostPadding)) return;
  model_.warn(cat("The file ", in_quotes(name_), " has ", count_text(file_->size()),
                  " bytes, but the constants end at ", count_text(end_), ". It ",
                  end_ > file_->size() ? "is cut short, or belongs" : "may belong",
                  " to another model."));
}

TensorPtr read_constant(Element layer, WeightFile& weights) {
  const Element data = layer.child("data");
  const Element port = layer.child("output").child("port");
  const Element place = data.attribute("offset") ? data : blob_list(layer).child("custom");
  if (!place) fail("it doesn't say where its data is");
  const Shape shape = data.attribute("shape") ? parse_shape(text(data, "shape")).value_or(Shape(1))
                                              : port_shape(port);
  const std::string_view type =
      data.attribute("element_type") ? text(data, "element_type") : blob_type(place, layer);
  return weights.tensor(place, type, sizes_or_unknown(shape));
}

std::vector<Blob> read_blobs(Element layer, const Node& node, WeightFile& weights) {
  constexpr Limit kBlobs{64, "blobs in a layer"};
  std::vector<Blob> blobs;
  for (const Element blob : blob_list(layer).children()) {
    const std::string name = blob.name();
    if (!blob.attribute("offset") || !blob.attribute("size") || name.ends_with("data")) continue;
    kBlobs.check(blobs.size() + 1);
    const std::string_view type = blob_type(blob, layer);
    const uint64_t bits = checked_product(count(blob, "size"), 8, "a blob's size");
    const uint32_t width = bit_width(element_type(type));
    const Ints dims = name == "weights" ? weight_dims(layer, node) : Ints{-1};
    blobs.push_back(
        {name, weights.tensor(blob, type, width ? blob_dims(dims, bits / width) : Ints{-1})});
  }
  // Operands go by position, and the weights come before the biases.
  std::ranges::stable_partition(blobs, [](const Blob& blob) { return blob.name == "weights"; });
  return blobs;
}

}  // namespace netloupe::openvino
