#include <emscripten/bind.h>

#include "guarded.h"
#include "scene/stage.h"

namespace netloupe::wasm {

using scene::Stage;

EMSCRIPTEN_BINDINGS(stage) {
  emscripten::class_<Stage>("Stage")
      .function("show", guarded<&Stage::show>)
      .function("mark", guarded<&Stage::mark>)
      .function("view", guarded<&Stage::view>)
      .function("opening", guarded<&Stage::opening>)
      .function("locate", guarded<&Stage::locate>)
      .function("anchor", guarded<&Stage::anchor>)
      .function("pick", guarded<&Stage::pick>)
      .function("jump", guarded<&Stage::jump>)
      .function("step", guarded<&Stage::step>)
      .function("beginExport", guarded<&Stage::begin_export>)
      .function("exportPiece", guarded<&Stage::export_piece>);
}

}  // namespace netloupe::wasm
