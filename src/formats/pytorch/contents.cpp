#include "formats/pytorch/contents.h"

#include <utility>

#include "formats/pytorch/members.h"
#include "io/error.h"

namespace netloupe::pytorch {
namespace {

// For each object, whether a tensor can be reached from it.
Bytes leads_to_tensors(const Pickle& pickle, Budget& budget) {
  const auto count = static_cast<ObjectId>(pickle.objects.size());
  std::vector<std::vector<ObjectId>> holders(count);
  std::vector<ObjectId> pending;
  Bytes leads(count);
  for (ObjectId id = 0; id < count; ++id) {
    if (is_tensor(pickle, id)) {
      leads[id] = 1;
      pending.push_back(id);
    } else if (pickle[id].kind != Object::kPlain) {
      for (const Member& member : members_of(pickle, id, budget))
        holders[member.object].push_back(id);
    }
  }
  while (!pending.empty()) {
    const ObjectId id = pending.back();
    pending.pop_back();
    for (const ObjectId holder : holders[id]) {
      if (std::exchange(leads[holder], 1) == 0) pending.push_back(holder);
    }
  }
  return leads;
}

std::string joined(const std::string& path, std::string_view name) {
  return path.empty() || name.empty() ? cat(path, name) : cat(path, ".", name);
}

class ContentsWalker {
 public:
  ContentsWalker(const Pickle& pickle, const FindStorage& find_storage, Budget& budget)
      : pickle_(pickle),
        find_storage_(find_storage),
        budget_(budget),
        settings_(pickle, budget),
        leads_(leads_to_tensors(pickle, budget)),
        is_open_(pickle.objects.size()) {}

  Contents walk(const std::string& root_name) {
    visit(pickle_.root, root_name, nullptr, 0);
    return std::move(contents_);
  }

 private:
  // `module` describes the innermost torch.nn.Module around the object, if there is one.
  void visit(ObjectId id, const std::string& path, const Attributes* module, uint32_t depth) {
    budget_.spend(sizeof(Attribute) + path.size());
    if (is_open_[id] != 0) return;  // It contains itself.
    limits::kNesting.check(depth);
    if (is_tensor(pickle_, id)) return add_tensor(id, path, module);
    const bool is_plain_root = depth == 0 && !pickle_[id].entries.empty();
    if (leads_[id] == 0 && !is_plain_root) {
      if (!module) add(contents_.settings, path.empty() ? "content" : path, settings_.of(id));
      return;
    }
    is_open_[id] = 1;
    if (pickle_.entry(pickle_[id].state, "training") != kNone) {
      visit_module(id, path, depth);
    } else {
      for (const Member& member : members_of(pickle_, id, budget_)) {
        visit(member.object, joined(path, member.name), module, depth + 1);
      }
    }
    is_open_[id] = 0;
  }

  // The names are those of a state dict, which leaves out the three dictionaries of a module.
  void visit_module(ObjectId id, const std::string& path, uint32_t depth) {
    contents_.has_modules = true;
    const std::vector<Member> members = members_of(pickle_, pickle_[id].state, budget_);
    Attributes settings;
    for (const Member& member : members) {
      const Object& object = pickle_[member.object];
      const bool is_simple = object.kind == Object::kSequence || !object.value.is_null();
      if (is_simple && leads_[member.object] == 0 && !member.name.starts_with('_') &&
          member.name != "training") {
        add(settings, member.name, settings_.of(member.object));
      }
    }
    Attributes module{{"module", class_name(pickle_, id)}};
    if (!settings.empty()) add(module, "module's settings", std::move(settings));
    for (const Member& member : members) {
      const bool is_left_out =
          member.name == "_modules" || member.name == "_parameters" || member.name == "_buffers";
      visit(member.object, is_left_out ? path : joined(path, member.name), &module, depth + 1);
    }
  }

  void add_tensor(ObjectId id, const std::string& path, const Attributes* module) {
    Value value = within([&] { return *rebuild_tensor(pickle_, id, find_storage_); }, "tensor ",
                         in_quotes(path));
    value.name = path.empty() ? "tensor" : path;
    if (module) value.properties = *module;
    budget_.spend(sizeof value + sizeof(Tensor) + sizeof(Dim) * value.shape->size() +
                  footprint(value.properties));
    limits::kValues.check(contents_.tensors.size() + 1);
    contents_.tensors.push_back(std::move(value));
  }

  const Pickle& pickle_;
  const FindStorage& find_storage_;
  Budget& budget_;
  Settings settings_;
  Bytes leads_;
  Bytes is_open_;
  Contents contents_;
};

}  // namespace

Contents contents_of(const Pickle& pickle, const FindStorage& find_storage,
                     const std::string& root_name, Budget& budget) {
  return ContentsWalker(pickle, find_storage, budget).walk(root_name);
}

}  // namespace netloupe::pytorch
