// What a reader is given, and what it offers. docs/architecture.md walks through adding one.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/error.h"
#include "io/range.h"
#include "model/builder.h"
#include "registry/operator_table.h"

namespace netloupe {

// The files that the user gave, or the model's folder.
class Folder {
 public:
  virtual ~Folder() = default;
  // The path is relative to the model, uses "/", and has no "." or ".." in it.
  virtual std::optional<Range> open(const std::string& path) const = 0;
};

struct Input {
  std::string name;  // Without folders. It may be empty or misleading.
  Range bytes;
  const Folder& folder;
  const OperatorTable& operators;

  // The name with another ending in place of its last one: "net.tnnproto" to "net.tnnmodel".
  std::string name_with_extension(std::string_view extension) const;
  // A file beside or below the model; nothing if it is absent or the path leads elsewhere.
  std::optional<Range> try_companion(std::string_view path) const;
  // The same, but the model notes a missing file, with a warning, so that the user can add it.
  // Ask once per path.
  std::optional<Range> companion(std::string_view path, ModelBuilder& model) const;
};

struct Format {
  std::string_view name;  // As in metadata/<name>.json.
  // Goes by content, and looks at little of it. Should accept a file that is cut short, so that
  // read() can say so. An Error counts as a no.
  bool (*recognize)(const Range& file);
  void (*read)(const Input& input, ModelBuilder& model);
  // The vendor's page on an operator whose entry has no "url". Optional.
  std::string (*documentation)(const Node& node);
  Lowering lower;  // Optional.
};

}  // namespace netloupe
