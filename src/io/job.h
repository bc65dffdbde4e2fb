#pragma once

#include <cstdint>
#include <string>

namespace netloupe {

// Long work that is done in turns of some tens of milliseconds, because the worker can't be
// interrupted. Its result is the bytes of all its steps.
class Job {
 public:
  virtual ~Job() = default;
  // Call only while it is not done.
  virtual std::string step() = 0;
  virtual bool done() const = 0;
  virtual double progress() const = 0;
};

inline double fraction(uint64_t part, uint64_t whole) {
  return whole == 0 ? 1 : static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace netloupe
