// Circle, the format of Samsung's ONE. formats/lite reads all that it shares with TensorFlow Lite.
// https://github.com/Samsung/ONE/tree/master/res/CircleSchema
#include "formats/circle/circle.h"

#include <array>
#include <utility>

#include "circle_generated.h"
#include "formats/circle/compiler_tables.h"
#include "formats/ggml/decoder.h"
#include "formats/lite/lite.h"

namespace netloupe::circle {
namespace {

// Circle numbers the encodings that it takes from GGML from -2 down.
const ggml::BlockType* ggml_type(int number) {
  constexpr std::array kNames{"Q4_0", "Q4_1", "Q8_0", "Q8_1"};
  const auto index = static_cast<size_t>(-2 - number);
  return index < kNames.size() ? ggml::block_type(kNames[index]) : nullptr;
}

class Circle final : public lite::Vendor {
 public:
  explicit Circle(const flat::Image& image) : image_(image) {}

  flat::Schema schema() const override { return flat::Schema("circle.bfbs"); }

  void amend(const lite::schema::Tensor& stored, Tensor& data, Value& value) override {
    using lite::schema::TensorType;
    if (stored.type() == TensorType::CIRCLE_UINT4) data.type = ElementType::kUint4;
    if (stored.type() == TensorType::MXFP4) value.type_label = "mxfp4";
    if (stored.type() == TensorType::MXINT8) value.type_label = "mxint8";
    if (const ggml::BlockType* blocks = ggml_type(std::to_underlying(stored.type()))) {
      ggml::apply_block_type(*blocks, data, value);
    }
    if (!data.bytes.empty() && is_compressed(stored)) {
      data.encoding = "compressed";
      data.unavailable = "it is compressed in a way that Circle doesn't document";
    }
  }

 private:
  bool is_compressed(const lite::schema::Tensor& stored) const {
    if (!stored.vendor_field()) return false;
    const flat::Image own = image_.reread(&stored, schema(), schema().root());
    return own.root<schema::Tensor>().compression_type() != 0;
  }

  const flat::Image& image_;
};

bool recognize(const Range& file) { return file.has_bytes_at(4, "CIR0"); }

void read(const Input& input, ModelBuilder& model) {
  model.model().title = "Circle";
  const flat::Image image = lite::open_image(input, model);
  Circle vendor(image);
  lite::read({input, image, vendor, model});
  read_compiler_tables(vendor.schema(), model);
}

std::string documentation(const Node& node) {
  const bool is_own = node.schema->number.value_or(0) < 0;
  return is_own ? "https://github.com/Samsung/ONE/tree/master/res/CircleSchema"
                : lite::documentation(node);
}

}  // namespace

const Format kFormat{
    .name = "circle", .recognize = recognize, .read = read, .documentation = documentation};

}  // namespace netloupe::circle
