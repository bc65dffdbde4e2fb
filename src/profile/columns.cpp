#include "profile/columns.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "io/text.h"

namespace netloupe::profile {
namespace {

using overlay::Aggregate;
using overlay::Cell;
using overlay::Column;
using overlay::Unit;

template <class Item>
using ByNode = std::vector<std::vector<Item>>;
using Numbers = ByNode<std::optional<double>>;

template <class Item>
std::shared_ptr<ByNode<Item>> by_node(const Model& model, Item blank) {
  auto items = std::make_shared<ByNode<Item>>();
  for (const Graph& graph : model.graphs) items->emplace_back(graph.nodes.size(), blank);
  return items;
}

Cell cell_of(std::optional<double> number) { return number ? Cell{*number} : Cell(); }

// "Avg power (mW)" becomes "avgPowerMw".
std::string key_of(std::string_view title) {
  std::string key;
  bool starts_word = false;
  for (const char letter : lowercase(title)) {
    const bool is_letter = letter >= 'a' && letter <= 'z';
    if (is_letter || (letter >= '0' && letter <= '9')) {
      key +=
          is_letter && starts_word && !key.empty() ? static_cast<char>(letter - 'a' + 'A') : letter;
    }
    starts_word = !is_letter;
  }
  return key;
}

class ColumnMaker {
 public:
  ColumnMaker(const Profile& profile, const Placement& places, const Model& model,
              overlay::Columns& columns)
      : entries_(profile.entries), places_(places), model_(model), columns_(columns) {}

  std::vector<std::string> take_keys() { return std::move(keys_); }

  void add_times() {
    if (std::ranges::none_of(entries_,
                             [](const Entry& entry) { return entry.time_us.has_value(); }))
      return;
    double total = 0;
    for (const Entry& entry : entries_) total += entry.time_us.value_or(0);
    const auto times = gather([](const Entry& entry) { return entry.time_us; }, std::plus());
    add({.key = "timeUs",
         .title = "Time",
         .unit = Unit::kMicroseconds,
         .cell = [times](GraphId graph, NodeId node) { return cell_of((*times)[graph][node]); }});
    add({.key = "timeShare",
         .title = "Share of time",
         .brief = "Time %",
         .unit = Unit::kReal,
         .suffix = "%",
         .cell = [times, total](GraphId graph, NodeId node) {
           const std::optional<double> time = (*times)[graph][node];
           return time && total > 0 ? Cell{100 * *time / total} : Cell();
         }});
    add({.key = "timePerMac",
         .title = "Time per MAC",
         .brief = "ps/MAC",
         .unit = Unit::kReal,
         .suffix = "ps/MAC",
         .aggregate = Aggregate::kMaximum,
         .cell = [times, &columns = columns_](GraphId graph, NodeId node) {
           const std::optional<double> time = (*times)[graph][node];
           const uint64_t macs = time ? columns.costs()[graph][node].macs.value_or(0) : 0;
           return macs > 0 ? Cell{1e6 * *time / static_cast<double>(macs)} : Cell();
         }});
  }

  // Of interest only where the work is shared. Then the CPU is what the others fall back to.
  void add_devices() {
    constexpr size_t kMostDevices = 6;
    std::vector<std::string> devices;
    for (const Entry& entry : entries_) {
      if (entry.device.empty() || std::ranges::contains(devices, entry.device)) continue;
      if (devices.size() == kMostDevices) return;
      devices.push_back(entry.device);
    }
    if (devices.size() < 2) return;
    std::ranges::stable_partition(devices, [](const std::string& name) { return name != "CPU"; });

    const auto categories = by_node(model_, kNone);
    for (size_t index = 0; index < entries_.size(); ++index) {
      const Entry& entry = entries_[index];
      if (!places_[index] || entry.device.empty() || entry.type.starts_with("Memcpy")) continue;
      uint32_t& category = (*categories)[places_[index]->graph][places_[index]->node];
      const auto own =
          static_cast<uint32_t>(std::ranges::find(devices, entry.device) - devices.begin());
      category = std::min(category, own);
    }
    Column column{.key = "ranOn", .title = "Ran on"};
    for (const std::string& device : devices) {
      const bool is_first = column.categories.empty();
      column.categories.push_back({device,
                                   device == "CPU" ? "bad"
                                   : is_first      ? "good"
                                                   : "warning",
                                   !is_first});
    }
    column.cell = [categories](GraphId graph, NodeId node) {
      return Cell{.category = (*categories)[graph][node]};
    };
    add(std::move(column));
  }

  void add_metric(const Metric& metric, size_t position) {
    const auto number_of = [&](const Entry& entry) {
      return position < entry.numbers.size() ? entry.numbers[position] : std::nullopt;
    };
    const auto worse = [&](double left, double right) {
      return metric.least_is_worst ? std::min(left, right) : std::max(left, right);
    };
    add({.key = unused_key(key_of(metric.title)),
         .title = metric.title,
         .unit = Unit::kReal,
         .aggregate = metric.least_is_worst ? Aggregate::kMinimum : Aggregate::kMaximum,
         .cell = [numbers = gather(number_of, worse)](GraphId graph, NodeId node) {
           return cell_of((*numbers)[graph][node]);
         }});
  }

 private:
  std::shared_ptr<const Numbers> gather(const auto& number_of, const auto& combine) const {
    const auto numbers = by_node(model_, std::optional<double>());
    for (size_t index = 0; index < entries_.size(); ++index) {
      const std::optional<double> number = number_of(entries_[index]);
      if (!places_[index] || !number) continue;
      std::optional<double>& held = (*numbers)[places_[index]->graph][places_[index]->node];
      held = held ? combine(*held, *number) : *number;
    }
    return numbers;
  }

  std::string unused_key(const std::string& wanted) const {
    const auto is_used = [&](const std::string& key) {
      const std::initializer_list<std::string_view> fields{"",     "graph", "node",  "name",
                                                           "type", "shape", "timeUs"};
      return std::ranges::contains(fields, key) ||
             std::ranges::any_of(columns_.all(),
                                 [&](const auto& column) { return column->key == key; });
    };
    std::string key = wanted;
    for (size_t number = 2; is_used(key); ++number)
      key = cat(wanted.empty() ? "column" : wanted, number);
    return key;
  }

  void add(Column column) {
    keys_.push_back(column.key);
    columns_.set(std::move(column));
  }

  const std::vector<Entry>& entries_;
  const Placement& places_;
  const Model& model_;
  overlay::Columns& columns_;
  std::vector<std::string> keys_;
};

}  // namespace

std::vector<std::string> add_columns(const Profile& profile, const Placement& places,
                                     const Model& model, overlay::Columns& columns) {
  ColumnMaker maker(profile, places, model, columns);
  maker.add_times();
  for (size_t position = 0; position < profile.metrics.size(); ++position) {
    maker.add_metric(profile.metrics[position], position);
  }
  maker.add_devices();
  return maker.take_keys();
}

}  // namespace netloupe::profile
