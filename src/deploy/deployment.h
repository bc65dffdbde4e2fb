// Whether a model will fit a device: its memory, a target's support, and parts to cut out of it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "deploy/memory.h"
#include "deploy/reports.h"
#include "deploy/target_fit.h"
#include "overlay/columns.h"

namespace netloupe::deploy {

class Deployment {
 public:
  Deployment(const Model& model, overlay::Columns& columns) : model_(model), columns_(columns) {}
  // Its columns refer to this.
  Deployment(const Deployment&) = delete;
  Deployment& operator=(const Deployment&) = delete;

  // Also adds the column "liveBytes".
  api::MemoryReport memory(const api::MemoryQuery& query);
  // Adds the column "target". A list that is refused leaves the earlier one in place.
  void set_target(const std::string& name, const std::string& text);
  std::optional<api::TargetReport> target();
  api::CutReport cut(const api::CutQuery& query);

  // Null without a target.
  const TargetFit* fit();

 private:
  struct GraphMemory {
    MemoryUse use;
    std::vector<uint32_t> step_of;  // By node; kNone for one that doesn't run.
  };

  void forget_outdated();
  const GraphMemory& memory_of(GraphId graph);
  void add_memory_column();
  const Graph& graph_at(GraphId graph) const;

  const Model& model_;
  overlay::Columns& columns_;
  std::string target_name_;
  std::optional<Target> target_;
  bool has_memory_column_ = false;

  // These hold for as long as the shapes do.
  std::weak_ptr<const Inference> inference_;
  std::vector<std::optional<GraphMemory>> memory_;
  std::optional<TargetFit> fit_;
};

}  // namespace netloupe::deploy
