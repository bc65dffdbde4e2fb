#include "ops/canonicalize.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "io/text.h"

namespace netloupe::ops {
namespace {

// What vendors call an operation, where that is more than another spelling of its name.
constexpr std::pair<std::string_view, Op> kSynonyms[] = {{"sum", Op::kAdd},
                                                         {"prod", Op::kMul},
                                                         {"realdiv", Op::kDiv},
                                                         {"floormod", Op::kMod},
                                                         {"minimum", Op::kMin},
                                                         {"maximum", Op::kMax},
                                                         {"select", Op::kWhere},
                                                         {"swish", Op::kSilu},
                                                         {"sum", Op::kReduceSum},
                                                         {"add", Op::kReduceSum},
                                                         {"prod", Op::kReduceProd},
                                                         {"mul", Op::kReduceProd},
                                                         {"min", Op::kReduceMin},
                                                         {"minimum", Op::kReduceMin},
                                                         {"max", Op::kReduceMax},
                                                         {"maximum", Op::kReduceMax},
                                                         {"mean", Op::kReduceMean},
                                                         {"max", Op::kMaxPool},
                                                         {"average", Op::kAveragePool}};

// The operation of that name that has the same shape rule; else the family itself.
Op member_named(Op family, std::string_view name, size_t operand_count) {
  const auto fits = [&](Op op) {
    const Op own = family_of(op);
    // On one operand, these two rules agree.
    const bool both_keep_shape = (own == Op::kSame || own == Op::kElementwise) &&
                                 (family == Op::kSame || family == Op::kElementwise);
    return own == family || (both_keep_shape && operand_count == 1);
  };
  for (const OpInfo& each : all_ops()) {
    if (same_spelling(name, each.name) && fits(each.op)) return each.op;
  }
  for (const auto& [synonym, op] : kSynonyms) {
    if (same_spelling(name, synonym) && fits(op)) return op;
  }
  return family;
}

Op exact_op(const CanonicalOp& op, const Node& node) {
  if (op.has(Param::kOperation)) {
    return member_named(op.family(), op.text(Param::kOperation), op.operands.size());
  }
  if (op.op == Op::kElementwise || op.op == Op::kReduce) {
    return member_named(op.op, node.title(), op.operands.size());
  }
  return op.op == Op::kIdentity && op.declared_output(0).type ? Op::kCast : op.op;
}

ValueId input_at(const NodeContext& context, double position) {
  const bool exists = position >= 0 && position < static_cast<double>(context.inputs.size());
  return exists ? context.inputs[static_cast<size_t>(position)] : kNone;
}

void add_operands(CanonicalOp& op, const NodeContext& context) {
  op.operands.reserve(context.inputs.size());
  if (!op.has(Param::kInputs)) {
    for (const ValueId id : context.inputs) op.operands.push_back({id});
    return;
  }
  for (const SymbolicDim& position : op.argument(Param::kInputs).numbers) {
    op.operands.push_back({input_at(context, position.number())});
  }
}

void assign_roles(CanonicalOp& op, const NodeContext& context) {
  const std::span<const OperandRole> roles = info(op.op).roles;
  for (size_t index = 0; index < op.operands.size() && !roles.empty(); ++index) {
    op.operands[index].role = index < roles.size() ? roles[index] : OperandRole::kParameter;
  }
  const ValueId residual = input_at(context, op.number(Param::kResidual, -1).value_or(-1));
  if (residual == kNone) return;
  if (op.operands.size() > roles.size() && op.operands.back().value == residual) {
    op.operands.pop_back();
  }
  if (op.operands.size() < roles.size())
    op.operands.resize(roles.size(), {kNone, OperandRole::kParameter});
  op.operands.push_back({residual, OperandRole::kResidual});
}

void declare_outputs(Settings& settings, const ParsedEntry& entry, const ParsedEntry& lowered,
                     const NodeContext& context, size_t count) {
  const auto& types = lowered.gives(Param::kType) ? lowered.types : entry.types;
  const auto& shapes = lowered.gives(Param::kOutputs) ? lowered.shapes : entry.shapes;
  if (types.empty() && shapes.empty()) return;
  settings.outputs.resize(count);
  for (size_t index = 0; index < count; ++index) {
    DeclaredOutput& output = settings.outputs[index];
    if (!types.empty()) {
      output.type = types[std::min(index, types.size() - 1)].evaluate_type(context);
    }
    if (index < shapes.size() && shapes[index]) {
      output.shape = shapes[index]->evaluate(context);
      if (!output.shape.has_numbers()) output.shape = {Argument::kUnknown};
    }
  }
}

void add_arguments(Settings& settings, const ParsedEntry& entry, const ParsedEntry& lowered,
                   const NodeContext& context) {
  for (const ParsedEntry* source : {&entry, &lowered}) {
    for (const auto& [parameter, expression] : source->parameters) {
      if (source == &entry && lowered.gives(parameter)) continue;
      Argument given = expression.evaluate(context);
      if (given.state != Argument::kAbsent) {
        settings.arguments.emplace_back(parameter, std::move(given));
      }
    }
  }
}

void add_all(ParsedEntry& entry, std::span<const Attribute> parameters) {
  for (const Attribute& given : parameters) {
    if (const std::optional<Param> parameter = parameter_named(given.name)) {
      entry.add(*parameter, given.value);
    }
  }
}

}  // namespace

void ParsedEntry::add(Param parameter, const Datum& source) {
  if (gives(parameter)) return;
  given.set(std::to_underlying(parameter));
  const std::string_view name = name_of(parameter);
  if (parameter == Param::kOutputs) {
    for (const Datum& item : source.items()) {
      shapes.emplace_back();
      if (!item.is_null()) shapes.back() = Expression::parse(item, name);
    }
  } else if (parameter == Param::kType) {
    for (const Datum& item : source.items()) types.push_back(Expression::parse(item, name));
    if (const auto* numbers = source.get<Ints>()) {
      for (const int64_t number : *numbers) types.push_back(Expression::parse(number, name));
    }
    if (types.empty() && !source.is_null()) types.push_back(Expression::parse(source, name));
  } else {
    parameters.emplace_back(parameter, Expression::parse(source, name));
  }
}

Canonicalizer::KnownEntry& Canonicalizer::entry_for(const Operator* schema) {
  const auto [place, is_new] = entries_.try_emplace(schema);
  ParsedEntry& parsed = place->second.parsed;
  if (is_new && schema) {
    parsed.op = op_named(schema->kind);
    add_all(parsed, schema->parameters.fields());
    for (const AttributeSchema& attribute : schema->attributes) {
      if (attribute.entry["weights"].as_int() == 1)
        parsed.weight_attributes.push_back(attribute.name);
    }
  }
  return place->second;
}

// A model has few different settings, so this saves most of the memory that they would take.
std::shared_ptr<const Settings> Canonicalizer::share_settings(KnownEntry& entry) const {
  constexpr size_t kMostRecent = 8;
  if (settings_.arguments.empty() && settings_.outputs.empty()) return nullptr;
  for (const std::shared_ptr<const Settings>& earlier : std::views::reverse(entry.recent)) {
    if (*earlier == settings_) return earlier;
  }
  if (entry.recent.size() == kMostRecent) entry.recent.erase(entry.recent.begin());
  return entry.recent.emplace_back(std::make_shared<const Settings>(settings_));
}

CanonicalOp Canonicalizer::canonicalize(const Graph& graph, const NodeContext& context,
                                        size_t output_count) {
  const Operator* schema = context.node.schema;
  KnownEntry& known = entry_for(schema);
  const ParsedEntry& entry = known.parsed;
  const std::string_view kind = schema ? std::string_view(schema->kind) : "";
  OpSpec spec{.kind = std::string(kind)};
  if (lower_) lower_(graph, context.node, spec);
  ParsedEntry lowered;
  add_all(lowered, spec.parameters);

  settings_.arguments.clear();
  settings_.outputs.clear();
  add_arguments(settings_, entry, lowered, context);
  declare_outputs(settings_, entry, lowered, context, output_count);

  CanonicalOp op{.op = spec.kind == kind ? entry.op : op_named(spec.kind),
                 .settings = share_settings(known)};
  add_operands(op, context);
  op.op = exact_op(op, context.node);
  assign_roles(op, context);
  for (const std::string_view name : entry.weight_attributes) {
    const auto* weights = context.node.attribute(name).get<Floats>();
    if (weights) op.attribute_weights += static_cast<uint32_t>(weights->size());
  }
  return op;
}

void widen(CanonicalOp& op, const CanonicalOp& other) {
  if (op.op != other.op) op.op = op.family() == other.family() ? op.family() : Op::kUnknown;
  if (op.settings == other.settings) return;
  Settings common = op.settings ? *op.settings : Settings();
  for (auto& [parameter, given] : common.arguments) {
    if (given != other.argument(parameter)) given = {Argument::kUnknown};
  }
  if (other.settings) {
    for (const auto& [parameter, given] : other.settings->arguments) {
      if (!op.has(parameter))
        common.arguments.emplace_back(parameter, Argument{Argument::kUnknown});
    }
  }
  op.settings = std::make_shared<const Settings>(std::move(common));
}

}  // namespace netloupe::ops
