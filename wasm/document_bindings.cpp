// Document for JavaScript. web/src/core/session.ts is the other end.
#include <emscripten/bind.h>

#include "document/document.h"
#include "formats/detect/open.h"
#include "guarded.h"
#include "host_files.h"
#include "scene/stage.h"

namespace netloupe::wasm {
namespace {

using emscripten::val;

std::unique_ptr<Document> open_document(const val& file, const std::string& options) {
  return translating_errors([&] {
    return std::make_unique<Document>(file["name"].as<std::string>(), host_range(file["bytes"]),
                                      HostFolder(file), options);
  });
}

std::string format_of(const val& source) {
  const Format* format = translating_errors([&] { return recognize(host_range(source)); });
  return format ? std::string(format->name) : "";
}

val step_job(Document& document, uint32_t job) {
  const JobStep step = translating_errors([&] { return document.step_job(job); });
  const auto* bytes = reinterpret_cast<const uint8_t*>(step.bytes.data());
  const val view(emscripten::typed_memory_view(step.bytes.size(), bytes));
  val result = val::object();
  result.set("done", step.done);
  result.set("progress", step.progress);
  result.set("bytes", view.call<val>("slice"));
  return result;
}

}  // namespace

EMSCRIPTEN_BINDINGS(document) {
  emscripten::function("formatOf", &format_of);
  emscripten::class_<Document>("Document")
      .constructor(&open_document)
      .function("stage", &Document::stage, emscripten::return_value_policy::reference())
      .function("describeModel", guarded<&Document::describe_model>)
      .function("describeGraph", guarded<&Document::describe_graph>)
      .function("describeNode", guarded<&Document::describe_node>)
      .function("describeValue", guarded<&Document::describe_value>)
      .function("findNode", guarded<&Document::find_node>)
      .function("findValue", guarded<&Document::find_value>)
      .function("elements", guarded<&Document::elements>)
      .function("search", guarded<&Document::search>)
      .function("matches", guarded<&Document::matches>)
      .function("trace", guarded<&Document::trace>)
      .function("layers", guarded<&Document::layers>)
      .function("layersText", guarded<&Document::layers_text>)
      .function("summary", guarded<&Document::summary>)
      .function("setInputs", guarded<&Document::set_inputs>)
      .function("startJob", guarded<&Document::start_job>)
      .function("stepJob", &step_job)
      .function("cancelJob", &Document::cancel_job);
}

}  // namespace netloupe::wasm
