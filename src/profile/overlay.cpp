#include "profile/overlay.h"

#include <algorithm>
#include <array>
#include <utility>

#include "io/error.h"
#include "profile/columns.h"
#include "profile/logs.h"
#include "profile/match.h"
#include "profile/table.h"
#include "profile/trace.h"
#include "seam/codec.h"

namespace netloupe::profile {
namespace {

constexpr std::array<std::string_view, 6> kSourceTitles{
    "ONNX Runtime trace", "TensorFlow Lite benchmark", "RKNN eval_perf",
    "RKNN eval_perf",     "RKNN accuracy analysis",    "table"};

// Logs are copied from terminals, with their colour codes, and from web pages.
std::string plain_text(std::string_view text) {
  std::string plain;
  for (size_t code = text.find("\x1b["); code != std::string_view::npos;
       code = text.find("\x1b[")) {
    plain += text.substr(0, code);
    const size_t last = text.find_first_not_of("0123456789;", code + 2);
    text.remove_prefix(last == std::string_view::npos ? text.size() : last + 1);
  }
  plain += text;
  return replaced(plain, "\u00A0", " ");
}

Profile read_text_profile(const Range& file, const NodeNames& names) {
  const std::string whole = file.read_text();
  if (whole.starts_with("\xFF\xFE") || whole.starts_with("\xFE\xFF")) {
    fail("it is saved as UTF-16. Save it as UTF-8");
  }
  const std::string text = plain_text(without_byte_order_mark(whole));
  if (trim(text).empty()) fail("the file is empty");
  if (text.contains('\0')) fail("this is no profile: it holds NUL bytes, so it is not text");
  const std::vector<std::string_view> lines = split(text, "\r\n");
  for (const auto read : {read_tflite_benchmark, read_rknn_times, read_rknn_errors}) {
    if (std::optional<Profile> found = read(lines)) return std::move(*found);
  }
  Profile profile = read_table(text, names);
  if (!profile.entries.empty()) return profile;
  if (text.contains("Inference timings in us")) {
    fail("it has no times by operator. Run benchmark_model with --enable_op_profiling=true");
  }
  fail("this is no profile. netloupe reads ONNX Runtime's trace, the output of TensorFlow Lite's ",
       "benchmark_model, RKNN's eval_perf and accuracy_analysis, and CSV with a column of names ",
       "and columns of numbers");
}

// TensorFlow Lite counts a subgraph's time in the operator that runs it too.
void subtract_subgraphs(Profile& profile, const Placement& places, const NodeNames& names) {
  std::vector<double> graph_times(names.model().graphs.size());
  for (const Entry& entry : profile.entries) {
    if (entry.graph < graph_times.size()) graph_times[entry.graph] += *entry.time_us;
  }
  for (size_t index = 0; index < places.size(); ++index) {
    if (!places[index]) continue;
    double& time = *profile.entries[index].time_us;
    for (const SubgraphLink& link : names.node(*places[index]).subgraphs) {
      const double inside = std::min(time, graph_times[link.graph]);
      time -= inside;
      graph_times[link.graph] -= inside;
    }
  }
}

// Names such as "Conv_0" recur from model to model, so a few that fit prove nothing. A table may
// well list other things beside layers.
void require_same_model(const Profile& profile, const Matching& matching) {
  const size_t share = profile.source == Source::kTable ? 10 : 2;
  if (matching.recognized * share >= matching.expected) return;
  fail("this is a profile of another model",
       profile.source == Source::kOnnxRuntime ? ", or of another input size" : "", ": ",
       count_text(matching.recognized), " of its ", count_text(matching.expected),
       " entries fit this one");
}

api::ProfileInfo describe(const Profile& profile, const Placement& places) {
  api::ProfileInfo info{.source = kSourceTitles[static_cast<size_t>(profile.source)],
                        .entries = profile.entries.size(),
                        .notes = profile.notes};
  for (size_t index = 0; index < places.size(); ++index) {
    const Entry& entry = profile.entries[index];
    if (!places[index]) info.unmatched.push_back({entry.name, entry.type, entry.time_us});
    if (!entry.time_us) continue;
    info.total_us = info.total_us.value_or(0) + *entry.time_us;
    info.matched_us = info.matched_us.value_or(0) + (places[index] ? *entry.time_us : 0);
  }
  std::ranges::stable_sort(info.unmatched, std::greater(), &api::UnmatchedEntry::time_us);
  const auto is_whole_delegate = [](const api::UnmatchedEntry& entry) {
    return entry.type.starts_with("TfLite") && entry.type.contains("Delegate");
  };
  if (std::ranges::any_of(info.unmatched, is_whole_delegate)) {
    info.notes.emplace_back(
        "A delegate gives one time for all of its nodes, which can't be shared out.");
  }
  return info;
}

}  // namespace

class ProfileOverlay::LoadJob final : public Job {
 public:
  LoadJob(ProfileOverlay& owner, std::string name, Range file)
      : owner_(owner), name_(std::move(name)), file_(std::move(file)) {
    if (is_trace(file_)) trace_.emplace(file_);
  }

  bool done() const override { return is_done_; }
  double progress() const override { return trace_ ? trace_->progress() : is_done_ ? 1 : 0; }

  std::string step() override {
    const std::optional<std::string> failure = failure_of([&] {
      if (trace_) trace_->step();
      is_done_ = !trace_ || trace_->done();
      if (is_done_) attach();
    });
    if (failure) fail(printable(name_), name_.empty() ? "" : ": ", *failure);
    return is_done_ ? seam::to_json(*owner_.info_) : "";
  }

 private:
  void attach() {
    const NodeNames names(owner_.model_);
    Profile profile = trace_ ? trace_->take() : read_text_profile(file_, names);
    const Matching matching = match(profile, names);
    require_same_model(profile, matching);
    if (profile.source == Source::kTflite) subtract_subgraphs(profile, matching.places, names);

    api::ProfileInfo info = describe(profile, matching.places);
    info.name = name_;
    owner_.clear();
    info.columns = add_columns(profile, matching.places, owner_.model_, owner_.columns_);
    for (const std::string& key : info.columns) {
      const bool takes_least = owner_.columns_.named(key).aggregate == overlay::Aggregate::kMinimum;
      if (takes_least) info.least_is_worst.push_back(key);
    }
    owner_.info_ = std::move(info);
  }

  ProfileOverlay& owner_;
  std::string name_;
  Range file_;
  std::optional<TraceReader> trace_;
  bool is_done_ = false;
};

std::unique_ptr<Job> ProfileOverlay::load(const std::string& name, const Range& file) {
  return std::make_unique<LoadJob>(*this, name, file);
}

void ProfileOverlay::clear() {
  if (!info_) return;
  for (const std::string& key : info_->columns) columns_.remove(key);
  info_.reset();
}

}  // namespace netloupe::profile
