// Writing elements at given places. Converters build the bounds of slices this way.
#include "analysis/shapes/rules.h"

namespace netloupe::shapes {

SymbolicDims scatter_nd(RuleContext& context, Findings& findings) {
  if (!context.has(Param::kShape)) return context.fail();
  const SymbolicDims result = context.numbers(Param::kShape);
  const SymbolicDims* places = foldable(context, 0, result);
  const SymbolicDims* updates = foldable(context, 1, result);
  if (!places || !updates || result.size() != 1 || places->size() != updates->size()) return result;

  SymbolicDims elements(static_cast<size_t>(result[0].factor), 0);
  std::vector<bool> is_written(elements.size());
  for (size_t index = 0; index < places->size(); ++index) {
    const double place = (*places)[index].number();
    if (!(place >= 0 && place < result[0].factor)) return result;
    // Runtimes differ on whether a second write adds or replaces.
    const auto at = static_cast<size_t>(place);
    elements[at] = is_written[at] ? SymbolicDim() : (*updates)[index];
    is_written[at] = true;
  }
  findings.elements = std::move(elements);
  return result;
}

}  // namespace netloupe::shapes
