#include "overlay/columns.h"

#include <algorithm>

#include "analysis/weight_file.h"
#include "io/error.h"
#include "overlay/categories.h"

namespace netloupe::overlay {
namespace {

struct CostColumn {
  const char* key;
  const char* title;
  const char* brief;
  Unit unit;
  const char* suffix;
  std::optional<uint64_t> Cost::* member;
};

constexpr std::array<CostColumn, 4> kCosts{{
    {"parameters", "Parameters", "Params", Unit::kCount, "parameters", &Cost::parameters},
    {"weightBytes", "Weight bytes", "Weights", Unit::kBytes, "", &Cost::weight_bytes},
    {"macs", "Multiply-accumulates", "MACs", Unit::kCount, "MACs", &Cost::macs},
    {"outputBytes", "Output bytes", "Output", Unit::kBytes, "", &Cost::output_bytes},
}};

Column cost_column(const CostColumn& cost, Columns& owner) {
  const auto cell = [&owner, member = cost.member](GraphId graph, NodeId node) {
    return Cell{owner.costs()[graph][node].*member};
  };
  return {.key = cost.key,
          .title = cost.title,
          .brief = cost.brief,
          .unit = cost.unit,
          .suffix = cost.suffix,
          .covers_all_nodes = true,
          .cell = cell};
}

std::vector<std::vector<Cost>> tensor_costs(const Model& model) {
  std::vector<std::vector<Cost>> costs(1);
  for (const TensorSize& size : tensor_sizes(model.graphs[0])) {
    costs[0].push_back({.parameters = size.parameters, .weight_bytes = size.bytes});
  }
  return costs;
}

}  // namespace

api::ColumnInfo describe_column(const Column& column) {
  return {column.key, column.title, column.brief.empty() ? column.title : column.brief,
          column.unit != Unit::kNone};
}

void Columns::replace(Column column) {
  const ColumnPtr added = std::make_shared<const Column>(std::move(column));
  for (ColumnPtr& known : columns_) {
    if (known->key != added->key) continue;
    known = added;
    return;
  }
  columns_.push_back(added);
}

void Columns::set_built_in() {
  if (is_weight_file(model_)) {
    for (const size_t cost : {kParametersColumn, kWeightBytesColumn}) {
      replace(cost_column(kCosts[cost], *this));
    }
    return;
  }
  for (const CostColumn& cost : kCosts) replace(cost_column(cost, *this));
  replace(element_type_column(model_));
  Column devices = device_column(model_);
  if (!devices.categories.empty()) replace(std::move(devices));
}

void Columns::set(Column column) {
  all();
  ++revision_;
  replace(std::move(column));
}

void Columns::remove(std::string_view key) {
  revision_ += std::erase_if(columns_, [&](const ColumnPtr& column) { return column->key == key; });
}

void Columns::model_changed() {
  ++revision_;
  costs_.clear();
  if (!columns_.empty()) set_built_in();
}

const std::vector<ColumnPtr>& Columns::all() {
  if (columns_.empty()) set_built_in();
  return columns_;
}

std::vector<api::ColumnInfo> Columns::describe() {
  std::vector<api::ColumnInfo> infos;
  for (const ColumnPtr& column : all()) infos.push_back(describe_column(*column));
  return infos;
}

const Column& Columns::named(std::string_view key) {
  std::vector<std::string> keys;
  for (const ColumnPtr& column : all()) {
    if (column->key == key) return *column;
    keys.push_back(column->key);
  }
  fail("the column is ", in_quotes(key), ", but this model has only ", join(keys, ", "));
}

const std::vector<std::vector<Cost>>& Columns::costs() {
  if (costs_.empty()) costs_ = is_weight_file(model_) ? tensor_costs(model_) : node_costs(model_);
  return costs_;
}

}  // namespace netloupe::overlay
