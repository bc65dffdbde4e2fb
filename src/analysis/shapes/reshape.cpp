// Kinds that rearrange axes.
#include <algorithm>

#include "analysis/shapes/rules.h"

namespace netloupe::shapes {
namespace {

// For kinds that leave the elements in their order.
Terms with_same_elements(Operation& operation, Findings& findings, Terms result) {
  if (const Terms* elements = foldable(operation, 0, result)) findings.elements = *elements;
  return result;
}

// A place between axes, from 0 to the rank. Negative ones count from the end.
size_t boundary(Operation& operation, std::string_view name, int64_t otherwise, size_t rank) {
  const auto count = static_cast<int64_t>(rank);
  const int64_t place = operation.integer(name, otherwise);
  return static_cast<size_t>(std::clamp<int64_t>(place < 0 ? place + count : place, 0, count));
}

}  // namespace

Terms reshape(Operation& operation, Findings& findings) {
  const Argument target = operation.argument("shape");
  if (target.state != Argument::kKnown || !target.text.empty()) return operation.fail();
  const std::optional<Terms>& input = operation.operand(0).shape;
  const bool zero_copies = !operation.flag("literal_zero");
  Terms result;
  if (operation.integer("axis", 0) != 0) {
    result = operation.shape(0);
    result.resize(boundary(operation, "axis", 0, result.size()));
  }
  append(result, target.terms);

  Term* rest = nullptr;
  for (size_t axis = 0; axis < result.size(); ++axis) {
    Term& size = result[axis];
    if (size == 0 && zero_copies) {
      size = input && axis < input->size() ? (*input)[axis] : Term();
    } else if (size == -1) {
      if (rest) return operation.fail();
      size = 1;
      rest = &size;
    }
  }
  const Term count = input ? product(*input) : Term();
  const Term others = product(result);
  if (rest) *rest = exact_quotient(count, others);
  if (count.is_number() && others.is_number() && (rest ? rest->is_unknown() : count != others)) {
    return operation.fail();
  }
  return with_same_elements(operation, findings, std::move(result));
}

Terms flatten(Operation& operation, Findings& findings) {
  const std::span<const Term> input = operation.shape(0);
  const size_t first = boundary(operation, "axis", 1, input.size());
  if (!operation.has("end_axis")) {
    return with_same_elements(operation, findings,
                              {product(input.first(first)), product(input.subspan(first))});
  }
  const size_t end = operation.axis("end_axis", -1, input.size()) + 1;
  if (operation.failed() || end <= first) return operation.fail();
  Terms result;
  append(result, input.first(first));
  result.push_back(product(input.subspan(first, end - first)));
  append(result, input.subspan(end));
  return with_same_elements(operation, findings, std::move(result));
}

Terms squeeze(Operation& operation, Findings& findings) {
  const Terms& input = operation.shape(0);
  const std::vector<size_t> axes = operation.axes("axes", input.size());
  Terms result;
  for (size_t axis = 0; axis < input.size(); ++axis) {
    const Term& size = input[axis];
    const bool is_listed = std::ranges::contains(axes, axis);
    if (axes.empty() ? !size.is_number() : is_listed && size.is_number() && size != 1) {
      return operation.fail();
    }
    if (axes.empty() ? size != 1 : !is_listed) result.push_back(size);
  }
  return with_same_elements(operation, findings, std::move(result));
}

Terms unsqueeze(Operation& operation, Findings& findings) {
  const Terms& input = operation.shape(0);
  Terms result(input.size() + operation.terms("axes").size());
  const std::vector<size_t> axes = operation.axes("axes", result.size());
  if (!operation.has("axes")) return operation.fail();
  size_t next = 0;
  for (size_t axis = 0; axis < result.size(); ++axis) {
    const bool is_new = std::ranges::contains(axes, axis);
    if (!is_new && next == input.size()) return operation.fail();
    result[axis] = is_new ? 1 : input[next++];
  }
  return with_same_elements(operation, findings, std::move(result));
}

Terms transpose(Operation& operation, Findings& findings) {
  const Terms& input = operation.shape(0);
  std::vector<size_t> order = operation.axes("order", input.size());
  if (order.empty()) {
    for (size_t axis = input.size(); axis-- > 0;) order.push_back(axis);
  }
  if (operation.failed() || order.size() != input.size()) return operation.fail();
  Terms result;
  result.reserve(order.size());
  for (const size_t axis : order) result.push_back(input[axis]);

  if (const Terms* elements = foldable(operation, 0, result)) {
    const Floats own_strides = strides_of(input);
    Floats strides;
    for (const size_t axis : order) strides.push_back(own_strides[axis]);
    findings.elements = strided(*elements, result, strides);
  }
  return result;
}

Terms tile(Operation& operation, Findings& /*findings*/) {
  const Terms& input = operation.shape(0);
  const Terms repeats = operation.terms("repeats");
  if (!operation.has("repeats")) return operation.fail();
  // One unknown number says nothing of the other axes.
  if (repeats.size() == 1 && repeats[0].is_unknown())
    return Terms(std::max<size_t>(input.size(), 1));
  Terms result(std::max(input.size(), repeats.size()), 1);
  for (const Terms* factors : {&input, &repeats}) {
    Term* size = result.data() + (result.size() - factors->size());
    for (const Term& factor : *factors) {
      *size = *size * factor;
      ++size;
    }
  }
  return result;
}

Terms shape(Operation& operation, Findings& findings) {
  const std::optional<Terms>& input = operation.operand(0).shape;
  const std::string_view measure = operation.text("measure");
  if (!input) return measure.empty() ? Terms(1) : Terms();
  Terms& elements = findings.elements.emplace();
  if (!measure.empty()) {
    elements.push_back(measure == "rank" ? static_cast<double>(input->size()) : product(*input));
    return {};
  }
  const std::vector<size_t> order = operation.axes("order", input->size());
  const size_t count = order.empty() ? input->size() : order.size();
  const size_t end = boundary(operation, "end", static_cast<int64_t>(count), count);
  for (size_t at = boundary(operation, "start", 0, count); at < end && !operation.failed(); ++at) {
    elements.push_back((*input)[order.empty() ? at : order[at]]);
  }
  return {static_cast<double>(elements.size())};
}

Terms set_axis(Operation& operation, Findings& /*findings*/) {
  Terms result = operation.shape(0);
  const bool inserts = operation.flag("insert");
  const size_t axis = operation.axis("axis", -1, result.size() + (inserts ? 1 : 0));
  if (operation.failed()) return {};
  if (inserts) result.insert(result.begin() + static_cast<ptrdiff_t>(axis), Term());
  result[axis] = operation.term("size", {});
  return result;
}

}  // namespace netloupe::shapes
