#include "document/document.h"

#include <utility>

#include "analysis/infer.h"
#include "formats/detect/open.h"
#include "io/on_demand.h"
#include "preview/tensor_image.h"
#include "report/jobs.h"
#include "report/layers.h"
#include "report/model_json.h"
#include "report/summary.h"
#include "tensor/npy.h"
#include "weights/tokenizer.h"
#include "weights/weights_view.h"

namespace netloupe {
namespace {

constexpr Limit kWindow{1 << 16, "elements in one view of a tensor"};

uint64_t count_of(int64_t number) { return static_cast<uint64_t>(std::max<int64_t>(0, number)); }

std::vector<InputShape> input_shapes(const api::InputSizes& sizes) {
  std::vector<InputShape> inputs;
  for (const auto& [name, dims] : sizes) inputs.push_back({name, shape_of(dims)});
  return inputs;
}

void infer_as_asked(Model& model, const api::OpenOptions& options) {
  if (!options.stored_shapes) forget_stored_shapes(model);
  infer_shapes(model, input_shapes(options.inputs));
}

Model open_model(const std::string& name, const Range& file, const Folder& folder,
                 const api::OpenOptions& options, CompanionReport& companions) {
  std::vector<UserTable> tables;
  for (const api::OperatorTable& table : options.operators) {
    tables.push_back({table.name, table.json});
  }
  const CompanionLog log(folder);
  Model model = read_model(name, file, log, tables);
  companions = log.report();
  const bool is_usual = options.stored_shapes && options.inputs.empty();
  within([&] { is_usual ? infer_shapes(model) : on_demand<infer_as_asked>(model, options); },
         printable(name));
  return model;
}

// Names reach JavaScript mended, so that is how they come back.
template <class Item>
std::optional<uint32_t> index_by_name(const std::vector<Item>& items, const std::string& name) {
  const bool was_mended = name.contains("\uFFFD");
  for (uint32_t index = 0; index < items.size(); ++index) {
    const std::string& stored = items[index].name;
    if (stored == name || (was_mended && valid_utf8(stored) == name)) return index;
  }
  return std::nullopt;
}

}  // namespace

Document::Document(std::string name, const Range& file, const Folder& folder,
                   const api::OpenOptions& options)
    : name_(std::move(name)),
      file_bytes_(file.size()),
      file_source_(file.source()),
      model_(open_model(name_, file, folder, options, companions_)) {}

weights::WeightsView& Document::weights_view() {
  if (!weights_view_) weights_view_ = std::make_shared<weights::WeightsView>(model_, columns_);
  return *weights_view_;
}

const weights::Tokenizer& Document::tokenizer() {
  if (!tokenizer_) tokenizer_ = std::make_shared<const weights::Tokenizer>(model_);
  return *tokenizer_;
}

deploy::Deployment& Document::deployment() {
  if (!deployment_) deployment_ = std::make_shared<deploy::Deployment>(model_, columns_);
  return *deployment_;
}

const Graph& Document::graph_at(int64_t graph) const {
  return model_.graphs[checked_index(graph, model_.graphs.size(), "the graph", "graphs")];
}

const Value& Document::value_at(int64_t graph, int64_t value) const {
  const std::vector<Value>& values = graph_at(graph).values;
  return values[checked_index(value, values.size(), "the value", "values")];
}

api::ModelInfo Document::describe_model() const {
  api::ModelInfo info = describe::model(model_, name_, file_bytes_);
  info.companions = companions_.used;
  info.unusable_files = companions_.unusable;
  return info;
}

api::GraphInfo Document::describe_graph(GraphId graph) const {
  graph_at(graph);
  return describe::graph(model_, graph);
}

api::NodeInfo Document::describe_node(GraphId graph, NodeId node) const {
  const Graph& owner = graph_at(graph);
  checked_index(node, owner.nodes.size(), "the node", "nodes");
  return describe::node(model_, owner, node, documentation_url(model_, owner.nodes[node]));
}

api::ValueInfo Document::describe_value(GraphId graph, ValueId value) const {
  value_at(graph, value);
  return describe::value(graph_at(graph), value);
}

std::vector<api::Usage> Document::usage(GraphId graph) const {
  graph_at(graph);
  return usage_of(model_, graph);
}

std::vector<api::NodeSummary> Document::layer_nodes(GraphId graph, NodeId node) const {
  std::vector<api::NodeSummary> summaries;
  for (const NodeId id : picture_.layer_nodes(graph, node)) {
    summaries.push_back(describe::node_summary(model_.graphs[graph], id));
  }
  return summaries;
}

std::string Document::summary() const {
  uint64_t bytes = file_bytes_;
  for (const api::CompanionInfo& companion : companions_.used) bytes += companion.bytes;
  return netloupe::summary(model_, name_, bytes);
}

std::optional<NodeId> Document::find_node(GraphId graph, const std::string& name) const {
  const Graph& owner = graph_at(graph);
  if (const std::optional<NodeId> named = index_by_name(owner.nodes, name)) return named;
  // A node without a name goes by that of its output.
  const std::optional<ValueId> value = index_by_name(owner.values, name);
  const NodeId producer = value ? owner.values[*value].producer : kNone;
  if (producer == kNone || !owner.nodes[producer].name.empty()) return std::nullopt;
  return producer;
}

std::optional<ValueId> Document::find_value(GraphId graph, const std::string& name) const {
  return index_by_name(graph_at(graph).values, name);
}

std::vector<std::vector<std::string>> Document::elements(GraphId graph, ValueId value,
                                                         const api::TensorWindow& window) const {
  const TensorReader reader = reader_of(graph, value, window.dequantize);
  const uint64_t rows = count_of(window.rows);
  const uint64_t columns = count_of(window.columns);
  kWindow.check(checked_product(std::max<uint64_t>(rows, 1), std::max<uint64_t>(columns, 1),
                                "the view's size"));
  std::vector<std::vector<std::string>> texts;
  for (uint64_t row = 0; row < rows; ++row) {
    const uint64_t first = count_of(window.first) + row * count_of(window.stride);
    texts.push_back(reader.read_text(first, static_cast<size_t>(columns), window.dequantize));
  }
  return texts;
}

const Matches& Document::find(std::string_view query) {
  if (!index_) index_.emplace(model_);
  return index_->find(query);
}

api::SearchResult Document::search(const std::string& query, uint32_t offset, uint32_t limit) {
  return describe::matches(model_, find(query).listed, offset, limit);
}

std::vector<api::GroupSummary> Document::find_groups(const std::string& query) const {
  const std::vector<search::Word> words = search::parse_words(query);
  std::vector<api::GroupSummary> groups = picture_.groups();
  std::erase_if(groups, [&](const api::GroupSummary& group) {
    search::Entry entry;
    entry.add(search::kName, group.title);
    entry.add(search::kName, group.contents);
    return !search::has_all(entry, words);
  });
  return groups;
}

Marks Document::matches(const std::string& query, GraphId graph) {
  Marks marks;
  for (const Match& match : find(query).all) {
    if (match.graph == graph) (match.is_node ? marks.nodes : marks.values).push_back(match.id);
  }
  return marks;
}

Marks Document::trace(GraphId graph, NodeId node, api::TraceDirection direction) const {
  const Graph& owner = graph_at(graph);
  checked_index(node, owner.nodes.size(), "the node", "nodes");
  return netloupe::trace(owner, node, direction == api::TraceDirection::kUpstream);
}

// Scrolling asks for page after page of one table, so the last is kept.
const LayerTable& Document::table(const api::LayerQuery& query) {
  const std::string_view filter = trim(query.filter);
  if (query.graph) graph_at(*query.graph);
  LayerQuery wanted{.graph = query.graph, .sort = query.sort, .descending = query.descending};
  std::string key = cat(columns_.revision(), " ", wanted.graph.value_or(kNone),
                        wanted.descending ? "-" : "+", wanted.sort, " ", filter);
  if (key == table_key_) return table_;

  if (!filter.empty()) wanted.matches = &find(filter).all;
  table_ = layer_table(model_, columns_, wanted);
  table_key_ = std::move(key);
  return table_;
}

api::LayerTable Document::layers(const api::LayerQuery& query) {
  const auto row_count = [](int64_t count) {
    return static_cast<size_t>(std::min(count_of(count), limits::kNodes.most));
  };
  return layers_page(table(query), row_count(query.offset), row_count(query.limit));
}

std::string Document::layers_text(const api::LayerQuery& query) {
  return netloupe::layers_text(table(query));
}

void Document::set_inputs(const api::InputSizes& sizes) {
  infer_shapes(model_, input_shapes(sizes));
  index_.reset();
  columns_.model_changed();
  picture_.model_changed();
}

std::vector<api::WeightPlace> Document::locate_weights() const {
  return netloupe::locate_weights(model_, file_source_);
}

void Document::touch_weight(GraphId graph, ValueId value) const {
  netloupe::touch_weight(value_at(graph, value));
}

std::string Document::small_constants_text() const {
  return netloupe::small_constants_text(model_);
}

void Document::leave_out_weights() { netloupe::leave_out_weights(model_); }

TensorReader Document::reader_of(GraphId graph, ValueId value, bool dequantize,
                                 const Ints& slice) const {
  const Value& constant = value_at(graph, value);
  const auto make = [&] {
    return (dequantize ? real_values_of(constant) : TensorReader(constant)).slice(slice);
  };
  return within(make, in_quotes(constant.name));
}

std::unique_ptr<Job> Document::make_job(const api::StatisticsRequest& request) {
  return statistics_job(
      reader_of(request.graph, request.value, request.dequantize, request.slice.value_or(Ints())),
      request.dequantize);
}

std::unique_ptr<Job> Document::make_job(const api::NpyRequest& request) {
  return std::make_unique<NpyJob>(
      reader_of(request.graph, request.value, request.dequantize, request.slice.value_or(Ints())),
      request.dequantize);
}

std::unique_ptr<Job> Document::make_job(const api::ImageRequest& request) {
  TensorReader reader = reader_of(request.graph, request.value, request.dequantize, request.slice);
  return preview::image_job(std::move(reader), request.dequantize,
                            preview::filter_axes(model_, request.graph, request.value));
}

std::unique_ptr<Job> Document::make_job(const api::CheckRequest& request) {
  return check::check_job(model_, request, deployment().fit());
}

std::unique_ptr<Job> Document::make_job(const api::JsonRequest& request) {
  return std::make_unique<ModelJson>(model_, request.simplify.value_or(false));
}

std::unique_ptr<Job> Document::make_job(const api::CsvRequest& request) {
  return csv_job(table(request.query));
}

uint32_t Document::add_job(std::unique_ptr<Job> job) {
  jobs_.push_back(std::move(job));
  return static_cast<uint32_t>(jobs_.size() - 1);
}

uint32_t Document::start_job(const api::JobRequest& request) {
  return add_job(std::visit([&](const auto& kind) { return make_job(kind); }, request));
}

uint32_t Document::start_profile(const std::string& name, const Range& file) {
  return add_job(profile_.load(name, file));
}

api::JobStep Document::step_job(uint32_t job) {
  if (job >= jobs_.size() || !jobs_[job]) fail("job ", job, " has ended");
  // Taken out, so that a step that fails ends the job.
  std::unique_ptr<Job> running = std::move(jobs_[job]);
  const std::string bytes = running->step();
  const auto* first = reinterpret_cast<const uint8_t*>(bytes.data());
  api::JobStep step{running->done(), running->progress(), {first, first + bytes.size()}};
  if (!step.done) jobs_[job] = std::move(running);
  return step;
}

void Document::cancel_job(uint32_t job) {
  if (job < jobs_.size()) jobs_[job].reset();
}

}  // namespace netloupe
