// The layer table for the viewer, for terminals and for spreadsheets.
#pragma once

#include <string>

#include "analysis/layer_table.h"

namespace netloupe {

// LayerTable in web/src/core/types.ts, with one page of the rows.
std::string layers_json(const LayerTable& table, size_t offset, size_t limit);

std::string layers_text(const LayerTable& table);
// The totals by operator and by device, each after a blank line.
std::string cost_summary_text(const LayerTable& table);

// RFC 4180. An unknown cost is an empty cell.
std::string csv_header();
std::string csv_row(const Layer& layer);

}  // namespace netloupe
