// Encodings of elements that several formats share.
#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "model/tensor.h"

namespace netloupe {

// For a type of whole bytes.
std::shared_ptr<const Decoder> big_endian_decoder(Range bytes, ElementType type);

// Unsigned numbers of up to 8 bits with no gaps, of which a byte's first is in its highest bits.
std::shared_ptr<const Decoder> high_bits_first_decoder(Range bytes, uint32_t bits);

// A type of fewer than 8 bits, packed as usual, but in a tensor of bytes with a decoder of its own.
std::shared_ptr<const Decoder> low_bits_first_decoder(TensorPtr bytes, ElementType type);

std::shared_ptr<const Decoder> string_list_decoder(std::vector<std::string> strings);

// NormalFloat4: quantiles of a normal distribution, scaled to the range from -1 to 1.
inline constexpr std::array<float, 16> kNormalFloat4Levels{
    -1,           -0.6961928F,  -0.52507305F,  -0.39491749F,
    -0.28444138F, -0.18477343F, -0.091050036F, 0,
    0.0795803F,   0.1609302F,   0.2461123F,    0.33791524F,
    0.44070983F,  0.562617F,    0.72295684F,   1};

}  // namespace netloupe
