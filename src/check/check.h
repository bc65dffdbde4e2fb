// Looks for signs of a broken export or conversion, and holds a model to budgets. docs/check.md
// gives the rules.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "deploy/target_fit.h"
#include "io/job.h"
#include "model/model.h"
#include "seam/record.h"

namespace netloupe::api {

struct CheckRequest {
  seam::Tag<"check"> kind;
  seam::Omittable<bool> strict;
  seam::Omittable<double> max_macs, max_weight_bytes, max_peak_memory;
  NETLOUPE_RECORD(CheckRequest, kind, strict, max_macs, max_weight_bytes, max_peak_memory)
};

enum class Problem : uint8_t {
  kNan,
  kInfinity,
  kZeros,
  kSaturated,
  kScale,
  kUnreadable,
  kStructure,
  kMissing,
  kSkipped,
  kOverflow,
  kDenormal,
  kBudget,
  kUnsupported,
};
NETLOUPE_ENUM(Problem, "nan", "infinity", "zeros", "saturated", "scale", "unreadable", "structure",
              "missing", "skipped", "overflow", "denormal", "budget", "unsupported")

struct Finding {
  GraphId graph = 0;
  int64_t value = -1;          // For a finding about a node, its first output; -1 if there is none.
  std::optional<NodeId> node;  // For a finding about a tensor, the first node that uses it.
  std::string name;            // Of the tensor, node, file or budget.
  Problem problem = Problem::kStructure;
  std::string message;
  std::string node_name, node_type;
  NETLOUPE_RECORD(Finding, graph, value, node, name, problem, message, node_name, node_type)
};

struct WeightReport {
  // How many tensors were scanned, and their size in the file.
  uint64_t tensors = 0, bytes = 0;
  uint64_t skipped = 0;  // Constants whose data is absent or in an unknown encoding.
  std::vector<Finding> findings;
  NETLOUPE_RECORD(WeightReport, tensors, bytes, skipped, findings)
};

}  // namespace netloupe::api

namespace netloupe::check {

// The job's result is a WeightReport. Shapes must have been inferred. `fit` is null without a
// target.
std::unique_ptr<Job> check_job(const Model& model, const api::CheckRequest& request,
                               const deploy::TargetFit* fit = nullptr);

}  // namespace netloupe::check
