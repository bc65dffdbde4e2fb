// Long work whose result is a report.
#pragma once

#include <memory>

#include "io/job.h"
#include "report/layer_table.h"
#include "seam/record.h"
#include "tensor/reader.h"

namespace netloupe::api {

struct Statistics {
  uint64_t count, zeros, nans, infinities;
  // Of the finite elements, if there are any.
  std::optional<seam::Scalar> minimum, maximum, mean, deviation;
  std::vector<uint64_t> histogram;  // Equal bins from minimum to maximum.
  NETLOUPE_RECORD(Statistics, count, zeros, nans, infinities, minimum, maximum, mean, deviation,
                  histogram)
};

struct Finding {
  GraphId graph;
  ValueId value;
  std::optional<NodeId> node;  // The first node that uses the tensor.
  std::string_view name;
  std::string_view problem;
  std::string_view message;
  NETLOUPE_RECORD(Finding, graph, value, node, name, problem, message)
};

struct WeightReport {
  // How many tensors were scanned, and their size in the file.
  uint64_t tensors, bytes;
  uint64_t skipped;  // Constants whose data is absent or in an unknown encoding.
  std::vector<Finding> findings;
  NETLOUPE_RECORD(WeightReport, tensors, bytes, skipped, findings)
};

}  // namespace netloupe::api

namespace netloupe {

std::unique_ptr<Job> statistics_job(TensorReader reader, bool dequantize);
std::unique_ptr<Job> weight_check_job(const Model& model);
std::unique_ptr<Job> csv_job(LayerTable table);

}  // namespace netloupe
