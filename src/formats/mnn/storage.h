// Where weights lie: in the flatbuffer, or in a file beside it that has no header.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/flat/image.h"
#include "formats/reader/format.h"

namespace netloupe::mnn {

// The bytes of one vector. Their number is known even where they can't be had.
struct Stored {
  Range bytes;
  uint64_t size = 0;
  std::string unavailable;
  bool is_external = false;
};

Stored stored(const flat::Image& image, flat::Scalars vector);

// A flat tensor, not yet sealed.
Tensor plain_tensor(const Stored& data, ElementType type);

class WeightFiles {
 public:
  WeightFiles(const Input& input, ModelBuilder& model) : input_(input), model_(model) {}

  // `external` is an offset and then the sizes of consecutive parts; missing ones are empty.
  // An empty path means the model's own weight file.
  std::vector<Stored> parts(std::string_view path, const Ints& external, size_t count);
  // From now on the file's parts are unavailable.
  void reject(std::string_view path, std::string_view reason);
  // Once all parts are known.
  void warn_about_sizes();

 private:
  struct File {
    std::string name;
    std::optional<Range> bytes;
    std::string unavailable;
    uint64_t needed = 0;
  };

  File& file(std::string_view path);

  const Input& input_;
  ModelBuilder& model_;
  std::vector<File> files_;
  NameIndex paths_;
};

}  // namespace netloupe::mnn
