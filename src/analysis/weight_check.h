// Scans all weights for signs of a broken export or conversion. docs/analysis.md gives the rules.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/builder.h"
#include "tensor/reader.h"
#include "tensor/tally.h"

namespace netloupe {

struct Finding {
  GraphId graph;
  ValueId value;
  std::string_view problem;  // "nan", "infinity", "zeros", "saturated", "scale" or "unreadable"
  std::string message;
};

struct WeightReport {
  uint64_t tensors = 0;
  uint64_t bytes = 0;
  uint64_t skipped = 0;
  std::vector<Finding> findings;
};

class WeightCheck {
 public:
  explicit WeightCheck(const Model& model);

  bool done() const { return next_ == weights_.size(); }
  double progress() const;
  // Scans a few megabytes.
  void step();
  const WeightReport& report() const { return report_; }

 private:
  struct Place {
    GraphId graph;
    ValueId value;
  };

  void consider(Place place, NameIndex& seen);
  void add_finding(Place place, std::string_view problem, std::string message);
  void check_scales(Place place, const Floats& scales);
  // Returns how many bytes it decoded.
  size_t scan_next_piece();
  void judge(Place place, const TensorReader& reader, const Floats& decoder_scales);

  const Model& model_;
  std::vector<Place> weights_;
  uint64_t total_elements_ = 0;
  uint64_t claimed_elements_ = 0;  // Of tensors that are nearly all implied zeros.
  uint64_t scanned_elements_ = 0;
  size_t next_ = 0;
  uint64_t position_ = 0;  // In the next weight.
  Tally counts_;
  Bytes buffer_;
  WeightReport report_;
};

}  // namespace netloupe
