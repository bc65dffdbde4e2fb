// What the bits of one element mean.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "model/element_type.h"

namespace netloupe {

float float_from_half(uint16_t bits);

// Gives each element of fewer than 8 bits a byte, sign-extended where the type is signed. Elements
// are packed from the lowest bit up with no gaps, and the first `skipped` are left out.
void unpack(ElementType type, std::span<const uint8_t> packed, size_t skipped,
            std::span<uint8_t> out);

// These take byte_width(type) bytes per element.
void to_numbers(ElementType type, std::span<const uint8_t> elements, std::span<double> out);
int64_t to_integer(ElementType type, std::span<const uint8_t> element);
std::string element_text(ElementType type, std::span<const uint8_t> element);

}  // namespace netloupe
