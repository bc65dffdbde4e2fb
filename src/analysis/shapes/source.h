// Evaluates the sources of docs/operators.md: "@strides", "$1|@axes", "#0[2]*#0[3]".
#pragma once

#include <string_view>
#include <vector>

#include "analysis/shapes/fact.h"

namespace netloupe::shapes {

struct Argument {
  enum State : uint8_t { kAbsent, kUnknown, kKnown };

  State state = kAbsent;
  Terms terms;  // Some may be unknown, although their count is known.
  std::string_view text;
};

// The node that calls a function, from which the function's own nodes may take attributes.
struct CallSite {
  const Node& node;
  const CallSite* outer;
};

struct Sources {
  // `name` is the parameter's, for which a bare "@" stands.
  Argument evaluate(const Datum& source, std::string_view name) const;
  // Nothing if the source is absent.
  std::optional<ElementType> evaluate_type(const Datum& source) const;
  // Null for an input that the node lacks.
  const Fact* input(int64_t position) const;

  // Follows an attribute that is forwarded ("@name"); null if that leads nowhere.
  const Datum* attribute(std::string_view name) const;

  const Node& node;
  const CallSite* call_site;
  std::vector<ValueId> inputs;
  const Facts& facts;
  Symbols& symbols;
};

// Whether two names are the same but for letter case and underscores. `plain` has neither.
bool is_spelling_of(std::string_view name, std::string_view plain);

}  // namespace netloupe::shapes
