#include "scene/font.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "io/text.h"

namespace netloupe::scene {
namespace {

constexpr double kUnitsPerEm = 200;

// The advances of Liberation Sans from the space to the tilde, rounded up.
constexpr std::array<uint8_t, 95> kRegular{
    56,  56,  71,  112, 112, 178, 134, 39,  67,  67,  78,  117, 56,  67,  56,  56,  112, 112, 112,
    112, 112, 112, 112, 112, 112, 112, 56,  56,  117, 117, 117, 112, 204, 134, 134, 145, 145, 134,
    123, 156, 145, 56,  100, 134, 112, 167, 145, 156, 134, 156, 145, 134, 123, 145, 134, 189, 134,
    134, 123, 56,  56,  56,  94,  112, 67,  112, 112, 100, 112, 112, 56,  112, 112, 45,  45,  100,
    45,  167, 112, 112, 112, 112, 67,  100, 56,  112, 100, 145, 100, 100, 100, 67,  52,  67,  117};
constexpr std::array<uint8_t, 95> kBold{
    56,  67,  95,  112, 112, 178, 145, 48,  67,  67,  78,  117, 56,  67,  56,  56,  112, 112, 112,
    112, 112, 112, 112, 112, 112, 112, 67,  67,  117, 117, 117, 123, 196, 145, 145, 145, 145, 134,
    123, 156, 145, 56,  112, 145, 123, 167, 145, 156, 134, 156, 145, 134, 123, 145, 134, 189, 134,
    134, 123, 67,  56,  67,  117, 112, 67,  112, 123, 112, 123, 112, 67,  123, 123, 56,  56,  112,
    56,  178, 123, 123, 123, 123, 78,  112, 67,  123, 112, 156, 112, 112, 100, 78,  56,  78,  117};

struct Script {
  char32_t last;
  uint32_t advance;
};

// By Unicode block: the width of its wider letters.
constexpr std::array<Script, 14> kScripts{{
    {0xb6, 156},
    {0xb7, 56},  // The middle dot.
    {0xd6, 156},
    {0xd7, 117},    // The multiplication sign.
    {0x2ff, 156},   // Latin.
    {0x36f, 0},     // Combining marks.
    {0x3ff, 165},   // Greek.
    {0x42f, 201},   // Cyrillic capitals.
    {0x8ff, 171},   // Cyrillic, Hebrew and Arabic.
    {0x2038, 200},  // Indic scripts and punctuation.
    {0x203a, 67},   // Angle brackets.
    {0x25ff, 200},  // Mathematical signs and shapes.
    {0x2bff, 260},  // Symbols, some drawn as emoji.
    {0xffff, 204},  // CJK.
}};
constexpr uint32_t kEmojiAdvance = 260;

uint32_t advance_beyond_ascii(char32_t character) {
  for (const Script& script : kScripts) {
    if (character <= script.last) return script.advance;
  }
  return kEmojiAdvance;
}

bool is_plain_ascii(char byte) { return byte >= ' ' && byte <= '~'; }

}  // namespace

double text_width(std::string_view text, Font font) {
  const std::array<uint8_t, 95>& advances = font.bold ? kBold : kRegular;
  uint64_t units = 0;
  while (!text.empty()) {
    if (is_plain_ascii(text.front())) {
      units += advances[static_cast<size_t>(text.front() - ' ')];
      text.remove_prefix(1);
    } else {
      units += advance_beyond_ascii(take_character(text));
    }
  }
  return static_cast<double>(units) * font.size / kUnitsPerEm;
}

std::string shown_text(std::string_view text, size_t most) {
  if (text.size() <= most && std::ranges::all_of(text, is_plain_ascii)) return std::string(text);

  // Only the ends can show, so a huge name costs no more than a long one.
  const size_t end_bytes = 4 * most;
  std::string clean =
      text.size() <= 2 * end_bytes
          ? printable(text)
          : printable(cat(text.substr(0, end_bytes), text.substr(text.size() - end_bytes)));
  if (clean.size() <= most) return clean;
  std::vector<uint32_t> starts;
  for (std::string_view rest = clean; !rest.empty(); take_character(rest)) {
    starts.push_back(static_cast<uint32_t>(clean.size() - rest.size()));
  }
  if (starts.size() <= most) return clean;
  const size_t kept = (most - 1) / 2;
  return cat(clean.substr(0, starts[kept]), "…", clean.substr(starts[starts.size() - kept]));
}

}  // namespace netloupe::scene
