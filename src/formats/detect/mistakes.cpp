#include "formats/detect/mistakes.h"

#include <algorithm>

#include "format_list.h"
#include "formats/detect/other_kinds.h"
#include "formats/reader/encoding.h"
#include "io/text.h"

namespace netloupe {
namespace {

using namespace std::string_view_literals;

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
                       ".rknn .nb .om .tnnproto .tnnmodel .mnn .circle .tflite .onnx .ort .param "
                       ".pte .gguf .safetensors .pt .pth .mlmodel");
}

bool is_text(std::string_view head) {
  return std::ranges::none_of(head, [](uint8_t byte) { return byte < '\t'; });
}

// What onnx.load calls this kind of text; empty if it is none of them.
std::string_view onnx_text_format(std::string_view head) {
  const std::string_view text = trim(without_byte_order_mark(head));
  if (!is_text(text) || !(text.contains("ir_version") || text.contains("irVersion"))) return "";
  if (text.starts_with('{')) return "json";
  return text.starts_with('<') ? "onnxtxt" : "textproto";
}

// A TensorProto: its dimensions (field 1), its type (2), then its name (8) or its data.
bool is_onnx_tensor(std::string_view head) {
  while (head.starts_with('\x08')) {
    do {
      head.remove_prefix(1);
    } while (!head.empty() && (head[0] & 0x80) != 0);
    if (!head.empty()) head.remove_prefix(1);
  }
  constexpr char kLastType = 30;
  return head.size() > 2 && head[0] == 0x10 && head[1] > 0 && head[1] <= kLastType &&
         "\x22\x2a\x32\x3a\x42\x4a\x52\x5a"sv.contains(head[2]);
}

std::string common_mistake(std::string_view head) {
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
  if (is_utf16(head)) return std::string(kIsUtf16);
  if (const std::string_view format = onnx_text_format(head); !format.empty()) {
    return cat("this is an ONNX model written as text. Convert it in Python with ",
               "onnx.save(onnx.load(PATH, format=\"", format, "\"), \"model.onnx\")");
  }
  if (is_onnx_tensor(head)) {
    return "this is a single ONNX tensor, such as a test input, not a model. Python reads it with "
           "onnx.load_tensor(PATH)";
  }
  return "";
}

}  // namespace

std::string why_not_a_model(std::string_view name, const Range& file) {
  if (file.empty()) return "the file is empty. The download or the export may have failed";
  const std::string head = file.head(4096);
  const std::string lower_name = lowercase(name);

  if (std::string mistake = common_mistake(head); !mistake.empty()) return mistake;
  if (const std::optional<OtherKind> other = other_kind(lower_name, head)) {
    switch (other->role) {
      case OtherKind::Role::kModel:
        return cat("this is ", other->title, ", a format that is not read yet. netloupe reads ",
                   kFormatTitles);
      case OtherKind::Role::kArchive:
        return cat("this is ", other->title, ", which netloupe can't unpack. Unpack it first");
      case OtherKind::Role::kData: return cat("this is ", other->title, ", not a model");
    }
  }
  if (ends_with_any(lower_name, ".weight .data _data .weights .ptd")) {
    return "this looks like a weight file, which holds no graph. Open it together with its model";
  }
  if (lower_name.ends_with(".bin")) {
    return "this is not a model of a known format. If it holds the weights of an ncnn or OpenVINO "
           "model, open it together with the .param or .xml file";
  }
  if (head.substr(0, 64).contains("PK\3\4") || head.starts_with("\x1f\x8b") ||
      file.has_bytes_at(257, "ustar") || head.starts_with("LITERTLM")) {
    return cat("this is an archive with no model in it. netloupe reads ", kFormatTitles);
  }
  if (is_text(head)) {
    return cat("this is text, and not a model of a known format. netloupe reads ", kFormatTitles);
  }
  return cat(
      "this is not a model of a known format, or it is encrypted or damaged. netloupe reads ",
      kFormatTitles);
}

}  // namespace netloupe
