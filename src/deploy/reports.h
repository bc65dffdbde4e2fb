// What the viewer and the command are told of memory, a target and a cut.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/model.h"
#include "seam/record.h"

namespace netloupe::api {

struct SizedValue {
  ValueId id;
  std::string_view name, dtype;
  std::string shape;  // Empty if it is unknown.
  std::optional<uint64_t> bytes;
  NETLOUPE_RECORD(SizedValue, id, name, dtype, shape, bytes)
};

struct MemoryStep {
  uint32_t step;  // Its place in the order of execution.
  NodeId node;
  std::string name;
  std::string_view type;
  uint64_t bytes;
  NETLOUPE_RECORD(MemoryStep, step, node, name, type, bytes)
};

// What a compiler wrote into the file, under the name that the Model panel gives it.
struct PlannedMemory {
  std::string_view name, size;
  NETLOUPE_RECORD(PlannedMemory, name, size)
};

struct MemoryQuery {
  GraphId graph = 0;
  uint32_t bars = 240;           // The most that the chart has.
  seam::Omittable<NodeId> node;  // Whose step to list the values of, in place of the peak's.
  NETLOUPE_OPTIONS(MemoryQuery, graph, bars, node)
};

struct MemoryReport {
  std::optional<uint64_t> peak_bytes;
  std::string why_unknown;  // The figures below are then lower bounds.
  bool per_image = false;
  uint64_t steps = 0;
  std::vector<MemoryStep> chart;  // The fullest step of each stretch.
  std::optional<MemoryStep> peak;
  std::optional<MemoryStep> listed;  // The step that `alive` is for.
  std::vector<SizedValue> alive;     // The largest first.
  std::vector<PlannedMemory> plan;
  NETLOUPE_RECORD(MemoryReport, peak_bytes, why_unknown, per_image, steps, chart, peak, listed,
                  alive, plan)
};

struct NodeName {
  GraphId graph;
  NodeId node;
  std::string name;
  NETLOUPE_RECORD(NodeName, graph, node, name)
};

// The nodes of one operator that fall outside for one reason.
struct UnsupportedOperator {
  std::string_view type;
  std::string reason;
  std::vector<NodeName> nodes;
  NETLOUPE_RECORD(UnsupportedOperator, type, reason, nodes)
};

struct TargetReport {
  std::string name;
  uint64_t operators = 0;  // In the list.
  // Nodes. `unknown_type` are among the supported.
  uint64_t supported = 0, unsupported = 0, unknown_type = 0;
  uint64_t hand_overs = 0, crossing_values = 0;
  std::optional<uint64_t> crossing_bytes;
  std::optional<double> supported_mac_share;  // From 0 to 1.
  std::vector<UnsupportedOperator> outside;   // Those with the most nodes first.
  NETLOUPE_RECORD(TargetReport, name, operators, supported, unsupported, unknown_type, hand_overs,
                  crossing_values, crossing_bytes, supported_mac_share, outside)
};

struct CutQuery {
  GraphId graph = 0;
  std::vector<NodeId> nodes;
  std::vector<ValueId> from, to;
  NETLOUPE_OPTIONS(CutQuery, graph, nodes, from, to)
};

// A column's total over some nodes.
struct ColumnTotal {
  std::string key, title;
  std::optional<seam::Scalar> amount;
  std::string text;
  uint64_t unknown;  // How many nodes it lacks.
  NETLOUPE_RECORD(ColumnTotal, key, title, amount, text, unknown)
};

struct CutReport {
  std::vector<NodeId> nodes;
  std::vector<ColumnTotal> totals;
  bool per_image = false;
  std::vector<SizedValue> inputs, outputs, also_used;
  bool interleaved = false;
  NETLOUPE_RECORD(CutReport, nodes, totals, per_image, inputs, outputs, also_used, interleaved)
};

}  // namespace netloupe::api
