// Natively, the assets are read from where the build gathers them.
#include <map>

#include "formats/reader/asset.h"
#include "support/sample.h"

namespace netloupe {

std::string_view asset(std::string_view name) {
  static std::map<std::string, std::string> loaded;
  std::string& bytes = loaded[std::string(name)];
  if (bytes.empty()) bytes = testing::read_file(cat(NETLOUPE_ASSETS "/", name));
  return bytes;
}

}  // namespace netloupe
