#include "formats/reader/encoding.h"

#include <algorithm>
#include <array>

namespace netloupe {

// Text has a NUL beside every ASCII letter, if not also a byte-order mark.
bool is_utf16(std::string_view head) {
  // A host that took it for UTF-8 has replaced the two bytes of its byte-order mark.
  for (const std::string_view mark : {"\xff\xfe", "\xfe\xff", "\uFFFD\uFFFD"}) {
    if (head.starts_with(mark)) return true;
  }
  if (head.size() < 8) return false;
  const size_t first_nul = head[0] == 0 ? 0 : 1;
  return std::ranges::all_of(std::array<size_t, 4>{0, 2, 4, 6}, [&](size_t at) {
    return head[at + first_nul] == 0 && head[at + 1 - first_nul] >= '\n';
  });
}

}  // namespace netloupe
