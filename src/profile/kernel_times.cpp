#include "profile/kernel_times.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/error.h"

namespace netloupe::profile {
namespace {

constexpr std::string_view kKernelSuffix = "_kernel_time";

}  // namespace

void KernelTimes::add(Event& event) {
  if (event.category == "Session" && event.name == "model_run") return end_run();
  if (event.category != "Node" || !event.name.ends_with(kKernelSuffix)) return;
  if (!(event.duration >= 0 && event.duration < 1e15)) {
    fail("the event ", in_quotes(event.name), " lasts ", event.duration, " µs");
  }
  const uint32_t entry = entry_of(event);
  const double time = own_time(event, entry);
  if (time > 0 && sums_[entry].this_run == 0) timed_in_this_run_.push_back(entry);
  sums_[entry].this_run += time;
}

uint32_t KernelTimes::entry_of(Event& event) {
  const auto next = static_cast<uint32_t>(sums_.size());
  const uint32_t entry =
      entries_.insert(cat(event.name, "\n", event.type, "\n", event.index.value_or(-1)), next);
  if (entry != next) return entry;
  limits::kNodes.check(next);
  sums_.emplace_back();
  profile_.entries.push_back({
      .name = event.name.substr(0, event.name.size() - kKernelSuffix.size()),
      .type = std::move(event.type),
      .device = replaced(event.provider, "ExecutionProvider", ""),
      .index = event.index,
      .input_shapes = std::move(event.input_shapes),
      .output_shapes = std::move(event.output_shapes),
  });
  return entry;
}

// The event of a loop or a branch spans those of the kernels inside it.
double KernelTimes::own_time(const Event& event, uint32_t entry) {
  const uint32_t thread = threads_.insert(event.thread, static_cast<uint32_t>(outermost_.size()));
  if (thread == outermost_.size()) outermost_.emplace_back();
  std::vector<Span>& earlier = outermost_[thread];
  const bool has_subgraphs = std::ranges::contains(
      std::initializer_list<std::string_view>{"If", "Loop", "Scan", "SequenceMap", "BeamSearch",
                                              "GreedySearch", "Sampling", "WhisperBeamSearch"},
      profile_.entries[entry].type);
  double time = event.duration;
  while (has_subgraphs && !earlier.empty() && earlier.back().start >= event.start) {
    time -= earlier.back().duration;
    // One that took no time may just as well have come before.
    if (earlier.back().start > event.start || earlier.back().duration > 0) {
      profile_.entries[earlier.back().entry].is_nested = true;
    }
    earlier.pop_back();
  }
  earlier.push_back({event.start, event.duration, entry});
  return std::max(time, 0.0);
}

void KernelTimes::end_run() {
  for (const uint32_t entry : timed_in_this_run_) {
    Sums& sums = sums_[entry];
    (runs_ == 0 ? sums.first_run : sums.later_runs) += std::exchange(sums.this_run, 0);
  }
  timed_in_this_run_.clear();
  threads_ = {};
  outermost_.clear();
  ++runs_;
}

Profile KernelTimes::take() {
  if (sums_.empty()) {
    fail("this JSON has no kernel times of ONNX Runtime. Set enable_profiling, and run the model");
  }
  // The runtime stops recording at a million events, which may be in the middle of a run.
  if (runs_ == 0) end_run();
  for (size_t entry = 0; entry < sums_.size(); ++entry) {
    const Sums& sums = sums_[entry];
    profile_.entries[entry].time_us =
        runs_ == 1 ? sums.first_run : sums.later_runs / static_cast<double>(runs_ - 1);
  }
  profile_.notes.push_back(runs_ == 1   ? "The trace has one run, so its times include the warm-up."
                           : runs_ == 2 ? "Times are those of the second run, without the warm-up."
                                        : cat("Times are means of ", count_text(runs_ - 1),
                                              " runs, without the warm-up."));
  return std::move(profile_);
}

}  // namespace netloupe::profile
