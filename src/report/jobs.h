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

}  // namespace netloupe::api

namespace netloupe {

std::unique_ptr<Job> statistics_job(TensorReader reader, bool dequantize);
std::unique_ptr<Job> csv_job(LayerTable table);

}  // namespace netloupe
