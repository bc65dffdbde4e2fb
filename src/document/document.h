// The one facade: an open model, and all that can be asked of it. Requests and answers are the JSON
// that web/src/core/types.ts declares. Indexes are checked, since they may come from a link.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "analysis/layer_table.h"
#include "analysis/search.h"
#include "formats/reader/format.h"
#include "io/job.h"
#include "scene/stage.h"

namespace netloupe {

struct JobStep {
  bool done;
  double progress;
  std::string bytes;
};

class Document {
 public:
  Document(std::string name, const Range& file, const Folder& folder,
           const std::string& options = "{}");
  // The stage and the jobs refer to the model.
  Document(const Document&) = delete;
  Document& operator=(const Document&) = delete;

  const Model& model() const { return model_; }
  scene::Stage& stage() { return stage_; }

  std::string describe_model() const;
  std::string describe_graph(GraphId graph) const;
  std::string describe_node(GraphId graph, NodeId node) const;
  std::string describe_value(GraphId graph, ValueId value) const;
  std::string summary() const;
  // The first of that name, or -1.
  int find_node(GraphId graph, const std::string& name) const;
  int find_value(GraphId graph, const std::string& name) const;
  std::string elements(GraphId graph, ValueId value, const std::string& window) const;

  std::string search(const std::string& query, uint32_t offset, uint32_t limit);
  std::string matches(const std::string& query, GraphId graph);
  std::string trace(GraphId graph, NodeId node, bool upstream) const;

  std::string layers(const std::string& query);
  std::string layers_text(const std::string& query);
  void set_inputs(const std::string& sizes);

  uint32_t start_job(const std::string& request);
  JobStep step_job(uint32_t job);
  void cancel_job(uint32_t job);

 private:
  const Graph& graph_at(int64_t graph) const;
  const Value& value_at(int64_t graph, int64_t value) const;
  const std::vector<Match>& find(std::string_view query);
  const LayerTable& table(const Datum& query);
  std::unique_ptr<Job> make_job(const Datum& request);

  std::string name_;
  uint64_t file_bytes_;
  Model model_;
  scene::Stage stage_;
  std::vector<std::unique_ptr<Job>> jobs_;  // Null once ended.

  // Made on first use, so that they don't delay the first paint.
  std::optional<SearchIndex> index_;
  std::vector<std::vector<Cost>> costs_;
  std::string table_key_;
  LayerTable table_;
};

}  // namespace netloupe
