// Building and cleaning text. The core avoids <format> and streams, which would add a third to the
// module's size.
#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace netloupe {

// One argument of cat(): text or a number. Thousands are made, so making one takes little code.
class Piece {
 public:
  Piece(std::string_view text) : kind_(Kind::kView), view_(text) {}
  Piece(const std::string& text) : kind_(Kind::kString), string_(&text) {}
  Piece(const char* text) : kind_(Kind::kLiteral), literal_(text) {}
  Piece(char) = delete;
  template <std::integral Integer>
  Piece(Integer number)
      : kind_(std::signed_integral<Integer> ? Kind::kSigned : Kind::kUnsigned),
        integer_(static_cast<uint64_t>(number)) {}
  Piece(double number) : kind_(Kind::kReal), real_(number) {}

  void append_to(std::string& text) const;

 private:
  enum class Kind : uint8_t { kView, kString, kLiteral, kSigned, kUnsigned, kReal };
  Kind kind_;
  union {
    std::string_view view_;
    const std::string* string_;
    const char* literal_;
    uint64_t integer_;
    double real_;
  };
};

std::string concatenate(std::initializer_list<Piece> pieces);

// cat("node ", 3, " has ", 0.5) is "node 3 has 0.5".
template <class... Pieces>
std::string cat(const Pieces&... pieces) {
  return concatenate({Piece(pieces)...});
}

std::string hex(uint64_t number);              // "0x1f40"
std::string real_text(double number);          // The fewest digits; a float's, if it is one.
std::string count_text(uint64_t count);        // "138,357,544"
std::string byte_size_text(uint64_t bytes);    // "1.5 MiB"
std::string in_quotes(std::string_view text);  // For messages: in quotes, printable and short.
std::string lowercase(std::string_view text);  // ASCII letters only.
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string replaced(std::string_view text, std::string_view from, std::string_view to);
// To so many significant digits, at most 17.
std::string rounded_real_text(double number, int digits);

std::string_view trim(std::string_view text);
std::string_view without_byte_order_mark(std::string_view text);
// Splits at any of the separators, and keeps empty parts.
std::vector<std::string_view> split(std::string_view text, std::string_view separators);
// Splits at runs of white space.
std::vector<std::string_view> words(std::string_view text);

// Both demand that all of the text is the number.
std::optional<int64_t> parse_integer(std::string_view text);
std::optional<double> parse_real(std::string_view text);

// Removes one character from the front of non-empty UTF-8 text. A stray byte reads as U+FFFD.
char32_t take_character(std::string_view& text);
// Replaces whatever is not UTF-8 by U+FFFD.
std::string valid_utf8(std::string_view text);
// Also spells out control characters ("\x1b"), which makes it safe for terminals and XML.
std::string printable(std::string_view text);

}  // namespace netloupe
