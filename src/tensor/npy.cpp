#include "tensor/npy.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "io/error.h"
#include "io/limits.h"
#include "tensor/elements.h"

namespace netloupe {
namespace {

using enum ElementType;
using namespace std::string_view_literals;

constexpr size_t kBytesPerStep = 4 << 20;
constexpr uint64_t kStringsAtOnce = 1024;

const char* kind_letter(ElementType type) {
  if (type == kString) return "S";
  if (type == kBool) return "b";
  if (is_complex(type)) return "c";
  if (is_float(type)) return "f";
  return is_signed_integer(type) ? "i" : "u";
}

}  // namespace

NpyJob::NpyJob(TensorReader reader, bool dequantize)
    : reader_(std::move(reader)), dequantize_(dequantize && reader_.can_dequantize()) {
  if (reader_.type() == kString) {
    measure_strings();
  } else {
    const bool is_widened = writes_float32() || reader_.type() == kComplex32;
    const size_t parts = is_complex(reader_.type()) ? 2 : 1;
    width_ = is_widened ? parts * sizeof(float) : byte_width(reader_.type());
  }
}

bool NpyJob::writes_float32() const {
  const ElementType type = reader_.type();
  return dequantize_ || type == kBfloat16 || (is_float(type) && bit_width(type) <= 8);
}

void NpyJob::measure_strings() {
  for (uint64_t first = 0; first < reader_.count(); first += kStringsAtOnce) {
    const auto count = static_cast<size_t>(std::min(kStringsAtOnce, reader_.count() - first));
    for (const std::string& text : reader_.read_text(first, count, false)) {
      width_ = std::max(width_, text.size());
    }
    limits::kBytesAtOnce.check(checked_product(width_, reader_.count(), "the tensor's size"));
  }
}

std::string NpyJob::header() const {
  const char* letter = writes_float32() ? "f" : kind_letter(reader_.type());
  std::string fields = cat("{'descr': '<", letter, width_, "', 'fortran_order': False, 'shape': (");
  for (const int64_t size : reader_.dims()) fields += cat(size, ", ");
  fields += ")}";

  // The data starts at a multiple of 64, after a line end.
  std::string text("\x93NUMPY\x01\x00"sv);
  fields.append(63 - (text.size() + 2 + fields.size()) % 64, ' ').append("\n");
  text += static_cast<char>(fields.size() & 0xFF);
  text += static_cast<char>(fields.size() >> 8);
  return text + fields;
}

std::string NpyJob::elements(size_t count) const {
  std::string bytes(count * width_, '\0');
  if (reader_.type() == kString) {
    const std::vector<std::string> texts = reader_.read_text(position_, count, false);
    for (size_t index = 0; index < texts.size(); ++index) {
      texts[index].copy(&bytes[index * width_], width_);
    }
  } else if (writes_float32()) {
    Floats numbers(count);
    if (dequantize_) {
      reader_.read_real(position_, numbers);
    } else {
      reader_.read_numbers(position_, numbers);
    }
    for (size_t index = 0; index < count; ++index) {
      const auto single = static_cast<float>(numbers[index]);
      std::memcpy(&bytes[index * width_], &single, sizeof single);
    }
  } else if (reader_.type() == kComplex32) {
    std::vector<uint16_t> halves(2 * count);
    reader_.read(position_, {reinterpret_cast<uint8_t*>(halves.data()), 4 * count});
    for (size_t index = 0; index < halves.size(); ++index) {
      const float part = float_from_half(halves[index]);
      std::memcpy(&bytes[index * sizeof part], &part, sizeof part);
    }
  } else {
    reader_.read(position_, {reinterpret_cast<uint8_t*>(bytes.data()), bytes.size()});
  }
  return bytes;
}

std::string NpyJob::step() {
  if (!std::exchange(has_header_, true)) return header();
  const uint64_t most = std::max<size_t>(1, kBytesPerStep / width_);
  const auto count = static_cast<size_t>(std::min(most, reader_.count() - position_));
  std::string bytes = elements(count);
  position_ += count;
  return bytes;
}

}  // namespace netloupe
