// Decimal text of real numbers. In WebAssembly the host does this work (wasm/host.js): the C
// library's version, with its software 128-bit floats, is slower and would add 8 KB to the
// download.
#pragma once

#include <cstddef>

extern "C" {

// As printf's "%.*g", for a finite number and at most 17 digits. `out` has room for 32 bytes.
void netloupe_print_decimal(double number, int digits, char* out);

// The text holds only digits, signs, points and the letter e. NaN if it is not one number.
double netloupe_parse_decimal(const char* text, size_t size);
}
