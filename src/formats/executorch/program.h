// A program's flatbuffer, and where its constants and the blobs of its delegates lie.
#pragma once

#include <string>
#include <vector>

#include "formats/executorch/data_file.h"
#include "formats/executorch/segments.h"
#include "formats/reader/format.h"

namespace netloupe::executorch {

class Program {
 public:
  Program(const Input& input, const Range& file, ModelBuilder& model);

  const schema::Program& root() const { return image_.root<schema::Program>(); }
  const flat::Image& image() const { return image_; }
  const OperatorTable& operators() const { return input_.operators; }

  // The data of a constant, or the initial value of a mutable tensor. Null for any other.
  TensorPtr data_of(const schema::Tensor& tensor);
  Range blob_of(const schema::Delegate& delegate) const;
  // The bytes that the program or a data file keeps under the key, or why there are none.
  Tensor named_bytes(std::string_view key);

 private:
  Range part_of(const schema::SegmentParts& parts, uint32_t index) const;
  void remember(NamedData data);
  void open_data_files();

  const Input& input_;
  ModelBuilder& model_;
  flat::Image image_;
  Segments segments_;
  NameIndex keys_;
  std::vector<NamedData> named_data_;
  bool has_sought_data_files_ = false;
  std::string missing_file_;
};

}  // namespace netloupe::executorch
