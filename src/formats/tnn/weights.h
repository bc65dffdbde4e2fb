// The weight file, a .tnnmodel: a record for each layer that has weights, then named constants.
// A record has no length. Its layout is the "resources" list of its operator's entry.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/reader/format.h"

namespace netloupe::tnn {

struct Buffer {
  std::string name;  // The resource's, or the constant's.
  Tensor tensor;     // Flat, unless `has_dims`.
  bool has_dims = false;
};

struct Record {
  const Operator* schema = nullptr;
  std::vector<Buffer> buffers;  // Without the empty ones.
  Quantization quantization;    // The scales and zero points, wherever they belong.

  const Buffer* buffer(std::string_view name) const;
};

class Weights {
 public:
  // Keeps what it has read before any damage, which then is in damage().
  void read(const Range& file, const OperatorTable& operators, Budget& budget);

  const Record* record(std::string_view layer) const;
  const Buffer* constant(std::string_view blob) const;
  const std::string& damage() const { return damage_; }
  bool empty() const { return records_.empty() && constants_.empty(); }

 private:
  void read_record(Cursor& cursor, const OperatorTable& operators);
  void read_constants(Cursor& cursor, Budget& budget);

  std::vector<Record> records_;
  std::vector<Buffer> constants_;
  NameIndex record_names_;
  NameIndex constant_names_;
  std::string damage_;
};

bool is_weight_file(const Range& file);

// The numbers of a buffer of scales or zero points.
Floats numbers_of(const Buffer& buffer);

}  // namespace netloupe::tnn
