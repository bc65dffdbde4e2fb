// A profile, laid over a model as columns.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "io/job.h"
#include "io/range.h"
#include "overlay/columns.h"
#include "seam/record.h"

namespace netloupe::api {

struct UnmatchedEntry {
  std::string name;
  std::string type;
  std::optional<double> time_us;
  NETLOUPE_RECORD(UnmatchedEntry, name, type, time_us)
};

struct ProfileInfo {
  std::string name;
  std::string_view source;  // "ONNX Runtime trace"
  uint64_t entries = 0;
  // Per run. Nothing if the profile has no times.
  std::optional<double> total_us, matched_us;
  std::vector<UnmatchedEntry> unmatched;    // The slowest first.
  std::vector<std::string> columns;         // Their keys, with the one to show first.
  std::vector<std::string> least_is_worst;  // Those of the columns in which less is worse.
  std::vector<std::string> notes;
  NETLOUPE_RECORD(ProfileInfo, name, source, entries, total_us, matched_us, unmatched, columns,
                  least_is_worst, notes)
};

}  // namespace netloupe::api

namespace netloupe::profile {

// Holds at most one profile. One that fails to load leaves the earlier one in place.
class ProfileOverlay {
 public:
  ProfileOverlay(const Model& model, overlay::Columns& columns)
      : model_(model), columns_(columns) {}

  // The job's result is the ProfileInfo.
  std::unique_ptr<Job> load(const std::string& name, const Range& file);
  std::optional<api::ProfileInfo> info() const { return info_; }

 private:
  class LoadJob;

  void clear();

  const Model& model_;
  overlay::Columns& columns_;
  std::optional<api::ProfileInfo> info_;
};

}  // namespace netloupe::profile
