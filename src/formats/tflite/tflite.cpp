// TensorFlow Lite, also called LiteRT. formats/lite reads all that it shares with Circle.
// https://github.com/google-ai-edge/LiteRT/blob/main/tflite/converter/schema/schema.fbs
#include "formats/tflite/tflite.h"

#include "formats/lite/lite.h"
#include "tflite_generated.h"

namespace netloupe::tflite {
namespace {

ElementType own_type(lite::schema::TensorType type) {
  switch (type) {
    case lite::schema::TensorType::INT2: return ElementType::kInt2;
    case lite::schema::TensorType::UINT4: return ElementType::kUint4;
    case lite::schema::TensorType::FLOAT8_E4M3FN: return ElementType::kFloat8E4M3FN;
    case lite::schema::TensorType::FLOAT8_E5M2: return ElementType::kFloat8E5M2;
    default: return ElementType::kUnknown;
  }
}

class Tflite final : public lite::Vendor {
 public:
  Tflite(const Input& input, const flat::Image& image, ModelBuilder& model)
      : input_(input),
        image_(image),
        model_(model),
        own_(image.reread(&image.root<lite::schema::Model>(), schema(), schema().root())),
        group_files_(flat::each(root().external_buffer_groups()).size()) {
    uint32_t index = 0;
    for (const schema::ExternalBuffer* buffer : flat::each(root().external_buffers())) {
      buffers_by_id_.insert(cat(buffer->id()), index++);
    }
  }

  flat::Schema schema() const override { return flat::Schema("tflite.bfbs"); }

  void amend(const lite::schema::Tensor& stored, Tensor& data, Value& /*value*/) override {
    if (data.type == ElementType::kUnknown) data.type = own_type(stored.type());
    if (!stored.vendor_field()) return;
    const flat::Image own = image_.reread(&stored, schema(), schema().table("Tensor"));
    const uint32_t id = own.root<schema::Tensor>().external_buffer();
    if (id != 0) locate_external_buffer(id, data);
  }

 private:
  struct GroupFile {
    bool asked_for = false;
    std::optional<Range> bytes;
  };

  const schema::Model& root() const { return own_.root<schema::Model>(); }

  void locate_external_buffer(uint32_t id, Tensor& data) {
    const uint32_t index = buffers_by_id_.find(cat(id));
    if (index == kNone) fail("no external buffer has its id, ", hex(id));
    const schema::ExternalBuffer& buffer = *root().external_buffers()->Get(index);
    const std::string_view name = flat::text(
        flat::at(root().external_buffer_groups(), buffer.group(), "its buffer's group", "groups")
            .name());
    GroupFile& file = group_files_[buffer.group()];
    if (!file.asked_for) file = {true, input_.companion(name, model_)};

    const std::string_view packing = flat::text(buffer.packing());
    if (file.bytes) {
      lite::locate(data, *file.bytes, buffer.offset(), buffer.length(), model_);
    } else {
      data.unavailable = input_.why_no_companion(name);
      data.stored_size = buffer.length();
    }
    if (!packing.empty() && packing != "unpacked") {
      data.unavailable = cat("its packing, ", in_quotes(packing), ", is not known");
    }
  }

  const Input& input_;
  const flat::Image& image_;
  ModelBuilder& model_;
  flat::Image own_;
  std::vector<GroupFile> group_files_;
  NameIndex buffers_by_id_;
};

bool recognize(const Range& file) { return file.has_bytes_at(4, "TFL3"); }

void read(const Input& input, ModelBuilder& model) {
  model.model().title = "TensorFlow Lite";
  const flat::Image image = lite::open_image(input, model);
  Tflite vendor(input, image, model);
  lite::read({input, image, vendor, model});
}

}  // namespace

const Format kFormat{
    .name = "tflite", .recognize = recognize, .read = read, .documentation = lite::documentation};

}  // namespace netloupe::tflite
