// Makes flatbuffers from JSON, so that samples are readable. Keys and enum names need no quotes.
#pragma once

#include <flatbuffers/idl.h>

#include <stdexcept>
#include <string>

#include "support/sample.h"

namespace netloupe::testing {

// A mistake in a test, which must not pass for the refusal of a model.
inline void parse_or_throw(flatbuffers::Parser& parser, const std::string& text,
                           const char* path = nullptr) {
  if (!parser.Parse(text.c_str(), nullptr, path)) throw std::logic_error(parser.error_);
}

// `root` names the root's table, if it isn't the schema's root_type.
inline std::string from_json(flatbuffers::Parser& parser, const std::string& json,
                             const char* root = nullptr) {
  if (root != nullptr && !parser.SetRootType(root)) throw std::logic_error("no such root table");
  parse_or_throw(parser, json);
  return {reinterpret_cast<const char*>(parser.builder_.GetBufferPointer()),
          parser.builder_.GetSize()};
}

// from_json("src/formats/mnn/mnn.fbs", R"({ oplists: [...] })")
inline std::string from_json(const std::string& schema_path, const std::string& json,
                             const char* root = nullptr) {
  flatbuffers::Parser parser;
  parse_or_throw(parser, read_file(schema_path), schema_path.c_str());
  return from_json(parser, json, root);
}

}  // namespace netloupe::testing
