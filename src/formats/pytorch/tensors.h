// A pickled tensor is a call of one of PyTorch's _rebuild functions, on a storage outside the
// pickle.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "formats/pytorch/pickle.h"

namespace netloupe::pytorch {

// What the pickle says of a storage.
struct StorageRecord {
  std::string key;
  std::string class_name;  // "FloatStorage"
  ElementType type;        // Bytes, for an untyped one.
  int64_t count;
  int64_t offset;  // Early files have storages that are views of others.
};

// Nothing if the object is no storage.
std::optional<StorageRecord> storage_record(const Pickle& pickle, ObjectId id);

// The bytes of the storage with that key, as elements of that type.
using FindStorage = std::function<Tensor(const std::string& key, ElementType type)>;

// The tensor or storage that the object stands for, without a name. Nothing for any other object.
std::optional<Value> rebuild_tensor(const Pickle& pickle, ObjectId id,
                                    const FindStorage& find_storage);
// The same test, without the work.
bool is_tensor(const Pickle& pickle, ObjectId id);

}  // namespace netloupe::pytorch
