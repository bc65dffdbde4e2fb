// Writing elements at given places. Converters build the bounds of slices this way.
#include "analysis/shapes/rules.h"

namespace netloupe::shapes {

Terms scatter_nd(Operation& operation, Findings& findings) {
  if (!operation.has("shape")) return operation.fail();
  const Terms result = operation.terms("shape");
  const Terms* places = foldable(operation, 0, result);
  const Terms* updates = foldable(operation, 1, result);
  if (!places || !updates || result.size() != 1 || places->size() != updates->size()) return result;

  Terms elements(static_cast<size_t>(result[0].factor), 0);
  std::vector<bool> is_written(elements.size());
  for (size_t index = 0; index < places->size(); ++index) {
    const double place = (*places)[index].number();
    if (!(place >= 0 && place < result[0].factor)) return result;
    // Runtimes differ on whether a second write adds or replaces.
    const auto at = static_cast<size_t>(place);
    elements[at] = is_written[at] ? Term() : (*updates)[index];
    is_written[at] = true;
  }
  findings.elements = std::move(elements);
  return result;
}

}  // namespace netloupe::shapes
