#include "formats/pytorch/members.h"

#include <algorithm>
#include <utility>

#include "io/text.h"
#include "tensor/reader.h"

namespace netloupe::pytorch {
namespace {

std::string key_text(const Object& key, size_t position) {
  if (const auto* text = key.value.get<std::string>()) return *text;
  return key.kind == Object::kPlain ? datum_text(key.value) : cat(position);
}

bool is_ordered_dict(std::string_view callee) { return callee == "collections.OrderedDict"; }

// TorchScript wraps its lists and dictionaries in calls that only give them a type.
bool only_wraps(std::string_view callee) {
  return callee.starts_with("torch.jit._pickle.") || callee == "torch.Size" ||
         callee == "builtins.set" || callee == "__builtin__.set";
}

void add_items(const std::vector<ObjectId>& items, std::vector<Member>& members) {
  for (size_t index = 0; index < items.size(); ++index)
    members.push_back({cat(index), items[index]});
}

void add_arguments(const Pickle& pickle, ObjectId id, std::vector<Member>& members) {
  const std::string_view callee = pickle.global_name(pickle[id].callee);
  const ObjectId first = pickle.item(id, 0);
  if (is_ordered_dict(callee)) {
    // Python 2 gives its entries as a list of pairs.
    for (const ObjectId pair : pickle[first].items) {
      members.push_back(
          {key_text(pickle[pickle.item(pair, 0)], members.size()), pickle.item(pair, 1)});
    }
  } else if (only_wraps(callee) || callee.starts_with("torch._utils._rebuild_parameter")) {
    members.push_back({"", first});
  } else if (callee.starts_with("torch._tensor._rebuild_from_type")) {
    // A subclass of Tensor, such as a quantised one, has its real tensors as attributes.
    members.push_back({"", pickle.item(id, 2)});
    members.push_back({"", pickle.item(id, 3)});
  } else if (callee == "torch._utils._rebuild_sparse_tensor") {
    const ObjectId parts = pickle.item(id, 1);
    const bool is_compressed =
        pickle[pickle.item(parts, 2)].kind == Object::kCall &&
        pickle.global_name(pickle[pickle.item(parts, 2)].callee) != "torch.Size";
    if (is_compressed) members.push_back({"compressed_indices", pickle.item(parts, 0)});
    const size_t next = is_compressed ? 1 : 0;
    members.push_back({"indices", pickle.item(parts, next)});
    members.push_back({"values", pickle.item(parts, next + 1)});
    members.push_back({"size", pickle.item(parts, next + 2)});
  } else if (!callee.ends_with("._reconstructor")) {
    add_items(pickle[id].items, members);
  }
}

}  // namespace

std::vector<Member> members_of(const Pickle& pickle, ObjectId id, Budget& budget) {
  const Object& object = pickle[id];
  std::vector<Member> members;
  if (object.kind == Object::kSequence) add_items(object.items, members);
  if (object.kind == Object::kCall) add_arguments(pickle, id, members);
  add_items(object.appended, members);
  for (size_t index = 0; index < object.entries.size(); index += 2) {
    members.push_back(
        {key_text(pickle[object.entries[index]], index / 2), object.entries[index + 1]});
    budget.spend(members.back().name.size());
  }
  // A state dict's own state is only the versions of its modules.
  if (!is_ordered_dict(pickle.global_name(object.callee))) members.push_back({"", object.state});
  std::erase_if(members, [](const Member& member) { return member.object == kNone; });
  budget.spend(sizeof(Member) * members.size());
  return members;
}

std::string class_name(const Pickle& pickle, ObjectId id) {
  ObjectId callee = pickle[id].callee;
  if (pickle.global_name(callee).ends_with("._reconstructor")) callee = pickle.item(id, 0);
  // The old stream keeps a module's class outside the pickle, as ("module", class, file, source).
  if (pickle[callee].kind == Object::kPersistent) callee = pickle.item(pickle.item(callee, 0), 1);
  std::vector<std::string> parts;
  for (const std::string_view part : split(pickle.global_name(callee), ".")) {
    if (part != "__torch__" && !part.starts_with("___torch_mangle_")) parts.emplace_back(part);
  }
  return join(parts, ".");
}

Datum Settings::of(ObjectId id, uint32_t depth) {
  constexpr uint32_t kDeepest = 8;
  constexpr uint32_t kMostObjects = 100'000;
  const Object& object = pickle_[id];
  if (++count_ > kMostObjects && depth > 0) return "…";
  if (object.kind == Object::kPlain || object.kind == Object::kGlobal) {
    budget_.spend(footprint(object.value));
    return object.value.is_null() ? "None" : object.value;
  }
  if (depth > kDeepest) return "…";
  const std::string_view callee = pickle_.global_name(object.callee);
  if (callee.starts_with("numpy.")) {
    const Datum number = callee.ends_with(".scalar") ? numpy_scalar(id) : Datum();
    return number.is_null() ? "(a NumPy object)" : number;
  }

  const std::vector<Member> members = members_of(pickle_, id, budget_);
  if (only_wraps(callee) && !members.empty()) return of(members[0].object, depth + 1);
  List items;
  Attributes fields;
  if (object.kind == Object::kCall && !is_ordered_dict(callee)) {
    add(fields, "class", class_name(pickle_, id));
  }
  for (const Member& member : members) {
    Datum setting = of(member.object, depth + 1);
    if (object.kind == Object::kSequence) {
      items.push_back(std::move(setting));
    } else if (member.name.empty() && setting.get<Attributes>()) {
      fields.insert(fields.end(), setting.fields().begin(), setting.fields().end());
    } else {
      add(fields, member.name.empty() ? "state" : member.name, std::move(setting));
    }
    if (count_ > kMostObjects) break;
  }
  return object.kind == Object::kSequence ? Datum(std::move(items)) : Datum(std::move(fields));
}

// scalar(dtype("f8"), bytes), which is how a checkpoint often has its best score.
Datum Settings::numpy_scalar(ObjectId id) const {
  const ObjectId dtype = pickle_.item(id, 0);
  const std::string_view code = pickle_[pickle_.item(dtype, 0)].value.as_text();
  if (code.size() != 2 || pickle_[pickle_.item(pickle_[dtype].state, 1)].value.as_text() == ">")
    return {};
  const std::string_view family = code[0] == 'f'   ? "float"
                                  : code[0] == 'i' ? "int"
                                  : code[0] == 'u' ? "uint"
                                                   : "";
  Tensor scalar{.type = type_named(cat(family, 8 * (code[1] - '0')))};
  const ObjectId data = pickle_.item(id, 1);
  if (const Range* bytes = pickle_[data].value.get<Range>()) {
    scalar.bytes = *bytes;
  } else {
    // Protocol 2 has no bytes, and spells them as _codecs.encode(text, "latin1").
    Bytes decoded;
    std::string_view text = pickle_[pickle_.item(data, 0)].value.as_text();
    while (!text.empty() && decoded.size() < sizeof(double))
      decoded.push_back(take_character(text));
    scalar.bytes = Range(std::move(decoded));
  }
  const TensorPtr tensor = seal(std::move(scalar));
  if (const std::optional<Ints> whole = read_ints(tensor, 1)) return whole->front();
  const std::optional<Floats> real = read_floats(tensor, 1);
  return real ? Datum(real->front()) : Datum();
}

}  // namespace netloupe::pytorch
