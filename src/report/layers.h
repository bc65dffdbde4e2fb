// The layer table for the viewer, for terminals and for spreadsheets.
#pragma once

#include <string>

#include "report/layer_table.h"
#include "seam/record.h"

namespace netloupe::api {

struct LayerQuery {
  seam::Omittable<GraphId> graph;  // All graphs if left out.
  std::string filter;              // As in a search.
  std::string sort;
  bool descending = false;
  int64_t offset = 0;
  int64_t limit = INT64_MAX;
  NETLOUPE_OPTIONS(LayerQuery, graph, filter, sort, descending, offset, limit)
};

// A column's entry for one node, or for several.
struct LayerCell {
  std::optional<seam::Scalar> amount;
  std::string text;    // The amount in short, or the category; empty if there is neither.
  std::string detail;  // The amount in full, or a note.
  uint64_t unknown;    // How many nodes a sum lacks.
  NETLOUPE_RECORD(LayerCell, amount, text, detail, unknown)
};

struct Layer {
  GraphId graph;
  NodeId node;  // In a file of weights, the tensor's value.
  std::string_view name, type, device;
  std::string shape;
  bool inferred;
  std::optional<seam::Scalar> parameters, weight_bytes, macs, output_bytes;
  std::vector<LayerCell> cells;  // By column, the costs above included.
  NETLOUPE_RECORD(Layer, graph, node, name, type, device, shape, inferred, parameters, weight_bytes,
                  macs, output_bytes, cells)
};

struct Sum {
  seam::Scalar sum;
  uint64_t unknown;  // How many nodes it lacks.
  NETLOUPE_RECORD(Sum, sum, unknown)
};

struct CostTotals {
  std::string_view name;  // The operator type or device; empty for the grand total.
  uint64_t nodes;
  Sum parameters, weight_bytes, macs, output_bytes;
  std::vector<LayerCell> cells;
  NETLOUPE_RECORD(CostTotals, name, nodes, parameters, weight_bytes, macs, output_bytes, cells)
};

struct LayerTable {
  std::vector<ColumnInfo> columns;
  std::vector<Layer> rows;
  // These cover all rows that pass the filter, not only the page.
  CostTotals totals;
  std::vector<CostTotals> by_type;
  std::vector<CostTotals> by_device;  // Empty if the file names no devices.
  bool per_image;                     // The model leaves its batch open, and it counts as 1.
  NETLOUPE_RECORD(LayerTable, columns, rows, totals, by_type, by_device, per_image)
};

}  // namespace netloupe::api

namespace netloupe {

api::LayerTable layers_page(const LayerTable& table, size_t offset, size_t limit);

std::string layers_text(const LayerTable& table);
// The totals by operator and by device, each after a blank line.
std::string cost_summary_text(const LayerTable& table);

// RFC 4180. An unknown cost is an empty cell.
std::string csv_header(const LayerTable& table);
std::string csv_row(const LayerTable& table, const Layer& layer);

}  // namespace netloupe
