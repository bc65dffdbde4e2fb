// Writes ExecuTorch's files from JSON.
#pragma once

#include <string>
#include <vector>

#include "formats/flat/from_json.h"
#include "support/numbers.h"

namespace netloupe::testing::executorch {

inline constexpr char kSchema[] = "src/formats/executorch/executorch.fbs";

// Puts an identifier and a header after the root's offset, as ExecuTorch does.
inline std::string with_header(const std::string& flatbuffer, const std::string& header) {
  const auto root = Range::of_text(flatbuffer).load<uint32_t>(0, "the root");
  return bytes_of<uint32_t>({root + static_cast<uint32_t>(header.size())}) + header +
         flatbuffer.substr(sizeof root);
}

inline std::string segment_list(const std::vector<std::string>& segments) {
  std::string json = "segments: [";
  size_t offset = 0;
  for (const std::string& segment : segments) {
    json += cat("{offset: ", offset, ", size: ", segment.size(), "},");
    offset += segment.size();
  }
  return json + "]";
}

// `fields` are the root's, apart from its segments.
inline std::string program(const std::string& fields,
                           const std::vector<std::string>& segments = {}) {
  const std::string flatbuffer =
      from_json(kSchema, cat("{", fields, ", ", segment_list(segments), "}"));
  const uint64_t size = flatbuffer.size() + 32;
  return with_header(flatbuffer, "ET12eh00" + bytes_of<uint32_t>({24}) +
                                     bytes_of<uint64_t>({size, size}) + std::string(4, 0)) +
         join(segments, "");
}

inline std::string data_file(const char* root, const std::string& fields,
                             const std::vector<std::string>& segments) {
  const std::string flatbuffer =
      from_json(kSchema, cat("{", fields, ", ", segment_list(segments), "}"), root);
  const std::string data = join(segments, "");
  const uint64_t size = flatbuffer.size();
  return with_header(flatbuffer, "FT01FH01" + bytes_of<uint32_t>({40}) +
                                     bytes_of<uint64_t>({48, size, size + 48, data.size()}) +
                                     std::string(4, 0)) +
         data;
}

inline std::string xnnpack_blob(const std::string& json, const std::string& constants = "") {
  const std::string graph = with_header(from_json("src/formats/executorch/xnnpack.fbs", json),
                                        "XN01" + std::string(4, 0));
  const auto size = static_cast<uint32_t>(graph.size());
  return std::string(4, 0) + "XH00" + bytes_of<uint16_t>({30}) +
         bytes_of<uint32_t>({32, size, 32 + size}) + bytes_of<uint64_t>({constants.size()}) +
         std::string(2, 0) + graph + constants;
}

// These give one item of a list, with its comma.
inline std::string value(const std::string& kind, const std::string& fields) {
  return cat("{content_type: \"", kind, "\", content: {", fields, "}},");
}
inline std::string tensor(const std::string& sizes, const std::string& more = "", int type = 6) {
  return value("Tensor", cat("scalar_type: ", type, ", sizes: [", sizes, "], ", more));
}
inline std::string planned(const std::string& sizes, int offset) {
  return tensor(sizes, cat("allocation: {arena: 1, offset_low: ", offset, "}"));
}
inline std::string integer(int number) { return value("Int", cat("value: ", number)); }
inline std::string call(const std::string& kind, const std::string& fields) {
  return cat("{call_type: \"", kind, "\", call: {", fields, "}},");
}
inline std::string kernel(int op, const std::string& args) {
  return call("KernelCall", cat("op: ", op, ", args: [", args, "]"));
}

Files convnet();
Files delegated();
Files external();
Files instructions();

}  // namespace netloupe::testing::executorch
