// PyTorch's zip files. Their entries lie in one folder, whose name means nothing.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "formats/reader/zip.h"
#include "model/builder.h"

namespace netloupe::pytorch {

class Archive {
 public:
  Archive(const Range& file, Budget& budget);

  // Their names are without the folder.
  const std::vector<zip::Entry>& entries() const { return entries_; }
  bool has(std::string_view name) const { return index_.find(name) != kNone; }
  bool has_folder(std::string_view name) const;
  std::optional<Range> find(std::string_view name) const;
  // Of a short entry, without white space around it. Empty if there is none.
  std::string text(std::string_view name) const;
  // Null if there is no such entry.
  Datum json(std::string_view name) const;
  // An entry that holds elements, or the reason why there are none.
  Tensor storage(std::string_view name, ElementType type) const;

 private:
  Budget& budget_;
  std::vector<zip::Entry> entries_;
  NameIndex index_;
  bool is_big_endian_;
};

// Whether an entry of this name, with its folder, is one that only PyTorch's files have.
bool is_telltale_entry(std::string_view name);

}  // namespace netloupe::pytorch
