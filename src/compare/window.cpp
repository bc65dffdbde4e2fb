#include "compare/window.h"

#include <algorithm>

#include "ops/resolved.h"

namespace netloupe::compare {
namespace {

// All starts, then all ends. Nothing if they are unknown, or if it pads other axes too.
std::optional<Ints> spatial_pads(const simplify::Dataflow& flow, NodeId pad, NodeId user) {
  if (!has_window(flow.op(user))) return std::nullopt;
  const ops::CanonicalOp& window = flow.op(user);
  const ValueId data = window.operand(size_t{0});
  if (data == kNone || flow.source_layer(data) != pad || window.flag(ops::Param::kTransposed)) {
    return std::nullopt;
  }
  const Ints all = find(ops::resolved_parameters(flow.graph(), flow.op(pad)), "pads").as_ints();
  const size_t rank = all.size() / 2;
  const size_t spatial = ops::resolved_window(flow.graph(), window).kernel.size();
  if (spatial == 0 || rank <= spatial) return std::nullopt;

  const size_t first = rank - spatial - (window.has_channels_last() ? 1 : 0);
  Ints pads;
  for (size_t index = 0; index < 2 * rank; ++index) {
    const bool is_spatial = index % rank >= first && index % rank < first + spatial;
    if (is_spatial) pads.push_back(all[index]);
    if (all[index] < 0 || all[index] > INT32_MAX || (!is_spatial && all[index] != 0)) {
      return std::nullopt;
    }
  }
  return pads;
}

}  // namespace

bool has_window(const ops::CanonicalOp& op) {
  return op.op == ops::Op::kConvolution || op.family() == ops::Op::kPool;
}

bool pads_its_users(const simplify::Dataflow& flow, NodeId pad) {
  const auto takes_pad = [&](NodeId user) { return spatial_pads(flow, pad, user).has_value(); };
  if (flow.sole_user(pad) != kNone) return takes_pad(flow.sole_user(pad));
  const ValueId result = flow.first_result(pad);
  const std::vector<NodeId>& users = flow.graph().values[result].consumers;
  return !users.empty() && !flow.is_graph_output(result) && std::ranges::all_of(users, takes_pad);
}

void add_pad(const simplify::Dataflow& flow, NodeId pad, NodeId user, Attributes& parameters) {
  const Ints own = find(parameters, "pads").as_ints();
  Ints pads = spatial_pads(flow, pad, user).value_or(Ints{});
  if (pads.size() != own.size()) return;
  for (size_t index = 0; index < pads.size(); ++index) pads[index] += own[index];
  set(parameters, "pads", std::move(pads));

  const Attributes padding = ops::resolved_parameters(flow.graph(), flow.op(pad));
  const std::string_view mode = find(padding, "mode").as_text();
  const double value = find(padding, "value").as_float().value_or(0);
  if (!mode.empty() && mode != "constant") {
    set(parameters, "padded with", mode);
  } else if (value != 0) {
    set(parameters, "padded with", value);
  }
}

}  // namespace netloupe::compare
