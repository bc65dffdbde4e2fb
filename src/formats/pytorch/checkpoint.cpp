#include "formats/pytorch/checkpoint.h"

#include <algorithm>
#include <utility>

#include "io/error.h"
#include "tensor/strided.h"

namespace netloupe::pytorch {
namespace {

// Each is an int64 count and then the elements, whose size only the main pickle tells.
class LegacyStorages {
 public:
  LegacyStorages(const Pickle& main, const Pickle& keys, const Range& data, ModelBuilder& model) {
    NameIndex record_of_key;
    for (ObjectId id = 0; id < main.objects.size(); ++id) {
      if (const auto record = storage_record(main, id)) record_of_key.insert(record->key, id);
    }
    uint64_t offset = 0;
    for (const ObjectId item : keys[keys.root].items) {
      const std::string_view key = keys[item].value.as_text();
      const auto record = storage_record(main, record_of_key.find(key));
      const uint64_t width = record ? byte_width(record->type) : 0;
      if (width == 0) break;  // So the later ones can't be found either.
      const uint64_t size = checked_product(record->count, width, "a storage's size");
      offset += sizeof(int64_t);
      if (!data.holds(offset, size)) {
        model.warn("The file ends inside its tensors, so some are lost. It may be cut short.");
        break;
      }
      index_.insert(key, static_cast<uint32_t>(storages_.size()));
      storages_.push_back(data.slice(offset, size, "a storage"));
      offset += size;
    }
  }

  Tensor operator()(const std::string& key, ElementType type) const {
    const uint32_t index = index_.find(key);
    if (index != kNone) return {.type = type, .bytes = storages_[index]};
    return {.type = type, .unavailable = "the file lacks its storage", .damaged = true};
  }

 private:
  NameIndex index_;
  std::vector<Range> storages_;
};

// This JSON comes from protobuf, which writes 64-bit integers as text.
int64_t written_integer(const Datum& number) {
  return number.as_int().value_or(parse_integer(number.as_text()).value_or(0));
}

Ints written_integers(const Datum& list) {
  Ints numbers = list.as_ints();
  if (numbers.empty()) {
    for (const Datum& item : list.items()) numbers.push_back(written_integer(item));
  }
  return numbers;
}

TensorPtr early_script_tensor(const Archive& archive, const Datum& record) {
  const std::string name = lowercase(record["dataType"].as_text());
  const ElementType type = type_named(name == "float"    ? "float32"
                                      : name == "double" ? "float64"
                                                         : name);
  return strided_tensor(archive.storage(record["data"]["key"].as_text(), type),
                        {written_integers(record["dims"]), written_integers(record["strides"]),
                         written_integer(record["offset"])});
}

// Gives each of the tensors the name of the first parameter that refers to it.
void name_parameters(const Datum& module, const std::string& prefix, std::vector<Value>& tensors,
                     Budget& budget) {
  for (const Datum& parameter : module["parameters"].items()) {
    const int64_t id = written_integer(parameter["tensorId"]);
    Value& value = tensors[checked_index(id, tensors.size(), "a parameter's tensor", "tensors")];
    if (value.name.empty()) value.name = cat(prefix, parameter["name"].as_text());
    budget.spend(value.name.size());
  }
  for (const Datum& child : module["submodules"].items()) {
    budget.spend(prefix.size());
    name_parameters(child, cat(prefix, child["name"].as_text(), "."), tensors, budget);
  }
}

}  // namespace

Contents read_pickled_entry(const Archive& archive, std::string_view name,
                            const std::string& root_name, Imports& imports, ModelBuilder& model) {
  const std::string entry = cat(name, ".pkl");
  if (!archive.has(entry)) fail("the zip has no entry ", in_quotes(entry));
  const auto find_storage = [&](const std::string& key, ElementType type) {
    return archive.storage(cat(name, "/", key), type);
  };
  const auto read = [&] {
    Cursor cursor(*archive.find(entry));
    const Pickle pickle = read_pickle(cursor, imports, model.budget());
    return contents_of(pickle, find_storage, root_name, model.budget());
  };
  return within(read, entry);
}

// The first pickle holds a magic number. From protocol 4 on, a frame's header comes before it.
bool is_legacy_stream(const Range& file) {
  constexpr std::string_view kMagic = "\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";
  return file.has_bytes_at(0, "\x80") &&
         (file.has_bytes_at(2, kMagic) || file.has_bytes_at(11, kMagic));
}

Contents read_legacy_stream(const Range& file, Imports& imports, ModelBuilder& model) {
  Cursor cursor(file);
  const auto next_pickle = [&] { return read_pickle(cursor, imports, model.budget()); };
  next_pickle();  // The magic number,
  next_pickle();  // the version,
  next_pickle();  // and facts about the machine. The data is little-endian whatever they say.
  const Pickle main = next_pickle();
  const Pickle keys = next_pickle();
  const LegacyStorages storages(main, keys, file.from(cursor.position(), "the storages"), model);
  return contents_of(main, std::cref(storages), "", model.budget());
}

Contents read_early_script(const Archive& archive, ModelBuilder& model) {
  const Datum root = archive.json("model.json");
  Contents contents;
  for (const Datum& record : root["tensors"].items()) {
    model.budget().spend(sizeof(Value) + sizeof(Tensor));
    set_tensor(contents.tensors.emplace_back(), early_script_tensor(archive, record));
  }
  name_parameters(root["mainModule"], "", contents.tensors, model.budget());
  for (size_t index = 0; index < contents.tensors.size(); ++index) {
    if (contents.tensors[index].name.empty())
      contents.tensors[index].name = cat("CONSTANTS.", index);
  }
  return contents;
}

}  // namespace netloupe::pytorch
