#include "document/document.h"

#include <utility>

#include "analysis/infer.h"
#include "analysis/trace.h"
#include "formats/detect/open.h"
#include "json/parse.h"
#include "json/writer.h"
#include "report/describe.h"
#include "report/jobs.h"
#include "report/layers.h"
#include "report/model_json.h"
#include "report/summary.h"
#include "tensor/npy.h"

namespace netloupe {
namespace {

constexpr Limit kWindow{1 << 16, "elements in one view of a tensor"};

uint64_t count_of(const Datum& number, int64_t fallback = 0) {
  return static_cast<uint64_t>(std::max<int64_t>(0, number.as_int().value_or(fallback)));
}

bool flag_of(const Datum& flag) { return flag.as_int() == 1; }

std::vector<InputShape> input_shapes(const Datum& sizes) {
  std::vector<InputShape> inputs;
  for (const Attribute& input : sizes.fields()) {
    inputs.push_back({input.name, shape_of(input.value.as_ints())});
  }
  return inputs;
}

Model open_model(const std::string& name, const Range& file, const Folder& folder,
                 const Datum& options) {
  std::vector<UserTable> tables;
  for (const Datum& table : options["operators"].items()) {
    tables.push_back({std::string(table["name"].as_text()), std::string(table["json"].as_text())});
  }
  Model model = read_model(name, file, folder, tables);
  if (options["storedShapes"].as_int() == 0) forget_stored_shapes(model);
  within([&] { infer_shapes(model, input_shapes(options["inputs"])); }, printable(name));
  return model;
}

// Names reach JavaScript mended, so that is how they come back.
template <class Item>
int index_by_name(const std::vector<Item>& items, const std::string& name) {
  const bool was_mended = name.contains("\uFFFD");
  for (size_t index = 0; index < items.size(); ++index) {
    const std::string& stored = items[index].name;
    if (stored == name || (was_mended && valid_utf8(stored) == name))
      return static_cast<int>(index);
  }
  return -1;
}

}  // namespace

Document::Document(std::string name, const Range& file, const Folder& folder,
                   const std::string& options)
    : name_(std::move(name)),
      file_bytes_(file.size()),
      model_(open_model(name_, file, folder, parse_json(options))),
      stage_(model_) {}

const Graph& Document::graph_at(int64_t graph) const {
  return model_.graphs[checked_index(graph, model_.graphs.size(), "the graph", "graphs")];
}

const Value& Document::value_at(int64_t graph, int64_t value) const {
  const std::vector<Value>& values = graph_at(graph).values;
  return values[checked_index(value, values.size(), "the value", "values")];
}

std::string Document::describe_model() const { return describe::model(model_, name_, file_bytes_); }

std::string Document::describe_graph(GraphId graph) const {
  graph_at(graph);
  return describe::graph(model_, graph);
}

std::string Document::describe_node(GraphId graph, NodeId node) const {
  const Graph& owner = graph_at(graph);
  checked_index(node, owner.nodes.size(), "the node", "nodes");
  return describe::node(model_, owner, node, documentation_url(model_, owner.nodes[node]));
}

std::string Document::describe_value(GraphId graph, ValueId value) const {
  value_at(graph, value);
  return describe::value(graph_at(graph), value);
}

std::string Document::summary() const { return netloupe::summary(model_, name_, file_bytes_); }

int Document::find_node(GraphId graph, const std::string& name) const {
  const Graph& owner = graph_at(graph);
  const int named = index_by_name(owner.nodes, name);
  if (named >= 0) return named;
  // A node without a name goes by that of its output.
  const int value = index_by_name(owner.values, name);
  const NodeId producer = value < 0 ? kNone : owner.values[value].producer;
  return producer != kNone && owner.nodes[producer].name.empty() ? static_cast<int>(producer) : -1;
}

int Document::find_value(GraphId graph, const std::string& name) const {
  return index_by_name(graph_at(graph).values, name);
}

std::string Document::elements(GraphId graph, ValueId value, const std::string& window) const {
  const TensorReader reader(value_at(graph, value));
  const Datum request = parse_json(window);
  const uint64_t rows = count_of(request["rows"]);
  const uint64_t columns = count_of(request["columns"]);
  kWindow.check(checked_product(std::max<uint64_t>(rows, 1), std::max<uint64_t>(columns, 1),
                                "the view's size"));
  JsonWriter json;
  json.begin_array();
  for (uint64_t row = 0; row < rows; ++row) {
    const uint64_t first = count_of(request["first"]) + row * count_of(request["stride"]);
    json.value(
        reader.read_text(first, static_cast<size_t>(columns), flag_of(request["dequantize"])));
  }
  return json.end_array().take();
}

const std::vector<Match>& Document::find(std::string_view query) {
  if (!index_) index_.emplace(model_);
  return index_->find(query);
}

std::string Document::search(const std::string& query, uint32_t offset, uint32_t limit) {
  return describe::matches(model_, find(query), offset, limit);
}

std::string Document::matches(const std::string& query, GraphId graph) {
  Marks marks;
  for (const Match& match : find(query)) {
    if (match.graph == graph) (match.is_node ? marks.nodes : marks.values).push_back(match.id);
  }
  return describe::marks(marks);
}

std::string Document::trace(GraphId graph, NodeId node, bool upstream) const {
  const Graph& owner = graph_at(graph);
  checked_index(node, owner.nodes.size(), "the node", "nodes");
  return describe::marks(netloupe::trace(owner, node, upstream));
}

// Scrolling asks for page after page of one table, so the last is kept.
const LayerTable& Document::table(const Datum& query) {
  const std::string_view filter = trim(query["filter"].as_text());
  LayerQuery wanted{.sort = query["sort"].as_text(), .descending = flag_of(query["descending"])};
  if (const std::optional<int64_t> graph = query["graph"].as_int()) {
    wanted.graph = checked_index(*graph, model_.graphs.size(), "the graph", "graphs");
  }
  std::string key =
      cat(wanted.graph.value_or(kNone), wanted.descending ? "-" : "+", wanted.sort, " ", filter);
  if (key == table_key_) return table_;

  if (!filter.empty()) wanted.matches = &find(filter);
  if (costs_.empty()) costs_ = node_costs(model_);
  table_ = layer_table(model_, costs_, wanted);
  table_key_ = std::move(key);
  return table_;
}

std::string Document::layers(const std::string& query) {
  const Datum request = parse_json(query);
  const auto row_count = [](uint64_t count) {
    return static_cast<size_t>(std::min(count, limits::kNodes.most));
  };
  return layers_json(table(request), row_count(count_of(request["offset"])),
                     row_count(count_of(request["limit"], INT64_MAX)));
}

std::string Document::layers_text(const std::string& query) {
  return netloupe::layers_text(table(parse_json(query)));
}

void Document::set_inputs(const std::string& sizes) {
  infer_shapes(model_, input_shapes(parse_json(sizes)));
  index_.reset();
  costs_.clear();
  table_key_.clear();
  stage_.model_changed();
}

std::unique_ptr<Job> Document::make_job(const Datum& request) {
  const std::string_view kind = request["kind"].as_text();
  if (kind == "json") return std::make_unique<ModelJson>(model_);
  if (kind == "check") return weight_check_job(model_);
  if (kind == "csv") return csv_job(table(request["query"]).rows);
  if (kind != "statistics" && kind != "npy") fail("there is no job of the kind ", in_quotes(kind));

  const Value& value =
      value_at(request["graph"].as_int().value_or(0), request["value"].as_int().value_or(-1));
  TensorReader reader = within([&] { return TensorReader(value); }, in_quotes(value.name));
  const bool dequantize = flag_of(request["dequantize"]);
  if (kind == "npy") return std::make_unique<NpyJob>(std::move(reader), dequantize);
  return statistics_job(std::move(reader), dequantize);
}

uint32_t Document::start_job(const std::string& request) {
  jobs_.push_back(make_job(parse_json(request)));
  return static_cast<uint32_t>(jobs_.size() - 1);
}

JobStep Document::step_job(uint32_t job) {
  if (job >= jobs_.size() || !jobs_[job]) fail("job ", job, " has ended");
  // Taken out, so that a step that fails ends the job.
  std::unique_ptr<Job> running = std::move(jobs_[job]);
  std::string bytes = running->step();
  JobStep step{running->done(), running->progress(), std::move(bytes)};
  if (!step.done) jobs_[job] = std::move(running);
  return step;
}

void Document::cancel_job(uint32_t job) {
  if (job < jobs_.size()) jobs_[job].reset();
}

}  // namespace netloupe
