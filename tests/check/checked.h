// Checks small ONNX models.
#pragma once

#include <gmock/gmock.h>

#include "analysis/infer.h"
#include "check/check.h"
#include "formats/onnx/writer.h"
#include "json/parse.h"
#include "support/sample.h"

namespace netloupe::testing {

// "problem name: message" for each.
inline std::vector<std::string> findings_in(Model model, const api::CheckRequest& request = {}) {
  infer_shapes(model);
  const std::unique_ptr<Job> job = check::check_job(model, request);
  std::string json;
  while (!job->done()) json += job->step();
  std::vector<std::string> texts;
  const Datum report = parse_json(json);
  for (const Datum& finding : report["findings"].items()) {
    texts.push_back(cat(finding["problem"].as_text(), " ", finding["name"].as_text(), ": ",
                        finding["message"].as_text()));
  }
  return texts;
}

// If the graph uses x, that is an input of any size.
inline std::vector<std::string> findings_in(const std::string& graph,
                                            const api::CheckRequest& request = {}) {
  using namespace onnx;
  const std::string imports = bytes(8, opset("ai.onnx.ml", 3));
  const std::string any_size = bytes(1, integer(1, kFloat));
  const std::string x = graph.contains(bytes(1, "x")) ? input("x", any_size) : "";
  return findings_in(open({{"m.onnx", model(graph + x, imports, 21)}}), request);
}

}  // namespace netloupe::testing
