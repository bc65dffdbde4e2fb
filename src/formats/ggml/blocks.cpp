#include "formats/ggml/blocks.h"

#include <algorithm>
#include <cmath>

#include "formats/ggml/codebook.h"
#include "tensor/elements.h"

namespace netloupe::ggml {
namespace {

// Fields of `bits` bits lie in runs of `run` bytes. The lowest bits of a run's bytes hold its first
// `run` fields, the bits above them the next `run`, and so on.
int field(const uint8_t* bytes, size_t index, size_t bits, size_t run) {
  const size_t per_run = run * 8 / bits;
  const size_t place = index % per_run;
  return (bytes[(index / per_run * run) + (place % run)] >> (place / run * bits)) &
         ((1 << bits) - 1);
}

int bit(const uint8_t* bytes, size_t index) { return field(bytes, index, 1, 1); }

void set_codes(Block& block, size_t count, const auto& code_at) {
  for (size_t index = 0; index < count; ++index) {
    block.codes[index] = static_cast<int8_t>(code_at(index));
  }
}

void set_one_scale(Block& block, float scale, float offset = 0) {
  block.scales.fill(scale);
  block.offsets.fill(offset);
}

// Sets the scale of the `run`th run of 32 codes.
void set_run_scale(Block& block, size_t run, float scale, float offset = 0) {
  block.scales[2 * run] = block.scales[(2 * run) + 1] = scale;
  block.offsets[2 * run] = block.offsets[(2 * run) + 1] = offset;
}

void unpack_q4_0(Packed packed, Block& block) {
  set_one_scale(block, packed.half(0));
  set_codes(block, 32, [&](size_t index) { return field(packed.bytes + 2, index, 4, 16) - 8; });
}

void unpack_q4_1(Packed packed, Block& block) {
  set_one_scale(block, packed.half(0), packed.half(2));
  set_codes(block, 32, [&](size_t index) { return field(packed.bytes + 4, index, 4, 16); });
}

// 32 fifth bits, then 32 nibbles.
int five_bits(const uint8_t* bytes, size_t index) {
  return (bit(bytes, index) << 4) | field(bytes + 4, index, 4, 16);
}

void unpack_q5_0(Packed packed, Block& block) {
  set_one_scale(block, packed.half(0));
  set_codes(block, 32, [&](size_t index) { return five_bits(packed.bytes + 2, index) - 16; });
}

void unpack_q5_1(Packed packed, Block& block) {
  set_one_scale(block, packed.half(0), packed.half(2));
  set_codes(block, 32, [&](size_t index) { return five_bits(packed.bytes + 4, index); });
}

void unpack_q8_0(Packed packed, Block& block) {
  set_one_scale(block, packed.half(0));
  set_codes(block, 32, [&](size_t index) { return packed.bytes[2 + index]; });
}

// Its second float16 is the block's sum, which only speeds up products.
void unpack_q8_1(Packed packed, Block& block) {
  set_one_scale(block, packed.half(0));
  set_codes(block, 32, [&](size_t index) { return packed.bytes[4 + index]; });
}

void unpack_q2_k(Packed packed, Block& block) {
  const float scale = packed.half(80);
  const float minimum = packed.half(82);
  for (size_t group = 0; group < 16; ++group) {
    block.scales[group] = scale * static_cast<float>(packed.bytes[group] & 0xf);
    block.offsets[group] = -minimum * static_cast<float>(packed.bytes[group] >> 4);
  }
  set_codes(block, 256, [&](size_t index) { return field(packed.bytes + 16, index, 2, 32); });
}

void unpack_q3_k(Packed packed, Block& block) {
  const float scale = packed.half(108);
  for (size_t group = 0; group < 16; ++group) {
    const int low = field(packed.bytes + 96, group, 4, 8);
    const int high = field(packed.bytes + 104, group, 2, 4);
    block.scales[group] = scale * static_cast<float>((high << 4 | low) - 32);
  }
  set_codes(block, 256, [&](size_t index) {
    return (field(packed.bytes, index, 1, 32) << 2 | field(packed.bytes + 32, index, 2, 32)) - 4;
  });
}

// Q4_K and Q5_K pack eight 6-bit scales and eight 6-bit minimums into 12 bytes.
void set_k_scales(Packed packed, Block& block) {
  const float scale = packed.half(0);
  const float minimum = packed.half(2);
  const uint8_t* bytes = packed.bytes + 4;
  const auto set = [&](size_t run, int scale_steps, int minimum_steps) {
    set_run_scale(block, run, scale * static_cast<float>(scale_steps),
                  -minimum * static_cast<float>(minimum_steps));
  };
  for (size_t run = 0; run < 4; ++run) {
    set(run, bytes[run] & 63, bytes[run + 4] & 63);
    set(run + 4, (bytes[run + 8] & 0xf) | (bytes[run] >> 6 << 4),
        (bytes[run + 8] >> 4) | (bytes[run + 4] >> 6 << 4));
  }
}

void unpack_q4_k(Packed packed, Block& block) {
  set_k_scales(packed, block);
  set_codes(block, 256, [&](size_t index) { return field(packed.bytes + 16, index, 4, 32); });
}

void unpack_q5_k(Packed packed, Block& block) {
  set_k_scales(packed, block);
  set_codes(block, 256, [&](size_t index) {
    return field(packed.bytes + 16, index, 1, 32) << 4 | field(packed.bytes + 48, index, 4, 32);
  });
}

void unpack_q6_k(Packed packed, Block& block) {
  const float scale = packed.half(208);
  for (size_t group = 0; group < 16; ++group) {
    block.scales[group] = scale * static_cast<int8_t>(packed.bytes[192 + group]);
  }
  set_codes(block, 256, [&](size_t index) {
    return (field(packed.bytes + 128, index, 2, 32) << 4 | field(packed.bytes, index, 4, 64)) - 32;
  });
}

void unpack_mxfp4(Packed packed, Block& block) {
  set_one_scale(block, std::ldexp(1.0F, packed.bytes[0] - 127));
  set_codes(block, 32, [&](size_t index) { return field(packed.bytes + 1, index, 4, 16); });
}

void unpack_iq4_nl(Packed packed, Block& block) {
  set_one_scale(block, packed.half(0));
  set_codes(block, 32, [&](size_t index) { return field(packed.bytes + 2, index, 4, 16); });
}

void unpack_iq4_xs(Packed packed, Block& block) {
  const float scale = packed.half(0);
  for (size_t run = 0; run < 8; ++run) {
    const int steps = field(packed.bytes + 2, run, 2, 1) << 4 | field(packed.bytes + 4, run, 4, 1);
    set_run_scale(block, run, scale * static_cast<float>(steps - 32));
  }
  set_codes(block, 256, [&](size_t index) { return field(packed.bytes + 8, index, 4, 16); });
}

// Four magnitudes at a time are an entry of a codebook, and each has a sign bit.
void unpack_iq3_s(Packed packed, Block& block) {
  const float scale = packed.half(0);
  for (size_t run = 0; run < 8; ++run) {
    const int steps = (2 * field(packed.bytes + 106, run, 4, 1)) + 1;
    set_run_scale(block, run, scale * static_cast<float>(steps));
  }
  set_codes(block, 256, [&](size_t index) {
    const int entry = bit(packed.bytes + 66, index / 4) << 8 | packed.bytes[2 + (index / 4)];
    const int magnitude = iq3_s_magnitude(entry, index % 4);
    return bit(packed.bytes + 74, index) != 0 ? -magnitude : magnitude;
  });
}

// A byte is a fraction of 256, whose digits in base 3 are the codes. They lie in runs of 32, 16 and
// 4 bytes.
int ternary_digit(const uint8_t* bytes, size_t index) {
  constexpr std::array<int, 5> kPowersOfThree{1, 3, 9, 27, 81};
  size_t run = 32;
  for (const size_t next_run : {16, 4}) {
    if (index < 5 * run) break;
    index -= 5 * run;
    bytes += run;
    run = next_run;
  }
  const int fraction = bytes[index % run] * kPowersOfThree[index / run] % 256;
  return fraction * 3 / 256;
}

void unpack_tq1_0(Packed packed, Block& block) {
  set_one_scale(block, packed.half(52));
  set_codes(block, 256, [&](size_t index) { return ternary_digit(packed.bytes, index) - 1; });
}

void unpack_tq2_0(Packed packed, Block& block) {
  set_one_scale(block, packed.half(64));
  set_codes(block, 256, [&](size_t index) { return field(packed.bytes, index, 2, 32) - 1; });
}

constexpr Levels kFp4Levels{0, 0.5, 1, 1.5, 2, 3, 4, 6, 0, -0.5, -1, -1.5, -2, -3, -4, -6};
constexpr Levels kIq4Levels{-127, -104, -83, -65, -49, -35, -22, -10,
                            1,    13,   25,  38,  53,  69,  89,  113};

using enum ElementType;

constexpr BlockType kBlockTypes[] = {
    {"Q4_0", 32, 18, kInt4, unpack_q4_0},
    {"Q4_1", 32, 20, kUint4, unpack_q4_1},
    {"Q5_0", 32, 22, kInt8, unpack_q5_0},
    {"Q5_1", 32, 24, kUint8, unpack_q5_1},
    {"Q8_0", 32, 34, kInt8, unpack_q8_0},
    {"Q8_1", 32, 36, kInt8, unpack_q8_1},
    {"Q2_K", 256, 84, kUint2, unpack_q2_k},
    {"Q3_K", 256, 110, kInt4, unpack_q3_k},
    {"Q4_K", 256, 144, kUint4, unpack_q4_k},
    {"Q5_K", 256, 176, kUint8, unpack_q5_k},
    {"Q6_K", 256, 210, kInt8, unpack_q6_k},
    {"MXFP4", 32, 17, kFloat4E2M1, unpack_mxfp4, &kFp4Levels},
    {"IQ4_NL", 32, 18, kUint4, unpack_iq4_nl, &kIq4Levels},
    {"IQ4_XS", 256, 136, kUint4, unpack_iq4_xs, &kIq4Levels},
    {"IQ3_S", 256, 110, kInt8, unpack_iq3_s},
    {"TQ1_0", 256, 54, kInt2, unpack_tq1_0},
    {"TQ2_0", 256, 66, kInt4, unpack_tq2_0},
    {"Q8_K", 256, 292},
    {"IQ1_S", 256, 50},
    {"IQ1_M", 256, 56},
    {"IQ2_XXS", 256, 66},
    {"IQ2_XS", 256, 74},
    {"IQ2_S", 256, 82},
    {"IQ3_XXS", 256, 98},
    {"NVFP4", 64, 36},
    {"Q1_0", 128, 18},
};

}  // namespace

float Packed::half(size_t offset) const {
  const uint8_t low = bytes[offset + (big_endian ? 1 : 0)];
  const uint8_t high = bytes[offset + (big_endian ? 0 : 1)];
  return float_from_half(static_cast<uint16_t>(high << 8 | low));
}

const BlockType* block_type(std::string_view name) {
  const auto* type = std::ranges::find(kBlockTypes, name, &BlockType::name);
  return type == std::end(kBlockTypes) ? nullptr : type;
}

}  // namespace netloupe::ggml
