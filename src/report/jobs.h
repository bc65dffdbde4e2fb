// Long work whose result is a report. The JSON is declared in web/src/core/types.ts.
#pragma once

#include <memory>

#include "analysis/layer_table.h"
#include "io/job.h"
#include "tensor/reader.h"

namespace netloupe {

std::unique_ptr<Job> statistics_job(TensorReader reader, bool dequantize);
std::unique_ptr<Job> weight_check_job(const Model& model);
std::unique_ptr<Job> csv_job(std::vector<Layer> rows);

}  // namespace netloupe
