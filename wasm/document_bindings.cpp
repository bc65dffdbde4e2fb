// Document for JavaScript. web/src/core/document.ts is the other end.
#include <emscripten/bind.h>

#include "document/call.h"
#include "document/zip_listing.h"
#include "formats/detect/open.h"
#include "guarded.h"
#include "host_files.h"
#include "json/parse.h"
#include "seam/codec.h"

namespace netloupe::wasm {
namespace {

using emscripten::val;

// JavaScript knows a document by its place here, which is null once it is closed. Embind's classes
// would add 5 KB to the download.
std::vector<std::shared_ptr<Document>> documents;

const std::shared_ptr<Document>& document_at(uint32_t handle) {
  if (handle >= documents.size() || !documents[handle]) fail("the model has been closed");
  return documents[handle];
}

uint32_t open_document(const val& file, const std::string& options_json) {
  documents.push_back(translating_errors([&] {
    api::OpenOptions options;
    seam::read(parse_json(options_json), {}, options);
    return std::make_shared<Document>(file["name"].as<std::string>(), host_range(file["bytes"]),
                                      HostFolder(file), options);
  }));
  return static_cast<uint32_t>(documents.size() - 1);
}

void close_document(uint32_t handle) { documents.at(handle).reset(); }

std::string format_of(const val& source) {
  const Format* format = translating_errors([&] { return recognize(host_range(source)); });
  return format ? std::string(format->name) : "";
}

std::string list_zip(const val& source) {
  return translating_errors([&] { return zip_listing_json(host_range(source)); });
}

val typed_array(const seam::Buffer& buffer) {
  const val view(emscripten::typed_memory_view(buffer.bytes.size(), buffer.bytes.data()));
  const val copy = view.call<val>("slice");
  return val::global(std::string(buffer.array_type).c_str()).new_(copy["buffer"]);
}

// Returns the reply's JSON, and appends its typed arrays to `buffers`.
val call_method(uint32_t handle, const std::string& method, const std::string& arguments,
                const val& sources, const val& buffers) {
  const seam::Reply reply = translating_errors([&] {
    std::vector<Range> files;
    for (size_t index = 0; index < sources["length"].as<size_t>(); ++index) {
      files.push_back(host_range(sources[index]));
    }
    return call(*document_at(handle), method, arguments, files);
  });
  for (const seam::Buffer& buffer : reply.buffers) buffers.call<void>("push", typed_array(buffer));
  // Embind would go through a string byte by byte, which takes longer than making it did.
  const val json(emscripten::typed_memory_view(reply.json.size(), reply.json.data()));
  return val::global("TextDecoder").new_().call<val>("decode", json);
}

void compare_documents(uint32_t left, uint32_t right) {
  translating_errors([&] { document_at(left)->compared().set_right(document_at(right)); });
}

}  // namespace

EMSCRIPTEN_BINDINGS(document) {
  emscripten::function("formatOf", &format_of);
  emscripten::function("listZip", &list_zip);
  emscripten::function("openDocument", &open_document);
  emscripten::function("closeDocument", &close_document);
  emscripten::function("compareDocuments", &compare_documents);
  emscripten::function("callMethod", &call_method);
}

}  // namespace netloupe::wasm
