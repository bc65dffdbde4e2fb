// Where a parameter's value comes from, as a table spells it: "@strides", "$1|@axes",
// "#0[2]*#0[3]". It is parsed once, and evaluated for each node. docs/operators.md has the syntax.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ops/canonical_op.h"
#include "ops/fact.h"

namespace netloupe::ops {

// The node that calls a function, from which the function's own nodes may take attributes.
struct CallSite {
  const Node& node;
  const CallSite* outer;
};

// What an expression can refer to.
struct NodeContext {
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

class Expression {
 public:
  // A bare "@" stands for the attribute that has the parameter's name. A part that can't be parsed
  // evaluates as absent.
  static Expression parse(const Datum& source, std::string_view parameter);

  Argument evaluate(const NodeContext& context) const;
  // Reads it as an element type, in which "$1" is that input's type. Nothing if it is absent.
  std::optional<ElementType> evaluate_type(const NodeContext& context) const;

  // The first part that could not be parsed; empty if all could.
  std::string_view malformed_part() const;

 private:
  enum class Form : uint8_t {
    kLiteral,
    kMalformed,
    kAttribute,   // "@name"
    kElements,    // "$1"
    kShape,       // "#1"
    kSelection,   // "…[0,2:]"
    kArithmetic,  // "…*…+…"
    kFirstOf,     // "…|…"
    kRow,         // […, …]
    kMap,         // {"from": …, "key": …}
  };
  // One item, or the items from `first` up to `end`.
  struct Stretch {
    int64_t first = 0;
    std::optional<int64_t> end;
    bool is_single = false;
  };

  static Expression parse_choices(std::string_view text, std::string_view parameter);
  static Expression parse_arithmetic(std::string_view text, std::string_view parameter);
  static Expression parse_word(std::string_view word, std::string_view parameter);
  static Expression parse_selection(Expression from, std::string_view text);
  static Expression malformed(std::string_view text);

  Argument select(const Argument& from) const;
  Argument calculate(const NodeContext& context) const;
  Argument concatenate(const NodeContext& context) const;
  // Of a map: the part that its key chooses. Null if the key is unknown.
  const Expression* look_up(const NodeContext& context) const;

  Form form_ = Form::kLiteral;
  Argument literal_;
  std::string text_;  // An attribute's name, or the signs between the parts of arithmetic.
  std::string key_;   // Of a part of a map.
  int64_t position_ = 0;
  std::vector<Stretch> stretches_;
  std::vector<Expression> parts_;
};

}  // namespace netloupe::ops
