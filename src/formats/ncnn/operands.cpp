#include "formats/ncnn/operands.h"

#include <algorithm>
#include <utility>

#include "io/text.h"

namespace netloupe::ncnn {

std::vector<Port> input_ports(const Operator* schema, const std::vector<ValueId>& unnamed,
                              std::vector<NamedOperand> named) {
  std::vector<Port> ports;
  auto next = unnamed.begin();
  for (const PortSchema& known : schema ? std::span(schema->inputs) : std::span<PortSchema>()) {
    Port& port = ports.emplace_back(Port{.name = known.name});
    const auto namesake = std::ranges::find(named, known.name, &NamedOperand::name);
    if (namesake != named.end()) {
      port.values.push_back(namesake->value);
      named.erase(namesake);
    } else if (next != unnamed.end()) {
      const auto end = known.variadic ? unnamed.end() : next + 1;
      port.values.assign(next, end);
      next = end;
    }
  }
  while (!ports.empty() && ports.back().values.empty()) ports.pop_back();

  for (; next != unnamed.end(); ++next) {
    const std::string name = unnamed.size() == 1 ? "input" : cat("input ", next - unnamed.begin());
    ports.push_back({.name = name, .values = {*next}});
  }
  for (NamedOperand& operand : named) {
    ports.push_back({.name = std::move(operand.name), .values = {operand.value}});
  }
  return ports;
}

}  // namespace netloupe::ncnn
