#include "formats/pytorch/archive.h"

#include <algorithm>
#include <utility>

#include "io/error.h"
#include "json/parse.h"
#include "tensor/decoders.h"

namespace netloupe::pytorch {
namespace {

// With its slash, or empty.
std::string_view folder_of(std::string_view name) { return name.substr(0, name.rfind('/') + 1); }

}  // namespace

bool is_telltale_entry(std::string_view name) {
  if (std::ranges::count(name, '/') > 1) return false;
  name.remove_prefix(folder_of(name).size());
  return name == "data.pkl" || name == "archive_format" || name == "attributes.pkl" ||
         name == "serialized_exported_program.json";
}

Archive::Archive(const Range& file, Budget& budget)
    : budget_(budget), entries_(zip::entries(file)) {
  const auto telltale = std::ranges::find_if(entries_, is_telltale_entry, &zip::Entry::name);
  const std::string folder(telltale == entries_.end() ? "" : folder_of(telltale->name));
  for (uint32_t index = 0; index < entries_.size(); ++index) {
    std::string& name = entries_[index].name;
    budget.spend(sizeof(zip::Entry) + name.size());
    if (!name.starts_with(folder)) continue;
    name.erase(0, folder.size());
    // Which of the two a loader takes is anyone's guess, so we might show another file than it
    // loads.
    if (index_.insert(name, index) != index)
      fail("the zip has two entries named ", in_quotes(name));
  }
  is_big_endian_ = text("byteorder") == "big";
}

bool Archive::has_folder(std::string_view name) const {
  return std::ranges::any_of(entries_,
                             [&](const zip::Entry& entry) { return entry.name.starts_with(name); });
}

std::optional<Range> Archive::find(std::string_view name) const {
  const uint32_t index = index_.find(name);
  return index == kNone ? std::nullopt : std::optional(entries_[index].data());
}

std::string Archive::text(std::string_view name) const {
  constexpr size_t kLongest = 100;
  return std::string(trim(find(name).value_or(Range()).head(kLongest)));
}

Datum Archive::json(std::string_view name) const {
  const std::optional<Range> entry = find(name);
  if (!entry) return {};
  budget_.spend(entry->size());
  return within([&] { return parse_json(entry->read_text()); }, printable(name));
}

Tensor Archive::storage(std::string_view name, ElementType type) const {
  const std::optional<Range> entry = find(name);
  if (!entry) {
    return {.type = type,
            .unavailable = cat("the zip has no entry ", in_quotes(name)),
            .damaged = true};
  }
  Tensor storage{.type = type, .bytes = *entry};
  if (is_big_endian_ && byte_width(type) > 1) {
    storage.decoder = big_endian_decoder(*entry, type);
    storage.encoding = "big-endian";
  }
  return storage;
}

}  // namespace netloupe::pytorch
