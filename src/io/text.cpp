#include "io/text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <limits>

#include "io/decimal.h"

namespace netloupe {
namespace {

constexpr std::string_view kWhiteSpace = " \t\r\n\v\f";
constexpr std::string_view kReplacementText = "\xEF\xBF\xBD";
constexpr char32_t kReplacement = 0xFFFD;

bool is_plain_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; });
}

// Direction overrides count, since they reorder the text that follows a name.
bool is_control(char32_t character) {
  return character < 0x20 || (character >= 0x7F && character < 0xA0) ||
         (character >= 0x202A && character <= 0x202E) ||
         (character >= 0x2066 && character <= 0x2069) || character == 0xFFFE || character == 0xFFFF;
}

std::string cleaned(std::string_view text, bool spell_out_controls) {
  if (is_plain_ascii(text)) return std::string(text);
  std::string result;
  size_t copied = 0;
  for (std::string_view rest = text; !rest.empty();) {
    const size_t start = text.size() - rest.size();
    const char32_t character = take_character(rest);
    if (character != kReplacement && !(spell_out_controls && is_control(character))) continue;
    result += text.substr(copied, start - copied);
    copied = text.size() - rest.size();
    if (character == kReplacement) {
      result += kReplacementText;
    } else {
      const char* prefix = character < 0x10 ? "\\x0" : character < 0x100 ? "\\x" : "\\u";
      result += prefix + hex(character).substr(2);
    }
  }
  result += text.substr(copied);
  return result;
}

// Boxes show many small numbers, for which std::to_string is several times slower.
void append_digits(std::string& text, uint64_t number) {
  if (number >= 10) append_digits(text, number / 10);
  text += static_cast<char>('0' + (number % 10));
}

}  // namespace

void Piece::append_to(std::string& text) const {
  switch (kind_) {
    case Kind::kView: text += view_; break;
    case Kind::kString: text += *string_; break;
    case Kind::kLiteral: text += literal_; break;
    case Kind::kSigned:
    case Kind::kUnsigned: {
      const bool is_negative = kind_ == Kind::kSigned && static_cast<int64_t>(integer_) < 0;
      if (is_negative) text += '-';
      append_digits(text, is_negative ? -integer_ : integer_);
      break;
    }
    case Kind::kReal: text += real_text(real_); break;
  }
}

std::string concatenate(std::initializer_list<Piece> pieces) {
  std::string text;
  for (const Piece& piece : pieces) piece.append_to(text);
  return text;
}

std::string hex(uint64_t number) {
  std::string text = "0x";
  for (int shift = std::max(std::bit_width(number) - 1, 0) / 4 * 4; shift >= 0; shift -= 4) {
    text += "0123456789abcdef"[(number >> shift) & 0xF];
  }
  return text;
}

std::string rounded_real_text(double number, int digits) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number < 0 ? "-Infinity" : "Infinity";
  std::array<char, 32> text{};
  netloupe_print_decimal(number, std::clamp(digits, 1, 17), text.data());
  return text.data();
}

std::string real_text(double number) {
  if (std::abs(number) < 1e15 && number == std::trunc(number)) {
    return cat(static_cast<int64_t>(number));
  }
  const auto single = static_cast<float>(number);
  const bool is_single = single == number;
  for (int digits = is_single ? 6 : 15; digits < 17; ++digits) {
    std::string text = rounded_real_text(number, digits);
    const double parsed = netloupe_parse_decimal(text.data(), text.size());
    if (is_single ? static_cast<float>(parsed) == single : parsed == number) return text;
  }
  return rounded_real_text(number, 17);
}

std::string count_text(uint64_t count) {
  std::string text = cat(count);
  for (size_t end = text.size(); end > 3; end -= 3) text.insert(end - 3, ",");
  return text;
}

std::string byte_size_text(uint64_t bytes) {
  if (bytes < 1024) return cat(bytes, bytes == 1 ? " byte" : " bytes");
  constexpr std::array kUnits{" KiB", " MiB", " GiB", " TiB", " PiB", " EiB"};
  double size = static_cast<double>(bytes) / 1024;
  size_t unit = 0;
  for (; size >= 1024; ++unit) size /= 1024;
  // rint() rounds a tie to even, as printf does.
  if (size >= 100) return cat(std::llrint(size), kUnits[unit]);
  const int64_t tenths = std::llrint(size * 10);
  return cat(tenths / 10, ".", tenths % 10, kUnits[unit]);
}

std::string in_quotes(std::string_view text) {
  constexpr size_t kLongest = 120;
  std::string_view rest = text;
  for (size_t count = 0; count < kLongest && !rest.empty(); ++count) take_character(rest);
  text.remove_suffix(rest.size());
  return cat("\"", printable(text), rest.empty() ? "\"" : "…\"");
}

std::string lowercase(std::string_view text) {
  std::string result(text);
  for (char& byte : result) {
    if (byte >= 'A' && byte <= 'Z') byte = static_cast<char>(byte - 'A' + 'a');
  }
  return result;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) {
    if (&part != parts.data()) text += separator;
    text += part;
  }
  return text;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t at = 0; (at = text.find(from)) != std::string_view::npos;) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::string_view trim(std::string_view text) {
  const size_t first = text.find_first_not_of(kWhiteSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kWhiteSpace) + 1 - first);
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text;
}

std::vector<std::string_view> split(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> parts;
  while (true) {
    const size_t end = text.find_first_of(separators);
    parts.push_back(text.substr(0, end));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::vector<std::string_view> words(std::string_view text) {
  std::vector<std::string_view> parts = split(text, kWhiteSpace);
  std::erase(parts, std::string_view());
  return parts;
}

std::optional<int64_t> parse_integer(std::string_view text) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::optional<double> parse_real(std::string_view text) {
  if (text.empty()) return std::nullopt;
  if (text.find_first_not_of("0123456789+-.eE") == std::string_view::npos) {
    const double number = netloupe_parse_decimal(text.data(), text.size());
    return std::isnan(number) ? std::nullopt : std::optional(number);
  }
  const std::string word = lowercase(text.substr(text[0] == '-' || text[0] == '+' ? 1 : 0));
  if (word == "nan") return std::numeric_limits<double>::quiet_NaN();
  if (word != "inf" && word != "infinity") return std::nullopt;
  return std::numeric_limits<double>::infinity() * (text[0] == '-' ? -1 : 1);
}

char32_t take_character(std::string_view& text) {
  const auto lead = static_cast<uint8_t>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  const size_t trailing = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < trailing) return kReplacement;

  char32_t character = lead & (0x3FU >> trailing);
  for (const char byte : text.substr(0, trailing)) {
    if ((static_cast<uint8_t>(byte) & 0xC0) != 0x80) return kReplacement;
    character = character << 6 | (static_cast<uint8_t>(byte) & 0x3F);
  }
  constexpr std::array<char32_t, 4> kLeast{0, 0x80, 0x800, 0x10000};
  const bool is_surrogate = character >= 0xD800 && character <= 0xDFFF;
  if (character < kLeast[trailing] || character > 0x10FFFF || is_surrogate) return kReplacement;
  text.remove_prefix(trailing);
  return character;
}

std::string valid_utf8(std::string_view text) { return cleaned(text, false); }

std::string printable(std::string_view text) { return cleaned(text, true); }

}  // namespace netloupe
