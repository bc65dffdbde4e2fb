// The tensors in the weight file: those of Const layers, and the blobs of layers before IR 10.
#pragma once

#include <optional>
#include <string>

#include "formats/openvino/xml.h"
#include "formats/reader/format.h"

namespace netloupe::openvino {

class WeightFile {
 public:
  WeightFile(const Input& input, ModelBuilder& model);

  // `place` has the attributes "offset" and "size".
  TensorPtr tensor(Element place, std::string_view type, Ints dims);
  // Warns if the constants lie past the file's end, or end well before it.
  void check_size();

 private:
  void locate(Tensor& tensor, uint64_t offset, uint64_t size);

  const Input& input_;
  ModelBuilder& model_;
  std::string name_;
  bool is_asked_for_ = false;  // A model without constants needs no second file.
  std::optional<Range> file_;
  uint64_t end_ = 0;
};

TensorPtr read_constant(Element layer, WeightFile& weights);

struct Blob {
  std::string name;  // "weights", "biases"
  TensorPtr tensor;
};

// The file gives them no shapes, so those follow from the layer's settings and ports.
std::vector<Blob> read_blobs(Element layer, const Node& node, WeightFile& weights);

}  // namespace netloupe::openvino
