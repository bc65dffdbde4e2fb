#include "check/check.h"

#include "check/budgets.h"
#include "check/structure.h"
#include "check/weights.h"
#include "seam/codec.h"

namespace netloupe::check {
namespace {

class CheckJob final : public Job {
 public:
  CheckJob(const Model& model, const api::CheckRequest& request, const deploy::TargetFit* fit)
      : findings_(model, report_.findings),
        weights_(model, request.strict.value_or(false), report_) {
    check_structure(model, findings_);
    check_budgets(model, request, findings_);
    if (fit) check_target(*fit, findings_);
  }

  bool done() const override { return is_reported_; }
  double progress() const override { return weights_.progress(); }

  std::string step() override {
    weights_.step();
    is_reported_ = weights_.done();
    return is_reported_ ? seam::to_json(report_) : "";
  }

 private:
  api::WeightReport report_;
  Findings findings_;
  WeightScan weights_;
  bool is_reported_ = false;
};

}  // namespace

std::unique_ptr<Job> check_job(const Model& model, const api::CheckRequest& request,
                               const deploy::TargetFit* fit) {
  return std::make_unique<CheckJob>(model, request, fit);
}

}  // namespace netloupe::check
