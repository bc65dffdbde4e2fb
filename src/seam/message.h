// The two directions of a call. web/src/core/document.ts is the other end.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/range.h"
#include "json/writer.h"

namespace netloupe::seam {

// The files among a call's arguments. The JSON stands for each with its index.
using Files = std::span<const Range>;

struct Buffer {
  std::string_view array_type;  // "Float32Array"
  Bytes bytes;
};

// The JSON stands for each buffer with {"$buffer": index}.
struct Reply {
  std::string json;
  std::vector<Buffer> buffers;
};

struct ReplyWriter {
  JsonWriter json;
  std::vector<Buffer> buffers;

  void buffer(std::string_view array_type, std::span<const std::byte> bytes);
  Reply take();
};

// Goes through a list such as "first_row, side", and gives the names as TypeScript spells them.
class Names {
 public:
  explicit Names(std::string_view list) : rest_(list) {}
  std::string next();
  // These take the next name too. They keep its string out of the code of every field.
  void write_next(ReplyWriter& out);
  const Datum& find_next(std::span<const Attribute> fields);

 private:
  std::string_view rest_;
};

// These fail if the JSON holds something else.
bool read_flag(const Datum& json);
double read_real(const Datum& json);
int64_t read_integer(const Datum& json, int64_t lowest, int64_t highest);
std::string_view read_text(const Datum& json);
size_t read_choice(const Datum& json, std::span<const std::string_view> choices);
List read_list(const Datum& json);
std::span<const Attribute> read_fields(const Datum& json);

}  // namespace netloupe::seam
