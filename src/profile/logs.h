// The tables that vendors' tools print. Each gives nothing if the text has no such table, and
// passes over whatever else a log holds.
#pragma once

#include <span>
#include <string_view>

#include "profile/profile.h"

namespace netloupe::profile {

using Lines = std::span<const std::string_view>;

// benchmark_model --enable_op_profiling=true, as text or as its CSV.
std::optional<Profile> read_tflite_benchmark(Lines lines);
// eval_perf, of either toolkit.
std::optional<Profile> read_rknn_times(Lines lines);
// accuracy_analysis.
std::optional<Profile> read_rknn_errors(Lines lines);

}  // namespace netloupe::profile
