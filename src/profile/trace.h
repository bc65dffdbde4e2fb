// ONNX Runtime's trace: a JSON array with an event for each kernel of each run.
// https://onnxruntime.ai/docs/performance/tune-performance/profiling-tools.html
#pragma once

#include <memory>

#include "io/range.h"
#include "profile/profile.h"

namespace netloupe::profile {

bool is_trace(const Range& file);

// Streams the file, and keeps a sum for each kernel rather than the events.
class TraceReader {
 public:
  explicit TraceReader(const Range& file);
  ~TraceReader();

  // Reads a few megabytes.
  void step();
  bool done() const;
  double progress() const;
  Profile take();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace netloupe::profile
