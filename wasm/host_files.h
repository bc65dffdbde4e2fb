// The host's files, as the core's sources. web/src/core/files.ts is the other end.
#pragma once

#include <emscripten/val.h>

#include "formats/reader/format.h"

namespace netloupe::wasm {

Range host_range(emscripten::val source);

class HostFolder final : public Folder {
 public:
  explicit HostFolder(emscripten::val file) : file_(std::move(file)) {}
  std::optional<Range> open(const std::string& path) const override;
  std::vector<std::string> names() const override;

 private:
  emscripten::val file_;
};

}  // namespace netloupe::wasm
