#include "report/layers.h"

#include "io/text.h"
#include "report/text_table.h"

namespace netloupe {
namespace {

constexpr std::array kCostTitles{"Parameters", "Weight bytes", "MACs", "Output bytes"};

bool is_inferred(const Layer& layer) { return layer.output && layer.output->inferred; }

api::CostTotals describe_totals(const CostTotals& totals) {
  const auto sum = [&](size_t column) {
    return api::Sum{totals.sums[column], totals.unknown[column]};
  };
  return {totals.name, totals.nodes, sum(0), sum(1), sum(2), sum(3)};
}

api::Layer describe_layer(const Layer& layer) {
  return {
      .graph = layer.graph,
      .node = layer.id,
      .name = layer.name(),
      .type = layer.node->title(),
      .device = layer.node->device,
      .shape = layer.shape(),
      .inferred = is_inferred(layer),
      .parameters = layer.cost.parameters,
      .weight_bytes = layer.cost.weight_bytes,
      .macs = layer.cost.macs,
      .output_bytes = layer.cost.output_bytes,
  };
}

void add_totals_row(TextTable& table, std::string_view name, const CostTotals& totals) {
  table.cell(name).cell(count_text(totals.nodes));
  for (size_t column = 0; column < kCostNames.size(); ++column) {
    const uint64_t unknown = totals.unknown[column];
    const std::string sum = count_text(totals.sums[column]);
    table.cell(unknown == 0 ? sum : unknown == totals.nodes ? "?" : "≥ " + sum);
  }
}

TextTable totals_table(std::string_view title, const std::vector<CostTotals>& list) {
  TextTable table("lrrrrr");
  table.cell(title).cell("Nodes");
  for (const char* column : kCostTitles) table.cell(column);
  for (const CostTotals& totals : list) {
    add_totals_row(table, totals.name.empty() ? "(none)" : std::string_view(totals.name), totals);
  }
  return table;
}

// A spreadsheet would run a cell that starts like a formula, so that one gets an apostrophe.
std::string csv_cell(std::string_view text) {
  std::string cell = printable(text);
  if (trim(cell).find_first_of("=+-@") == 0) cell.insert(0, "'");
  if (cell.find_first_of("\",;") == std::string::npos) return cell;
  return cat("\"", replaced(cell, "\"", "\"\""), "\"");
}

}  // namespace

api::LayerTable layers_page(const LayerTable& table, size_t offset, size_t limit) {
  api::LayerTable page{.totals = describe_totals(table.totals)};
  for (size_t row = offset; row < table.rows.size() && row - offset < limit; ++row) {
    page.rows.push_back(describe_layer(table.rows[row]));
  }
  for (const CostTotals& each : table.by_type) page.by_type.push_back(describe_totals(each));
  for (const CostTotals& each : table.by_device) page.by_device.push_back(describe_totals(each));
  return page;
}

std::string cost_summary_text(const LayerTable& table) {
  if (table.rows.empty()) return "";
  TextTable by_type = totals_table("Operator", table.by_type);
  add_totals_row(by_type, "Total", table.totals);
  std::string text = "\n" + by_type.text();
  for (size_t column = 0; column < kCostTitles.size(); ++column) {
    if (const uint64_t unknown = table.totals.unknown[column]; unknown > 0) {
      text += cat("  ", kCostTitles[column], ": the total lacks ", count_text(unknown), " of ",
                  count_text(table.totals.nodes), " nodes.\n");
    }
  }
  if (!table.by_device.empty()) text += "\n" + totals_table("Device", table.by_device).text();
  return text;
}

std::string layers_text(const LayerTable& table) {
  if (table.rows.empty()) return "There are no layers to list.\n";
  bool several_graphs = false;
  bool any_inferred = false;
  for (const Layer& layer : table.rows) {
    several_graphs |= layer.graph != 0;
    any_inferred |= is_inferred(layer);
  }

  TextTable rows("rrllllrrrr");
  rows.cell(several_graphs ? "Graph" : "").cell("Node").cell("Name").cell("Operator");
  rows.cell(table.by_device.empty() ? "" : "Device").cell("Output");
  for (const char* column : kCostTitles) rows.cell(column);
  for (const Layer& layer : table.rows) {
    rows.cell(several_graphs ? cat(layer.graph) : "").cell(cat(layer.id)).cell(layer.name());
    const std::string shape = layer.shape();
    rows.cell(layer.node->title()).cell(layer.node->device);
    rows.cell(shape.empty() ? "?" : is_inferred(layer) ? "~" + shape : shape);
    for (const auto column : kCostColumns) {
      const std::optional<uint64_t>& amount = layer.cost.*column;
      rows.cell(amount ? count_text(*amount) : "?");
    }
  }
  return cat(rows.text(), any_inferred ? "  ~ marks an inferred shape.\n" : "",
             cost_summary_text(table));
}

std::string csv_header() {
  return "graph,node,name,type,device,output_shape,inferred,parameters,weight_bytes,macs,"
         "output_bytes\r\n";
}

std::string csv_row(const Layer& layer) {
  // Spreadsheets that guess the encoding would garble a multiplication sign.
  const std::string shape = replaced(layer.shape(), "×", "x");
  std::string row = cat(layer.graph, ",", layer.id, ",", csv_cell(layer.name()), ",",
                        csv_cell(layer.node->title()), ",", csv_cell(layer.node->device), ",",
                        csv_cell(shape), is_inferred(layer) ? ",true" : ",false");
  for (const auto column : kCostColumns) {
    const std::optional<uint64_t>& amount = layer.cost.*column;
    row += amount ? cat(",", *amount) : ",";
  }
  return row + "\r\n";
}

}  // namespace netloupe
