#include "view/groups/stacks.h"

#include <algorithm>
#include <functional>

#include "sort/sort.h"

namespace netloupe::view {
namespace {

constexpr size_t kFewestMembers = 3;

// The finaliser of SplitMix64.
uint64_t mixed(uint64_t hash) {
  hash = (hash ^ hash >> 30) * 0xbf58476d1ce4e5b9;
  hash = (hash ^ hash >> 27) * 0x94d049bb133111eb;
  return hash ^ hash >> 31;
}

// Sums of hashes, since parallel branches may come in any order.
struct Fingerprint {
  uint64_t operators = 0;
  uint64_t with_weights = 0;
};

Fingerprint fingerprint_of(const Graph& graph, const Sequence& sequence, const Run& run) {
  Fingerprint sum;
  for (uint32_t position = run.begin; position < run.end; ++position) {
    const Step& step = sequence.steps[position];
    uint64_t hash = mixed(std::hash<std::string_view>{}(step.label(graph)));
    sum.operators += hash;
    for (const ValueId id : step.weights(graph)) {
      const Value& weight = graph.values[id];
      hash = mixed(hash + static_cast<uint64_t>(weight.type));
      if (!weight.shape) continue;
      for (const Dim& dim : *weight.shape) hash = mixed(hash + static_cast<uint64_t>(dim.size));
    }
    sum.with_weights += hash;
  }
  return sum;
}

struct Mode {
  uint64_t value = 0;
  size_t count = 0;
};

Mode most_common(std::vector<uint64_t> values) {
  merge_sort(values);
  Mode mode;
  for (size_t first = 0, end = 0; first < values.size(); first = end) {
    while (end < values.size() && values[end] == values[first]) ++end;
    if (end - first > mode.count) mode = {values[first], end - first};
  }
  return mode;
}

// Whether the parts are enough alike. If so, it marks those that differ.
bool compare_members(const Graph& graph, const Sequence& sequence, std::vector<Part>& parts,
                     Stack& stack) {
  std::vector<uint64_t> operators;
  std::vector<uint64_t> with_weights;
  for (size_t index = stack.begin; index < stack.end; ++index) {
    const Fingerprint fingerprint = fingerprint_of(graph, sequence, parts[index].run);
    operators.push_back(fingerprint.operators);
    with_weights.push_back(fingerprint.with_weights);
  }
  const size_t alike = most_common(operators).count;
  if (alike < 2 || 3 * alike < operators.size()) return false;

  stack.sizes_vary = 2 * most_common(with_weights).count <= alike;
  const std::vector<uint64_t>& compared = stack.sizes_vary ? operators : with_weights;
  const uint64_t usual = most_common(compared).value;
  for (size_t index = stack.begin; index < stack.end; ++index) {
    parts[index].differs = compared[index - stack.begin] != usual;
    if (!parts[index].differs) stack.typical = index;
  }
  return true;
}

}  // namespace

std::vector<Stack> find_stacks(const Graph& graph, const Sequence& sequence,
                               std::vector<Part>& parts) {
  std::vector<Stack> stacks;
  for (size_t begin = 0, end = 0; begin < parts.size(); begin = end) {
    while (end < parts.size() && parts[end].family == parts[begin].family) ++end;
    if (parts[begin].family.empty() || end - begin < kFewestMembers) continue;
    Stack stack{begin, end};
    if (compare_members(graph, sequence, parts, stack)) stacks.push_back(stack);
  }
  return stacks;
}

}  // namespace netloupe::view
