#include "weights/module_tree.h"

#include <algorithm>
#include <numeric>
#include <span>

#include "io/natural_order.h"
#include "io/text.h"

namespace netloupe::weights {
namespace {

constexpr size_t kDeepestModule = 32;
constexpr size_t kShortestStack = 3;
constexpr size_t kMostChildren = 200;
constexpr size_t kMostTypes = 40;

std::string without_digits(std::string_view text) {
  std::string rest(text);
  std::erase_if(rest, [](char letter) { return letter >= '0' && letter <= '9'; });
  return rest;
}

size_t mixed(size_t hash, std::string_view text) {
  return (hash * 31) + std::hash<std::string_view>()(text);
}

class TreeMaker {
 public:
  explicit TreeMaker(const Graph& graph) : graph_(graph) {}

  ModuleTree make() {
    tree_.sizes = tensor_sizes(graph_);
    tree_.module_of_value.resize(graph_.values.size());
    std::vector<ValueId> values(graph_.values.size());
    std::iota(values.begin(), values.end(), 0);
    std::ranges::stable_sort(values, [&](ValueId left, ValueId right) {
      return precedes_naturally(name_of(left), name_of(right));
    });
    fill(add({}), values, 0, 0);
    return std::move(tree_);
  }

 private:
  std::string_view name_of(ValueId value) const { return graph_.values[value].name; }
  Module& at(ModuleId id) { return tree_.modules[id]; }

  ModuleId add(Module module) {
    tree_.modules.push_back(std::move(module));
    return static_cast<ModuleId>(tree_.modules.size() - 1);
  }

  // The names of `values` agree up to `start`.
  void fill(ModuleId id, std::span<const ValueId> values, size_t start, size_t depth) {
    std::vector<ModuleId> children;
    while (!values.empty()) {
      const std::string_view name = name_of(values.front());
      const size_t dot = depth < kDeepestModule ? name.find('.', start) : std::string_view::npos;
      size_t count = 1;
      while (dot != std::string_view::npos && count < values.size() &&
             name_of(values[count]).starts_with(name.substr(0, dot + 1))) {
        ++count;
      }
      children.push_back(count == 1 ? add_tensor(values.front(), start)
                                    : add_module(values.first(count), start, depth));
      values = values.subspan(count);
    }
    at(id).repeats = repeats_among(children);
    adopt(id, in_pages(stacked(children)));
    for (const ModuleId child : children) {
      at(id).structure = mixed(at(id).structure + at(child).structure, at(child).label);
    }
  }

  ModuleId add_tensor(ValueId id, size_t start) {
    const Value& value = graph_.values[id];
    const TensorSize& size = tree_.sizes[id];
    Totals totals{1, size.bytes ? 0U : 1U, size.parameters.value_or(0), size.bytes.value_or(0)};
    if (!value.type_text().empty()) totals.types.push_back({value.type_text(), totals.bytes});
    return tree_.module_of_value[id] = add({
               .label = value.name.substr(start),
               .path = value.name,
               .value = id,
               .totals = totals,
               .structure = mixed(0, value.shape ? shape_text(*value.shape) : ""),
           });
  }

  // Its label takes in every level that all of its tensors share: "bert.encoder.layer".
  ModuleId add_module(std::span<const ValueId> values, size_t start, size_t depth) {
    std::string_view shared = name_of(values.front());
    for (const ValueId value : values) {
      shared = {shared.begin(), std::ranges::mismatch(shared, name_of(value)).in1};
    }
    const std::string_view path = shared.substr(0, shared.rfind('.'));
    const ModuleId id = add({.label = std::string(path.substr(start)), .path = path});
    fill(id, values, path.size() + 1, depth + 1);
    return id;
  }

  void adopt(ModuleId id, std::vector<ModuleId> children) {
    for (const ModuleId child : children) {
      at(child).parent = id;
      at(id).totals.add(at(child).totals);
    }
    at(id).children = std::move(children);
  }

  bool are_alike(ModuleId left, ModuleId right) {
    return at(left).structure == at(right).structure &&
           without_digits(at(left).label) == without_digits(at(right).label);
  }

  // Numbered children are repeats if they are of few kinds, unlike the steps of a sequence.
  uint32_t repeats_among(const std::vector<ModuleId>& children) {
    std::vector<size_t> kinds;
    for (const ModuleId child : children) {
      const std::string_view label = at(child).label;
      if (!parse_integer(label.substr(0, label.find('.')))) return 0;
      kinds.push_back(mixed(at(child).structure, without_digits(label)));
    }
    std::ranges::sort(kinds);
    const auto distinct = std::ranges::unique(kinds).begin() - kinds.begin();
    return 2 * distinct <= std::ssize(children) ? static_cast<uint32_t>(children.size()) : 0;
  }

  ModuleId add_run(std::span<const ModuleId> members, bool is_stack) {
    const auto end_label = [&](ModuleId id, bool is_first) {
      while (at(id).is_run) id = is_first ? at(id).children.front() : at(id).children.back();
      return at(id).label;
    };
    const ModuleId id = add({
        .label = cat(end_label(members.front(), true), " … ", end_label(members.back(), false)),
        .repeats = is_stack ? static_cast<uint32_t>(members.size()) : 0,
        .is_run = true,
    });
    adopt(id, in_pages({members.begin(), members.end()}));
    return id;
  }

  // Of neighbours that are alike, the first stands for all, and the others make one row.
  std::vector<ModuleId> stacked(std::span<const ModuleId> children) {
    std::vector<ModuleId> rows;
    while (!children.empty()) {
      size_t count = 1;
      while (count < children.size() && are_alike(children.front(), children[count])) ++count;
      if (count < kShortestStack) count = 1;
      rows.push_back(children.front());
      if (count > 1) rows.push_back(add_run(children.subspan(1, count - 1), true));
      children = children.subspan(count);
    }
    return rows;
  }

  // Keeps what one click opens to a bounded number of rows.
  std::vector<ModuleId> in_pages(std::vector<ModuleId> rows) {
    if (rows.size() <= kMostChildren) return rows;
    std::vector<ModuleId> pages;
    for (size_t first = 0; first < rows.size(); first += kMostChildren) {
      const size_t count = std::min(kMostChildren, rows.size() - first);
      pages.push_back(count == 1 ? rows[first]
                                 : add_run(std::span(rows).subspan(first, count), false));
    }
    return in_pages(std::move(pages));
  }

  const Graph& graph_;
  ModuleTree tree_;
};

}  // namespace

void Totals::add(const Totals& other) {
  tensors += other.tensors;
  unknown += other.unknown;
  parameters += other.parameters;
  bytes += other.bytes;
  for (const TypeBytes& added : other.types) {
    const auto known = std::ranges::find(types, added.type, &TypeBytes::type);
    if (known != types.end()) {
      known->bytes += added.bytes;
    } else if (types.size() < kMostTypes) {
      types.push_back(added);
    }
  }
  std::ranges::stable_sort(types, std::greater(), &TypeBytes::bytes);
}

ModuleTree module_tree(const Graph& graph) { return TreeMaker(graph).make(); }

}  // namespace netloupe::weights
