// The assets that the host has handed over. web/src/core/parts.ts is the other end.
#include <emscripten/bind.h>

#include <forward_list>

#include "formats/detect/open.h"
#include "formats/reader/asset.h"
#include "guarded.h"

namespace netloupe {
namespace {

struct Asset {
  std::string name;
  std::string bytes;
};

std::forward_list<Asset> provided;

void provide_asset(std::string name, std::string bytes) {
  provided.push_front({std::move(name), std::move(bytes)});
}

void parse_table(const std::string& format_name) {
  for (const Format* format : formats()) {
    if (format->name == format_name) wasm::translating_errors([&] { built_in_operators(*format); });
  }
}

}  // namespace

std::string_view asset(std::string_view name) {
  for (const Asset& each : provided) {
    if (each.name == name) return each.bytes;
  }
  fail("netloupe's own ", name, " has not been loaded");
}

EMSCRIPTEN_BINDINGS(assets) {
  emscripten::function("provideAsset", &provide_asset);
  emscripten::function("parseTable", &parse_table);
}

}  // namespace netloupe
