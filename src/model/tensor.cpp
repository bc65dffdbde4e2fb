#include "model/tensor.h"

#include <utility>

#include "io/error.h"
#include "io/limits.h"

namespace netloupe {
namespace {

std::string why_unreadable(const Tensor& tensor) {
  const std::optional<uint64_t> count = element_count(tensor.dims);
  if (!count) {
    return cat("its shape has a negative size, or is past netloupe's limit of ",
               count_text(limits::kElements.most), " ", limits::kElements.what);
  }
  if (tensor.type == ElementType::kUnknown) return "its element type is not known";
  if (tensor.decoder || *count == 0) return "";
  if (tensor.type == ElementType::kString) return "the layout of its strings is not known";
  const uint64_t needed = (*count * bit_width(tensor.type) + 7) / 8;
  if (tensor.bytes.size() >= needed) return "";
  return cat("its shape needs ", needed, " bytes, but the file has ", tensor.bytes.size());
}

}  // namespace

Decoder::~Decoder() = default;

void Decoder::read(uint64_t /*first*/, std::span<uint8_t> /*out*/) const {
  fail("this tensor holds no numbers");
}

void Decoder::read_real(uint64_t /*first*/, std::span<double> /*out*/) const {
  fail("this tensor has no scales");
}

std::vector<std::string> Decoder::read_strings(uint64_t /*first*/, size_t /*count*/) const {
  fail("this tensor holds no strings");
}

TensorPtr seal(Tensor tensor) {
  limits::kRank.check(tensor.dims.size());
  if (tensor.unavailable.empty()) {
    tensor.unavailable = why_unreadable(tensor);
    tensor.damaged = !tensor.unavailable.empty() && bit_width(tensor.type) > 0;
  }
  return std::make_shared<const Tensor>(std::move(tensor));
}

}  // namespace netloupe
