// The reader that TensorFlow Lite and Circle share.
#pragma once

#include <string_view>

#include "formats/flat/image.h"
#include "formats/reader/format.h"
#include "lite_generated.h"

namespace netloupe::lite {

// What one of the two formats has of its own.
class Vendor {
 public:
  virtual ~Vendor() = default;

  // Has the unions BuiltinOptions and QuantizationDetails, with the tags that lite.fbs lacks.
  virtual flat::Schema schema() const = 0;
  // Applies the vendor's own element types and its last field of Tensor. `data` comes with the
  // tensor's sizes and buffer, and with its type if that is a shared one.
  virtual void amend(const schema::Tensor& stored, Tensor& data, Value& value) = 0;
};

// The file being read.
struct File {
  const Input& input;
  const flat::Image& image;
  Vendor& vendor;
  ModelBuilder& model;

  const schema::Model& root() const { return image.root<schema::Model>(); }
};

flat::Image open_image(const Input& input, ModelBuilder& model);
void read(const File& file);

// Points `data` at bytes of a file, or, with a warning, marks it unavailable if they are cut off.
void locate(Tensor& data, const Range& file, uint64_t offset, uint64_t size, ModelBuilder& model);

// For Format::documentation.
std::string documentation(const Node& node);

}  // namespace netloupe::lite
