#include "formats/detect/mistakes.h"

#include <algorithm>

#include "format_list.h"
#include "io/text.h"

namespace netloupe {
namespace {

using namespace std::string_view_literals;

bool ends_with_any(std::string_view name, std::string_view endings) {
  return std::ranges::any_of(words(endings), [&](auto ending) { return name.ends_with(ending); });
}

bool is_web_page(std::string_view head) {
  const std::string text = lowercase(trim(without_byte_order_mark(head)));
  return text.starts_with('<') && (text.contains("<!doctype html") || text.contains("<html"));
}

// What a symbolic link becomes in a download, or in a checkout on Windows: one line with its
// target.
bool is_link_as_text(std::string_view head) {
  const std::string_view line = trim(without_byte_order_mark(head));
  return line.size() < 1024 &&
         std::ranges::none_of(
             line, [](uint8_t byte) { return byte < ' '; }) &&
         ends_with_any(lowercase(line),
                       ".rknn .nb .om .tnnproto .tnnmodel .mnn .circle .tflite .onnx");
}

// Core ML's first field is a small version number, and its second the model's description.
bool is_core_ml(std::string_view name, std::string_view head) {
  const bool starts_right = head.size() > 4 && head[0] == 0x08 && head[2] == 0x12;
  return starts_right && (name.ends_with(".mlmodel") || head.contains("coremltools"));
}

// A u16 schema version, then the optimiser's version as text padded to 16 bytes.
bool is_paddle_lite(std::string_view name, std::string_view head) {
  if (head.size() < 26 || head[0] > 2 || head[1] != 0 || head[17] != 0) return false;
  return name.ends_with(".nb") || (head[2] == 'v' && head[4] == '.');
}

std::string_view other_format(std::string_view name, std::string_view head) {
  const bool is_zip = head.starts_with("PK\3\4");
  if (head.starts_with("\x89HDF")) return "a Keras or other HDF5 file";
  if (is_zip && (head.contains("keras_version") || name.ends_with(".keras"))) {
    return "a Keras model";
  }
  if (is_zip && head.contains("com.apple.CoreML")) return "a Core ML package";
  if (is_zip && (head.contains("data.pkl") || ends_with_any(name, ".pt .pth .pt2 .ptl"))) {
    return "a PyTorch model";
  }
  if (head.starts_with("\x80\x02\x8a\x0a\x6c\xfc\x9c\x46")) return "a PyTorch model";
  if (head.size() > 8 && head.substr(4, 4) == "ET12") return "a PyTorch (ExecuTorch) model";
  if (trim(without_byte_order_mark(head)).starts_with("7767517") ||
      head.starts_with("\xdd\x85\x76\x00"sv)) {
    return "an ncnn model";
  }
  if (is_core_ml(name, head)) return "a Core ML model";
  if (is_paddle_lite(name, head)) return "a Paddle Lite model";
  return "";
}

}  // namespace

std::string why_not_a_model(std::string_view name, const Range& file) {
  if (file.empty()) return "the file is empty. The download or the export may have failed";
  const std::string head = file.head(4096);
  const std::string lower_name = lowercase(name);

  if (without_byte_order_mark(head).starts_with("version https://git-lfs")) {
    return "this is a Git LFS pointer, not the model. Fetch the model with \"git lfs pull\"";
  }
  if (is_link_as_text(head)) {
    return cat("this is a link saved as text, not the model. Open the file that it names: ",
               printable(trim(without_byte_order_mark(head))));
  }
  if (is_web_page(head)) {
    return "this is an HTML page, saved in place of the model. Download the raw file instead";
  }
  if (const std::string_view other = other_format(lower_name, head); !other.empty()) {
    return cat("this is ", other, ", a format that is not read yet. netloupe reads ",
               kFormatTitles);
  }
  if (ends_with_any(lower_name, ".weight .data _data .weights")) {
    return "this looks like a weight file, which holds no graph. Open it together with its model";
  }
  if (head.starts_with("PK\3\4") || head.starts_with("\x1f\x8b")) {
    return "this is an archive inside an archive, or one with no model in it. Unpack it first";
  }
  return cat(
      "this is not a model of a known format, or it is encrypted or damaged. netloupe reads ",
      kFormatTitles);
}

}  // namespace netloupe
