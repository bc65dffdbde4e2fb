// The one facade: an open model, and all that can be asked of it. methods.h lists what TypeScript
// may call. Indexes are checked, since they may come from a link.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/trace.h"
#include "deploy/deployment.h"
#include "document/companion_log.h"
#include "document/compared_document.h"
#include "document/leave_out.h"
#include "document/requests.h"
#include "formats/reader/format.h"
#include "io/job.h"
#include "overlay/columns.h"
#include "profile/overlay.h"
#include "report/describe.h"
#include "report/usage.h"
#include "scene/picture.h"
#include "search/index.h"
#include "tensor/reader.h"

namespace netloupe {

namespace weights {
class Tokenizer;
class WeightsView;
}  // namespace weights

class Document {
 public:
  Document(std::string name, const Range& file, const Folder& folder,
           const api::OpenOptions& options = {});
  // The picture and the jobs refer to the model.
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  const Model& model() const { return model_; }
  overlay::Columns& columns() { return columns_; }
  profile::ProfileOverlay& profile() { return profile_; }
  deploy::Deployment& deployment();
  ComparedDocument& compared() { return compared_; }
  scene::Picture& picture() { return picture_; }
  weights::WeightsView& weights_view();
  const weights::Tokenizer& tokenizer();

  api::ModelInfo describe_model() const;
  api::GraphInfo describe_graph(GraphId graph) const;
  api::NodeInfo describe_node(GraphId graph, NodeId node) const;
  api::ValueInfo describe_value(GraphId graph, ValueId value) const;
  std::vector<api::Usage> usage(GraphId graph) const;
  // Those that the picture draws as one box with this one.
  std::vector<api::NodeSummary> layer_nodes(GraphId graph, NodeId node) const;
  std::string summary() const;
  // The first of that name.
  std::optional<NodeId> find_node(GraphId graph, const std::string& name) const;
  std::optional<ValueId> find_value(GraphId graph, const std::string& name) const;
  // As text, row by row.
  std::vector<std::vector<std::string>> elements(GraphId graph, ValueId value,
                                                 const api::TensorWindow& window) const;

  api::SearchResult search(const std::string& query, uint32_t offset, uint32_t limit);
  // Those of the graph on show, by what is written on them.
  std::vector<api::GroupSummary> find_groups(const std::string& query) const;
  Marks matches(const std::string& query, GraphId graph);
  Marks trace(GraphId graph, NodeId node, api::TraceDirection direction) const;

  api::LayerTable layers(const api::LayerQuery& query);
  std::string layers_text(const api::LayerQuery& query);
  void set_inputs(const api::InputSizes& sizes);

  // leave_out.h describes these.
  std::vector<api::WeightPlace> locate_weights() const;
  void touch_weight(GraphId graph, ValueId value) const;
  std::string small_constants_text() const;
  void leave_out_weights();

  // A job ends when a step is done or fails, or when it is cancelled.
  uint32_t start_job(const api::JobRequest& request);
  // A job too, but started apart, so that its code is fetched only for a profile.
  uint32_t start_profile(const std::string& name, const Range& file);
  api::JobStep step_job(uint32_t job);
  void cancel_job(uint32_t job);

 private:
  const Graph& graph_at(int64_t graph) const;
  const Value& value_at(int64_t graph, int64_t value) const;
  const Matches& find(std::string_view query);
  const LayerTable& table(const api::LayerQuery& query);
  TensorReader reader_of(GraphId graph, ValueId value, bool dequantize,
                         const Ints& slice = {}) const;
  std::unique_ptr<Job> make_job(const api::StatisticsRequest& request);
  std::unique_ptr<Job> make_job(const api::NpyRequest& request);
  std::unique_ptr<Job> make_job(const api::ImageRequest& request);
  std::unique_ptr<Job> make_job(const api::CheckRequest& request);
  std::unique_ptr<Job> make_job(const api::JsonRequest& request);
  std::unique_ptr<Job> make_job(const api::CsvRequest& request);
  uint32_t add_job(std::unique_ptr<Job> job);

  std::string name_;
  uint64_t file_bytes_;
  const Source* file_source_;  // Only to compare with: it may be gone.
  CompanionReport companions_;
  Model model_;
  overlay::Columns columns_{model_};
  profile::ProfileOverlay profile_{model_, columns_};
  scene::Picture picture_{model_, columns_};
  ComparedDocument compared_{*this};
  std::vector<std::unique_ptr<Job>> jobs_;  // Null once ended.

  // Made on first use, so that they don't delay the first paint.
  std::optional<SearchIndex> index_;
  // Shared pointers, whose deleters need not be in the code that closes a document.
  std::shared_ptr<deploy::Deployment> deployment_;
  std::shared_ptr<weights::WeightsView> weights_view_;
  std::shared_ptr<const weights::Tokenizer> tokenizer_;
  std::string table_key_;
  LayerTable table_;
};

}  // namespace netloupe
