#include "report/layers.h"

#include "io/text.h"
#include "report/text_table.h"

namespace netloupe {
namespace {

using overlay::Cell;
using overlay::Column;
using overlay::ColumnPtr;

bool is_inferred(const Layer& layer) { return layer.output && layer.output->inferred; }

std::string category_text(const Column& column, const Cell& cell) {
  return cell.category == kNone ? "" : column.categories[cell.category].label;
}

api::LayerCell describe_cell(const Column& column, const Cell& cell, uint64_t unknown) {
  const uint64_t lacking = column.covers_all_nodes ? unknown : 0;
  if (!cell.amount) return {{}, category_text(column, cell), cell.note, lacking};
  std::string text = overlay::amount_text(*cell.amount, column.unit);
  if (column.unit == overlay::Unit::kReal && !column.suffix.empty()) text += " " + column.suffix;
  return {cell.amount, text, overlay::exact_text(*cell.amount), lacking};
}

api::CostTotals describe_totals(const LayerTable& table, const LayerTotals& sums) {
  std::vector<api::LayerCell> cells;
  for (size_t column = 0; column < table.columns.size(); ++column) {
    const overlay::Total& total = sums.totals[column];
    cells.push_back(describe_cell(*table.columns[column], total.cell, total.unknown));
  }
  const auto sum = [&](size_t column) {
    if (table.lists_tensors && column > overlay::kWeightBytesColumn) return api::Sum{0, sums.nodes};
    return api::Sum{cells[column].amount.value_or(0), cells[column].unknown};
  };
  return {sums.name,
          sums.nodes,
          sum(overlay::kParametersColumn),
          sum(overlay::kWeightBytesColumn),
          sum(overlay::kMacsColumn),
          sum(overlay::kOutputBytesColumn),
          cells};
}

api::Layer describe_layer(const LayerTable& table, const Layer& layer) {
  std::vector<api::LayerCell> cells;
  for (const ColumnPtr& column : table.columns) {
    const Cell cell = column->cell(layer.graph, layer.id);
    cells.push_back(describe_cell(*column, cell, cell.amount ? 0 : 1));
  }
  return {
      .graph = layer.graph,
      .node = layer.id,
      .name = layer.name(),
      .type = layer.type(),
      .device = layer.device(),
      .shape = layer.shape(),
      .inferred = is_inferred(layer),
      .parameters = cells[overlay::kParametersColumn].amount,
      .weight_bytes = cells[overlay::kWeightBytesColumn].amount,
      .macs = layer.node ? cells[overlay::kMacsColumn].amount : std::nullopt,
      .output_bytes = layer.node ? cells[overlay::kOutputBytesColumn].amount : std::nullopt,
      .cells = cells,
  };
}

// For a terminal. Counts keep every digit, and other amounts their unit.
std::string cell_text(const Column& column, const Cell& cell, uint64_t unknown) {
  const api::LayerCell described = describe_cell(column, cell, unknown);
  if (!cell.amount) return described.unknown > 0 ? "?" : described.text;
  const bool is_count =
      column.unit == overlay::Unit::kCount || column.unit == overlay::Unit::kBytes;
  return cat(described.unknown > 0 ? "≥ " : "", is_count ? described.detail : described.text);
}

std::string_view heading_of(const Column& column) {
  constexpr size_t kLongestHeading = 16;
  return column.title.size() <= kLongestHeading || column.brief.empty() ? column.title
                                                                        : column.brief;
}

// The given headings, each with its letter of alignment, and then those of the columns.
TextTable headed_table(const LayerTable& table, std::string alignment,
                       std::initializer_list<std::string_view> headings) {
  for (const ColumnPtr& column : table.columns) {
    alignment += column->unit == overlay::Unit::kNone ? 'l' : 'r';
  }
  TextTable text(alignment);
  for (const std::string_view heading : headings) text.cell(heading);
  for (const ColumnPtr& column : table.columns) text.cell(heading_of(*column));
  return text;
}

void add_totals_row(TextTable& text, const LayerTable& table, std::string_view name,
                    const LayerTotals& sums) {
  text.cell(name).cell(count_text(sums.nodes));
  for (size_t column = 0; column < table.columns.size(); ++column) {
    const overlay::Total& total = sums.totals[column];
    text.cell(cell_text(*table.columns[column], total.cell, total.unknown));
  }
}

TextTable totals_table(const LayerTable& table, std::string_view title,
                       const std::vector<LayerTotals>& list) {
  TextTable text = headed_table(table, "lr", {title, table.lists_tensors ? "Tensors" : "Nodes"});
  for (const LayerTotals& sums : list) {
    add_totals_row(text, table, sums.name.empty() ? "(none)" : std::string_view(sums.name), sums);
  }
  return text;
}

const char* type_heading(const LayerTable& table) {
  return table.lists_tensors ? "Type" : "Operator";
}

std::string snake_case(std::string_view key) {
  std::string text;
  for (const char letter : key) {
    if (letter >= 'A' && letter <= 'Z') text += '_';
    text += letter;
  }
  return lowercase(text);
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
  api::LayerTable page{.totals = describe_totals(table, table.totals),
                       .per_image = table.is_per_image};
  for (const ColumnPtr& column : table.columns)
    page.columns.push_back(overlay::describe_column(*column));
  for (size_t row = offset; row < table.rows.size() && row - offset < limit; ++row) {
    page.rows.push_back(describe_layer(table, table.rows[row]));
  }
  for (const LayerTotals& each : table.by_type)
    page.by_type.push_back(describe_totals(table, each));
  for (const LayerTotals& each : table.by_device)
    page.by_device.push_back(describe_totals(table, each));
  return page;
}

std::string cost_summary_text(const LayerTable& table) {
  if (table.rows.empty()) return "";
  TextTable by_type = totals_table(table, type_heading(table), table.by_type);
  add_totals_row(by_type, table, "Total", table.totals);
  std::string text = "\n" + by_type.text();
  for (size_t index = 0; index < table.columns.size(); ++index) {
    const Column& column = *table.columns[index];
    const uint64_t unknown = table.totals.totals[index].unknown;
    if (unknown == 0 || !column.covers_all_nodes) continue;
    text += cat("  ", heading_of(column), ": the total lacks ", count_text(unknown), " of ",
                count_text(table.totals.nodes), table.lists_tensors ? " tensors.\n" : " nodes.\n");
  }
  if (table.is_per_image) text += "  Per image: the model leaves its batch open.\n";
  if (!table.by_device.empty())
    text += "\n" + totals_table(table, "Device", table.by_device).text();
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

  TextTable rows =
      headed_table(table, "rrllll",
                   {several_graphs ? "Graph" : "", table.lists_tensors ? "Tensor" : "Node", "Name",
                    type_heading(table), table.by_device.empty() ? "" : "Device",
                    table.lists_tensors ? "Shape" : "Output"});
  for (const Layer& layer : table.rows) {
    rows.cell(several_graphs ? cat(layer.graph) : "").cell(cat(layer.id)).cell(layer.name());
    const std::string shape = layer.shape();
    rows.cell(layer.type()).cell(layer.device());
    rows.cell(shape.empty() ? "?" : is_inferred(layer) ? "~" + shape : shape);
    for (const ColumnPtr& column : table.columns) {
      const Cell cell = column->cell(layer.graph, layer.id);
      rows.cell(cell_text(*column, cell, cell.amount ? 0 : 1));
    }
  }
  return cat(rows.text(), any_inferred ? "  ~ marks an inferred shape.\n" : "",
             cost_summary_text(table));
}

std::string csv_header(const LayerTable& table) {
  std::string header = table.lists_tensors ? "graph,value,name,type,device,shape,inferred"
                                           : "graph,node,name,type,device,output_shape,inferred";
  for (const ColumnPtr& column : table.columns) header += "," + snake_case(column->key);
  return header + "\r\n";
}

std::string csv_row(const LayerTable& table, const Layer& layer) {
  // Spreadsheets that guess the encoding would garble a multiplication sign.
  const std::string shape = replaced(layer.shape(), "×", "x");
  std::string row =
      cat(layer.graph, ",", layer.id, ",", csv_cell(layer.name()), ",", csv_cell(layer.type()), ",",
          csv_cell(layer.device()), ",", csv_cell(shape), is_inferred(layer) ? ",true" : ",false");
  for (const ColumnPtr& column : table.columns) {
    const Cell cell = column->cell(layer.graph, layer.id);
    row += ",";
    row += cell.amount ? std::visit([](auto number) { return cat(number); }, cell.amount->number)
                       : csv_cell(category_text(*column, cell));
  }
  return row + "\r\n";
}

}  // namespace netloupe
