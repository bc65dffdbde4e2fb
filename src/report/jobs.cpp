#include "report/jobs.h"

#include <utility>

#include "report/layers.h"
#include "seam/codec.h"
#include "tensor/statistics.h"

namespace netloupe {
namespace {

class StatisticsJob final : public Job {
 public:
  StatisticsJob(TensorReader reader, bool dequantize) : scan_(std::move(reader), dequantize) {}

  bool done() const override { return reported_; }
  double progress() const override { return scan_.progress(); }

  std::string step() override {
    scan_.step();
    reported_ = scan_.done();
    return reported_ ? report(scan_.result()) : "";
  }

 private:
  static std::string report(const Statistics& result) {
    api::Statistics statistics{result.count, result.zeros, result.nans, result.infinities};
    if (result.finite() > 0) {
      statistics.minimum = result.minimum;
      statistics.maximum = result.maximum;
      statistics.mean = result.mean;
      statistics.deviation = result.deviation;
    }
    statistics.histogram = result.histogram;
    return seam::to_json(statistics);
  }

  StatisticsScan scan_;
  bool reported_ = false;
};

class CsvJob final : public Job {
 public:
  explicit CsvJob(LayerTable table) : table_(std::move(table)) {}

  bool done() const override { return has_header_ && next_ == table_.rows.size(); }
  double progress() const override { return fraction(next_, table_.rows.size()); }

  std::string step() override {
    constexpr size_t kBytesPerStep = 1 << 20;
    std::string text = std::exchange(has_header_, true) ? "" : csv_header(table_);
    while (next_ < table_.rows.size() && text.size() < kBytesPerStep)
      text += csv_row(table_, table_.rows[next_++]);
    return text;
  }

 private:
  LayerTable table_;
  size_t next_ = 0;
  bool has_header_ = false;
};

}  // namespace

std::unique_ptr<Job> statistics_job(TensorReader reader, bool dequantize) {
  return std::make_unique<StatisticsJob>(std::move(reader), dequantize);
}

std::unique_ptr<Job> csv_job(LayerTable table) {
  return std::make_unique<CsvJob>(std::move(table));
}

}  // namespace netloupe
