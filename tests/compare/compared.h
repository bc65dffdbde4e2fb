// Runs a whole comparison, and gives its result in a few words.
#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "compare/comparison.h"
#include "support/network.h"

namespace netloupe::testing {

class Compared {
 public:
  Compared(Model left, Model right) : left_(std::move(left)), right_(std::move(right)) {
    for (const auto job = comparison.weights_job(); !job->done();) job->step();
  }

  // "conv2: dilations" for each change that matters, and "only left: head" for what is left over.
  std::vector<std::string> findings() {
    std::vector<std::string> texts;
    for (const api::ComparisonRow& row : comparison.list(0, UINT32_MAX)) {
      if (row.computes && !row.right) texts.push_back("only left: " + row.left->name);
      if (row.computes && !row.left) texts.push_back("only right: " + row.right->name);
      for (const api::Change& change : row.changes) {
        if (change.matters) texts.push_back(cat(row.left->name, ": ", change.what));
      }
    }
    return texts;
  }

  api::ComparisonRow row(const std::string& left_name) {
    for (const api::ComparisonRow& each : comparison.list(0, UINT32_MAX)) {
      if (each.left && each.left->name == left_name) return each;
    }
    throw std::logic_error("no row " + left_name);
  }

 private:
  Model left_;
  Model right_;

 public:
  compare::Comparison comparison{left_, right_};
};

inline Model open_sample(std::string_view name) {
  for (const Sample* sample : samples()) {
    const Files files = sample->make();
    if (files.front().name != name) continue;
    Model model = open(files);
    infer_shapes(model);
    return model;
  }
  throw std::logic_error(cat("no sample ", name));
}

}  // namespace netloupe::testing
