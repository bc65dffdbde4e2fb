// A filter's `quanParameter`, which MNN calls IDST: quantised, sparse or float16 weights.
#pragma once

#include <optional>

#include "formats/mnn/storage.h"
#include "mnn_generated.h"

namespace netloupe::mnn {

struct Idst {
  const schema::IDSTQuan& table;
  Stored buffer;
  Stored alpha;
  Stored index;

  bool has_data() const { return buffer.size > 0 || index.size > 0; }
};

// With the vectors of the table itself.
Idst idst_of(const flat::Image& image, const schema::IDSTQuan& table);

// A flat tensor, of size -1 if that can't be told. `expected_count` is what the attributes say.
Tensor idst_tensor(const Idst& idst, std::optional<uint64_t> expected_count);

// Why the stream's header doesn't fit the attributes; empty if it does, or if there is none.
std::string header_mismatch(const Idst& idst, uint64_t expected_count);

// The scales as a formula, if they are one per channel and at hand; else null.
std::shared_ptr<const Quantization> channel_quantization(const Idst& idst, int64_t channels,
                                                         Budget& budget);

}  // namespace netloupe::mnn
