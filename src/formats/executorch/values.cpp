#include "formats/executorch/values.h"

#include <algorithm>
#include <utility>

#include "formats/aten/scalar_type.h"

namespace netloupe::executorch {
namespace {

using schema::Content;

const schema::Value& value_at(const schema::Method& method, int64_t slot) {
  return flat::at(method.values(), slot, "a value's index", "values");
}

// The indexes in a list of integers or of tensors; nothing for any other value.
std::optional<Ints> listed_slots(const flat::Image& image, const schema::Value& value) {
  if (const auto* list = value.content_as_IntList()) return image.ints(list->items());
  if (const auto* list = value.content_as_TensorList()) return image.ints(list->items());
  if (const auto* list = value.content_as_OptionalTensorList()) return image.ints(list->items());
  return std::nullopt;
}

// Null for a tensor, and for a list of other values.
Datum plain_content(const flat::Image& image, const schema::Value& value) {
  if (const auto* number = value.content_as_Int()) return number->value();
  if (const auto* number = value.content_as_Double()) return number->value();
  if (const auto* flag = value.content_as_Bool()) return flag->value();
  if (const auto* text = value.content_as_String()) return flat::text(text->value());
  if (const auto* list = value.content_as_DoubleList()) return image.floats(list->items());
  if (const auto* list = value.content_as_BoolList()) return image.ints(list->items());
  return {};
}

uint64_t arena_offset(const schema::Allocation& allocation) {
  return uint64_t{allocation.offset_high()} << 32 | allocation.offset_low();
}

// Equal for two tensors that are the same elements in another shape.
std::string memory_key(const schema::Allocation& allocation, const Value& value) {
  return cat(allocation.arena(), " ", arena_offset(allocation), " ", value.type_text(), " ",
             element_count(*value.shape).value_or(0));
}

void describe_tensor(const flat::Image& image, const schema::Tensor& tensor, Value& value) {
  value.type = aten::scalar_type_numbered(tensor.scalar_type()).type;
  if (value.type == ElementType::kUnknown) value.type_label = cat("type ", tensor.scalar_type());
  value.shape = shape_of(image.ints(tensor.sizes()));
  if (tensor.info() && !flat::text(tensor.info()->name()).empty()) {
    value.name = flat::text(tensor.info()->name());
  }
  if (tensor.dynamism() == schema::Dynamism::Bounded) {
    add(value.properties, "dynamic shape", "the sizes are upper bounds");
  } else if (tensor.dynamism() == schema::Dynamism::Unbounded) {
    add(value.properties, "dynamic shape", "the sizes are an example, and have no bounds");
  }
  const Ints order = image.ints(tensor.dim_order());
  if (order == Ints{0, 2, 3, 1}) add(value.properties, "stored layout", "NHWC");
  if (!std::ranges::is_sorted(order)) add(value.properties, "dim order", order);
  if (const schema::Allocation* allocation = tensor.allocation()) {
    add(value.properties, "planned memory",
        cat("arena ", allocation->arena(), ", from byte ", count_text(arena_offset(*allocation))));
  }
}

}  // namespace

Datum stored_content(Program& program, const schema::Method& method, int64_t slot) {
  const auto content_of = [&](const schema::Value& value) {
    const schema::Tensor* tensor = value.content_as_Tensor();
    const TensorPtr data = tensor ? program.data_of(*tensor) : nullptr;
    const Datum content = data ? Datum(data) : plain_content(program.image(), value);
    program.image().budget().spend(footprint(content));
    return content;
  };
  const std::optional<Ints> slots = listed_slots(program.image(), value_at(method, slot));
  if (!slots) return content_of(value_at(method, slot));
  List items;
  for (const int64_t item : *slots) {
    items.push_back(item < 0 ? Datum() : content_of(value_at(method, item)));
  }
  return aten::list_setting(std::move(items));
}

Values::Values(Program& program, const schema::Method& method, GraphBuilder& graph)
    : program_(program),
      method_(method),
      graph_(graph),
      current_(flat::each(method.values()).size(), kNone),
      versions_(current_.size()) {}

uint32_t Values::checked(int64_t slot) const {
  return checked_index(slot, current_.size(), "a value's index", "values");
}

const schema::Value& Values::stored(int64_t slot) const { return value_at(method_, slot); }

Ints Values::members(int64_t slot) const {
  if (stored(slot).content_type() == Content::IntList) return {slot};
  Ints slots = listed_slots(program_.image(), stored(slot)).value_or(Ints{slot});
  std::erase(slots, -1);
  return slots;
}

bool Values::is_unwritten_tensor(int64_t slot) const {
  const schema::Tensor* tensor = stored(slot).content_as_Tensor();
  return tensor && latest(slot) == kNone && tensor->data_index() == 0 &&
         !(tensor->info() && tensor->info()->name());
}

Value Values::describe(int64_t slot) const {
  Value value;
  value.name = cat("value_", slot);
  if (const schema::Tensor* tensor = stored(slot).content_as_Tensor()) {
    describe_tensor(program_.image(), *tensor, value);
    return value;
  }
  switch (stored(slot).content_type()) {
    case Content::Int: value.type = ElementType::kInt64; break;
    case Content::Double: value.type = ElementType::kFloat64; break;
    case Content::Bool: value.type = ElementType::kBool; break;
    case Content::String: value.type = ElementType::kString; break;
    case Content::Null: value.type_label = "None"; return value;
    default: value.type_label = "list"; return value;
  }
  value.shape = Shape();
  return value;
}

ValueId Values::read(int64_t slot) {
  ValueId& id = current_[checked(slot)];
  if (id != kNone) return id;
  Value value = describe(slot);
  const schema::Tensor* tensor = stored(slot).content_as_Tensor();
  if (!tensor) {
    value.constant = true;
    add(value.properties, "value", stored_content(program_, method_, slot));
  } else if (TensorPtr data = within([&] { return program_.data_of(*tensor); }, "value ", slot)) {
    set_tensor(value, std::move(data));
    if (tensor->allocation()) add(value.properties, "variable", true);
  } else if (element_count(*value.shape) == 0U) {
    set_tensor(value, seal({.type = value.type, .dims = *sizes_of(*value.shape)}));
  } else {
    if (is_unwritten_tensor(slot)) id = read_view(*tensor, value);
    if (id != kNone) return id;
    add(value.properties, "variable", true);  // State or scratch space.
  }
  ++versions_[checked(slot)];
  return id = graph_.add_value(std::move(value));
}

// A reshape may leave no instruction: its result is planned where its operand lies. The node that
// wrote there then produces both.
ValueId Values::read_view(const schema::Tensor& tensor, Value view) {
  if (!tensor.allocation()) return kNone;
  const ValueId original = latest_by_memory_.find(memory_key(*tensor.allocation(), view));
  if (original == kNone) return kNone;
  const NodeId writer = graph_.value(original).producer;
  if (writer == kNone) return original;
  add(view.properties, "view of", graph_.value(original).name);
  view.quantization = graph_.value(original).quantization;
  const ValueId id = graph_.add_value(std::move(view));
  graph_.graph().nodes[writer].outputs.push_back(
      {.name = "view", .values = {id}, .implicit = true});
  return id;
}

aten::Argument Values::read_argument(int64_t slot) {
  if (latest(slot) != kNone || stored(slot).content_as_Tensor()) return {.values = {read(slot)}};
  if (const std::optional<Ints> slots = listed_slots(program_.image(), stored(slot))) {
    return read_list(*slots);
  }
  return {.setting = stored_content(program_, method_, slot)};
}

aten::Argument Values::read_list(const Ints& slots) {
  aten::Argument list;
  List items;
  for (const int64_t slot : slots) {
    if (slot >= 0 && (latest(slot) != kNone || stored(slot).content_as_Tensor())) {
      list.values.push_back(read(slot));
      items.emplace_back(graph_.value(list.values.back()).name);
    } else {
      items.push_back(slot < 0 ? Datum() : plain_content(program_.image(), stored(slot)));
    }
    program_.image().budget().spend(footprint(items.back()));
  }
  if (slots.empty() || list.values.size() < slots.size()) {
    list.setting = aten::list_setting(std::move(items));
  }
  return list;
}

ValueId Values::write(int64_t slot, NodeId writer) {
  Value value = describe(slot);
  const uint32_t version = versions_[checked(slot)]++;
  if (version > 0) value.name = cat(value.name, "_v", version);
  value.producer = writer;
  const ValueId id = graph_.add_value(std::move(value));
  const schema::Tensor* tensor = stored(slot).content_as_Tensor();
  if (tensor && tensor->allocation()) {
    latest_by_memory_.assign(memory_key(*tensor->allocation(), graph_.value(id)), id);
  }
  return current_[checked(slot)] = id;
}

}  // namespace netloupe::executorch
