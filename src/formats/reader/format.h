// What a reader is given, and what it offers. To write one, see docs/guides/adding-a-format.md.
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
  // The path is relative to the model, uses "/", and has no "." or ".." in it. Nothing if the file
  // is absent. Fails with the cause if it is there but can't be used.
  virtual std::optional<Range> open(const std::string& path) const = 0;
  // The names of the files beside the model, as far as the host knows them. A server tells none.
  virtual std::vector<std::string> names() const { return {}; }
};

struct Input {
  std::string name;  // Without folders. It may be empty or misleading.
  Range bytes;
  const Folder& folder;
  const OperatorTable& operators;

  // The name with another ending in place of its last one: "net.tnnproto" to "net.tnnmodel".
  std::string name_with_extension(std::string_view extension) const;
  // The names beside the model that end so, in any letter case, for companions that it doesn't
  // name. Sorted. By URL there are none, so try the likeliest name too.
  std::vector<std::string> neighbours(std::string_view ending) const;
  // A file beside or below the model; nothing if it is absent or unusable, or the path leads
  // elsewhere.
  std::optional<Range> try_companion(std::string_view path) const;
  // The same, but the model notes a missing file, with a warning, so that the user can add it.
  // Ask once per path, and for every file that is needed even if an earlier one is absent: by URL,
  // the host fetches all that were asked for side by side, and then has the model read again.
  std::optional<Range> companion(std::string_view path, ModelBuilder& model) const;
  // Why there is no such companion, for Tensor::unavailable: "the file "w.bin" is missing".
  std::string why_no_companion(std::string_view path) const;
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
