#include "formats/pytorch/tensors.h"

#include <utility>

#include "formats/aten/quantization.h"
#include "formats/aten/scalar_type.h"
#include "io/error.h"
#include "tensor/strided.h"

namespace netloupe::pytorch {
namespace {

std::string_view last_part(std::string_view name) { return name.substr(name.rfind('.') + 1); }

struct Rebuild {
  std::string_view function;  // Without "torch._utils._rebuild_".
  ObjectId arguments = kNone;
};

// Looks through the calls that only wrap a tensor: parameters, and subclasses of Tensor.
Rebuild innermost_rebuild(const Pickle& pickle, ObjectId id) {
  constexpr std::string_view kPrefix = "torch._utils._rebuild_";
  constexpr int kMostWrappers = 4;
  ObjectId callee = pickle[id].callee;
  for (int wrappers = 0; wrappers < kMostWrappers; ++wrappers) {
    const std::string_view name = pickle.global_name(callee);
    if (name.starts_with("torch._tensor._rebuild_from_type")) {
      callee = pickle.item(id, 0);
      id = pickle.item(id, 2);
    } else if (name.starts_with("torch._utils._rebuild_parameter") ||
               name == "torch._utils._rebuild_device_tensor_from_cpu_tensor" ||
               name == "torch.nn.parameter.Parameter") {
      id = pickle.item(id, 0);
      callee = pickle[id].callee;
    } else {
      return name.starts_with(kPrefix) ? Rebuild{name.substr(kPrefix.size()), id} : Rebuild();
    }
  }
  return {};
}

bool has_storage(const Rebuild& rebuild) {
  return rebuild.function == "tensor" || rebuild.function == "tensor_v2" ||
         rebuild.function == "tensor_v3" || rebuild.function == "qtensor";
}

bool is_meta(const Rebuild& rebuild) { return rebuild.function == "meta_tensor_no_storage"; }

class TensorBuilder {
 public:
  TensorBuilder(const Pickle& pickle, const FindStorage& find_storage)
      : pickle_(pickle), find_storage_(find_storage) {}

  Value build(const Rebuild& rebuild) const {
    Value value;
    set_tensor(value, data(rebuild));
    if (rebuild.function == "qtensor") {
      value.quantization = quantization(pickle_.item(rebuild.arguments, 4), value.tensor->dims);
    }
    if (rebuild.function == "tensor_v3") {
      const std::string_view dtype = dtype_name(pickle_.item(rebuild.arguments, 6));
      if (value.type == ElementType::kUnknown || dtype.ends_with("_x2")) value.type_label = dtype;
    }
    return value;
  }

  Value build(const StorageRecord& record) const {
    Value value;
    set_tensor(value, strided_tensor(find_storage_(record.key, record.type),
                                     {{record.count}, {1}, record.offset}));
    return value;
  }

 private:
  TensorPtr data(const Rebuild& rebuild) const {
    const auto argument = [&](size_t index) { return pickle_.item(rebuild.arguments, index); };
    if (is_meta(rebuild)) {
      return seal({.type = aten::scalar_type_named(dtype_name(argument(0))).type,
                   .dims = integers(argument(1)),
                   .unavailable = "it is on the meta device, which has no data"});
    }
    const std::optional<StorageRecord> record = storage_record(pickle_, argument(0));
    if (!record) fail("a tensor has no storage");
    ElementType type = record->type;
    if (record->class_name == "QUInt4x2Storage") type = ElementType::kUint4;
    if (record->class_name == "QUInt2x4Storage") type = ElementType::kUint2;
    const bool has_dtype = rebuild.function == "tensor_v3";
    if (has_dtype) type = aten::scalar_type_named(dtype_name(argument(6))).type;

    Tensor storage = find_storage_(record->key, type);
    if (!pickle_[argument(has_dtype ? 7 : 6)].entries.empty() && rebuild.function != "qtensor") {
      storage.unavailable = "it is marked as negated or conjugated, which netloupe doesn't apply";
    }
    const auto offset = static_cast<uint64_t>(pickle_[argument(1)].value.as_int().value_or(-1));
    return strided_tensor(std::move(storage), {integers(argument(2)), integers(argument(3)),
                                               static_cast<int64_t>(offset + record->offset)});
  }

  // (scheme, scale, zero point), or (scheme, scales, zero points, axis).
  std::shared_ptr<const Quantization> quantization(ObjectId record, const Ints& dims) const {
    const ObjectId scale = pickle_.item(record, 1);
    const ObjectId zero_point = pickle_.item(record, 2);
    if (const std::optional<double> number = pickle_[scale].value.as_float()) {
      return std::make_shared<Quantization>(
          Quantization{.scale = {*number}, .zero_point = pickle_[zero_point].value.as_floats()});
    }
    const Rebuild scales = innermost_rebuild(pickle_, scale);
    const Rebuild zero_points = innermost_rebuild(pickle_, zero_point);
    const std::optional<int64_t> axis = pickle_[pickle_.item(record, 3)].value.as_int();
    std::shared_ptr<const Quantization> known;
    if (axis && has_storage(scales) && has_storage(zero_points)) {
      known = aten::per_channel(dims, *axis, data(scales), data(zero_points));
    }
    return known ? known
                 : std::make_shared<Quantization>(Quantization{.scheme = "an unknown scheme"});
  }

  std::string_view dtype_name(ObjectId id) const { return last_part(pickle_.global_name(id)); }

  // A tuple, or a torch.Size that is made of one.
  Ints integers(ObjectId id) const {
    if (pickle_[id].kind == Object::kCall) id = pickle_.item(id, 0);
    limits::kRank.check(pickle_[id].items.size());
    Ints numbers;
    for (const ObjectId item : pickle_[id].items) {
      numbers.push_back(pickle_[item].value.as_int().value_or(-1));
    }
    return numbers;
  }

  const Pickle& pickle_;
  const FindStorage& find_storage_;
};

}  // namespace

// The record is ("storage", class, key, device, count), and in the old stream also a view:
// None, or (key, offset, count).
std::optional<StorageRecord> storage_record(const Pickle& pickle, ObjectId id) {
  if (pickle[id].kind != Object::kPersistent) return std::nullopt;
  const ObjectId record = pickle.item(id, 0);
  const auto field = [&](size_t index) { return pickle.item(record, index); };
  if (pickle[field(0)].value.as_text() != "storage") return std::nullopt;
  constexpr size_t kLongestName = 200;
  const std::string_view class_name = last_part(pickle.global_name(field(1)));
  const Datum& key = pickle[field(2)].value;
  return StorageRecord{
      .key =
          key.get<int64_t>() ? datum_text(key) : std::string(key.as_text().substr(0, kLongestName)),
      .class_name = std::string(class_name),
      .type = class_name == "UntypedStorage" ? ElementType::kUint8
                                             : aten::scalar_type_named(class_name).type,
      .count = pickle[field(4)].value.as_int().value_or(-1),
      .offset = pickle[pickle.item(field(5), 1)].value.as_int().value_or(0)};
}

bool is_tensor(const Pickle& pickle, ObjectId id) {
  const Rebuild rebuild = innermost_rebuild(pickle, id);
  return has_storage(rebuild) || is_meta(rebuild) || storage_record(pickle, id);
}

std::optional<Value> rebuild_tensor(const Pickle& pickle, ObjectId id,
                                    const FindStorage& find_storage) {
  const TensorBuilder builder(pickle, find_storage);
  if (const std::optional<StorageRecord> record = storage_record(pickle, id)) {
    return builder.build(*record);
  }
  const Rebuild rebuild = innermost_rebuild(pickle, id);
  if (!has_storage(rebuild) && !is_meta(rebuild)) return std::nullopt;
  return builder.build(rebuild);
}

}  // namespace netloupe::pytorch
