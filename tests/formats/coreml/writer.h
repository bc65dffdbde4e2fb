// Writes Core ML's messages. The numbers are those of the format's fields.
#pragma once

#include <string>
#include <vector>

#include "formats/proto/writer.h"
#include "support/numbers.h"

namespace netloupe::testing::coreml {

using namespace wire;
using Names = std::vector<std::string>;

// Descriptions.
inline std::string array_type(const Ints& shape) {
  return bytes(5, packed(1, shape) + integer(2, 65568));
}
inline std::string feature(uint32_t field, const std::string& name, const std::string& type) {
  return bytes(field, bytes(1, name) + bytes(3, type));
}
inline std::string input(const std::string& name, const std::string& type) {
  return feature(1, name, type);
}
inline std::string output(const std::string& name, const std::string& type) {
  return feature(10, name, type);
}
inline std::string model(int version, const std::string& description, uint32_t kind,
                         const std::string& body) {
  return integer(1, version) + bytes(2, description) + bytes(kind, body);
}

// Neural networks.
inline std::string layer(const std::string& name, const Names& inputs, uint32_t type,
                         const std::string& parameters = "", Names outputs = {"="}) {
  if (outputs == Names{"="}) outputs = {name};
  return bytes(1, bytes(1, name) + each(2, inputs) + each(3, outputs) + bytes(type, parameters));
}
inline std::string float_weights(uint32_t field, size_t count) {
  return bytes(field, bytes(1, counting_floats(count, 1)));
}

// ML Programs.
enum DataType : uint8_t {
  kBool = 1,
  kString = 2,
  kHalf = 10,
  kFloat = 11,
  kInt8 = 21,
  kInt32 = 23,
  kInt4 = 25,
  kUint8 = 31,
  kUint2 = 36,
  kUint1 = 37
};

inline std::string tensor_type(DataType type, const Ints& shape) {
  std::string fields = integer(1, type) + integer(2, std::ssize(shape));
  for (const int64_t size : shape)
    fields += bytes(3, size < 0 ? bytes(2, "") : bytes(1, integer(1, size)));
  return bytes(1, fields);
}
inline std::string named(const std::string& name, const std::string& type) {
  return bytes(1, name) + bytes(2, type);
}
inline std::string floats_of(const std::string& name, const Ints& shape) {
  return named(name, tensor_type(kFloat, shape));
}
inline std::string entry(uint32_t field, const std::string& key, const std::string& value) {
  return bytes(field, bytes(1, key) + bytes(2, value));
}

inline std::string immediate(DataType type, const Ints& shape, uint32_t field,
                             const std::string& list) {
  return bytes(2, tensor_type(type, shape)) + bytes(3, bytes(1, bytes(field, list)));
}
inline std::string ints(const Ints& numbers) {
  return immediate(kInt32, {std::ssize(numbers)}, 2, packed(1, numbers));
}
inline std::string text(const std::string& content) {
  return immediate(kString, {}, 4, bytes(1, content));
}
inline std::string floats(const Ints& shape, const std::vector<float>& numbers) {
  return immediate(kFloat, shape, 1, bytes(1, bytes_of(numbers)));
}
inline std::string raw(DataType type, const Ints& shape, const std::string& data) {
  return immediate(type, shape, 7, bytes(1, data));
}

inline std::string use(const std::string& parameter, const std::string& name) {
  return entry(2, parameter, bytes(1, bytes(1, name)));
}
inline std::string use_inline(const std::string& parameter, const std::string& value) {
  return entry(2, parameter, bytes(1, bytes(2, value)));
}
inline std::string attribute(const std::string& name, const std::string& value) {
  return entry(5, name, value);
}
inline std::string operation(const std::string& type, const std::string& fields,
                             const Names& outputs) {
  return bytes(3, bytes(1, type) + fields + each(3, outputs));
}
inline std::string constant(const std::string& name, const std::string& value) {
  return operation("const", attribute("val", value), {bytes(1, name)});
}
inline std::string function(const std::string& name, const Names& inputs,
                            const std::string& operations, const Names& outputs) {
  return entry(
      2, name,
      each(1, inputs) + bytes(2, "CoreML8") + entry(3, "CoreML8", each(2, outputs) + operations));
}

class WeightFile {
 public:
  explicit WeightFile(std::string name) : file_{std::move(name), std::string(64, 0)} {}

  // Gives the Value that refers to it.
  std::string add(DataType type, const Ints& shape, const std::string& data) {
    const uint64_t offset = file_.bytes.size();
    file_.bytes += bytes_of<uint32_t>({0xDEADBEEF, 0}) +
                   bytes_of<uint64_t>({data.size(), offset + 64, 0, 0, 0, 0, 0}) + data;
    file_.bytes.resize((file_.bytes.size() + 63) / 64 * 64);
    return bytes(2, tensor_type(type, shape)) +
           bytes(5,
                 bytes(1, "@model_path/" + file_.name) + integer(2, static_cast<int64_t>(offset)));
  }
  const File& file() const { return file_; }

 private:
  File file_;
};

Files convnet();
Files branches();
Files program();
Files pipeline();

}  // namespace netloupe::testing::coreml
