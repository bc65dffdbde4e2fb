// The files in which a model keeps weights. Many tensors name the same one, and share it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/reader/format.h"

namespace netloupe::proto {

class Companions {
 public:
  Companions(const Input& input, ModelBuilder& model) : input_(input), model_(model) {}

  // As Input::companion. A file at `preferred_path`, if there is one, is taken instead.
  std::optional<Range> open(const std::string& path, std::string_view preferred_path = "");
  // Why a tensor is not in this file: it is missing, can't be used, or is too short.
  std::string why_not_in(const std::string& path) const;

 private:
  const Input& input_;
  ModelBuilder& model_;
  NameIndex paths_;
  std::vector<std::optional<Range>> files_;
};

}  // namespace netloupe::proto
