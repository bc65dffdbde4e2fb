// Turns the events of an ONNX Runtime trace into each kernel's mean time per run.
#pragma once

#include <string>
#include <vector>

#include "model/builder.h"
#include "profile/profile.h"

namespace netloupe::profile {

struct Event {
  std::string category;
  std::string name;
  std::string thread;
  double start = 0;
  double duration = 0;
  std::string type;
  std::string provider;
  std::optional<int64_t> index;
  std::vector<Ints> input_shapes;
  std::vector<Ints> output_shapes;
};

class KernelTimes {
 public:
  // In the trace's order, which is that of their ends.
  void add(Event& event);
  Profile take();

 private:
  struct Sums {
    double this_run = 0;
    double first_run = 0;
    double later_runs = 0;
  };
  struct Span {
    double start;
    double duration;
    uint32_t entry;
  };

  uint32_t entry_of(Event& event);
  double own_time(const Event& event, uint32_t entry);
  void end_run();

  Profile profile_{.source = Source::kOnnxRuntime};
  NameIndex entries_;
  std::vector<Sums> sums_;  // By entry.
  std::vector<uint32_t> timed_in_this_run_;
  NameIndex threads_;
  std::vector<std::vector<Span>> outermost_;  // By thread: the kernels that lie in no other so far.
  uint64_t runs_ = 0;
};

}  // namespace netloupe::profile
