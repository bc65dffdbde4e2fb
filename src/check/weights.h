// Streams every constant once, and judges its numbers by what it is used for.
#pragma once

#include <optional>
#include <vector>

#include "check/census.h"
#include "check/findings.h"
#include "model/builder.h"

namespace netloupe::check {

class WeightScan {
 public:
  WeightScan(const Model& model, bool is_strict, api::WeightReport& report);

  bool done() const { return next_ == constants_.size(); }
  double progress() const;
  // Scans a few megabytes.
  void step();

 private:
  struct Subject {
    GraphId graph;
    ValueId value;
    uint8_t uses;
  };

  const Value& value_of(const Subject& subject) const;
  void add_finding(const Subject& subject, Problem problem, std::string message);
  void consider(const Subject& subject, NameIndex& seen);
  void skip(const Subject& subject, const std::string& reason);
  void report_missing_files();
  // Returns how many bytes it decoded.
  size_t scan_next_piece();
  void judge_scales(const Subject& subject, const Floats& scales, bool may_be_negative);
  void judge_floats(const Subject& subject, const Census& census);
  void judge_weights(const Subject& subject, const Census& census, uint64_t scales);

  const Model& model_;
  bool is_strict_;
  api::WeightReport& report_;
  Findings findings_;
  std::vector<Subject> constants_;
  uint64_t total_elements_ = 0;
  uint64_t claimed_elements_ = 0;  // Of tensors that are nearly all implied zeros.
  uint64_t scanned_elements_ = 0;
  size_t next_ = 0;
  std::optional<Census> census_;  // Of the next constant, so far.
  Bytes buffer_;
};

}  // namespace netloupe::check
