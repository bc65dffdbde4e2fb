#include "formats/om/writer.h"

namespace netloupe::testing::om {
namespace {

std::string number_record(uint16_t id, uint8_t value) {
  return bytes_of<uint16_t>({static_cast<uint16_t>(1 << 13 | id)}) + static_cast<char>(value);
}

std::string record(uint16_t id, const std::string& content) {
  return bytes_of<uint16_t>(
             {static_cast<uint16_t>(5 << 13 | id), static_cast<uint16_t>(content.size())}) +
         content;
}

std::string shape_record(uint16_t id, uint32_t channels, uint32_t side) {
  return record(id, bytes_of<uint32_t>({1, channels, side, side}));
}

std::string pico(const std::string& layers, const std::string& trailer) {
  const std::string code = "machine code";
  const std::string segment =
      record(0x50, record(0x58, "0") + shape_record(0x5A, 1, 8)) +
      record(0x60, record(0x66, std::string("result\0", 7)) + shape_record(0x69, 2, 4));
  const std::string records = record(0x6, "Mapper 1.1") + number_record(0x7, 200) +
                              number_record(0xA, 1) + record(0xD, "sample") +
                              record(0x40, segment) + layers;
  const auto code_size = static_cast<uint32_t>(code.size());
  const auto end = static_cast<uint32_t>(32 + code.size() + records.size());
  const auto trailer_size = static_cast<uint32_t>(trailer.size());
  return "PICO" +
         bytes_of<uint32_t>(
             {code_size, end + trailer_size, code_size, 32, 200, end, trailer_size}) +
         code + records + trailer;
}

Files with_layer_records() {
  const auto layer = [](const std::string& type, const std::string& name, const std::string& more) {
    return record(0x111, record(0x114, name) + record(0x152, type) + more);
  };
  const std::string split = record(0x13C, "x:0") + shape_record(0x154, 2, 4);
  const std::string layers =
      layer("Preprocess", "x", shape_record(0x154, 4, 4)) + layer("Slice", "split", split) +
      layer("Slice", "split", split + number_record(0x15B, 1)) +
      layer("VectorOps", "add",
            record(0x13C, "split:0,split:1") + record(0x141, "add,scale") +
                shape_record(0x154, 2, 4)) +
      layer("Reportop", "report",
            record(0x13C, "add:0") + record(0x141, "\"\"") + shape_record(0x154, 2, 4));
  return {{"pico_layers.om", pico(layers, "")}};
}

Files with_trailer() {
  const auto tensor = [](const std::string& name, const Ints& dims) {
    return bytes(5, bytes(1, name) + packed(7, dims));
  };
  const auto layer = [](const std::string& type, const std::string& name, const Ints& inputs,
                        int64_t output, const std::string& more = "") {
    return bytes(4,
                 bytes(1, name) + bytes(2, type) + packed(4, inputs) + packed(5, {output}) + more);
  };
  const std::string parameters = packed(10, {0, 0, 0, 0}) + packed(11, {2, 2}) +
                                 packed(12, {1, 1}) + packed(13, {1, 1}) +
                                 bytes(40, bytes(3, packed(1, {2, 1, 1, 1})) + bytes(4, "ab")) +
                                 bytes(41, bytes(4, "12345678"));
  const Ints result{1, 2, 4, 4};
  const std::string outer = bytes(1, "main") + layer("preprocess", "image", {}, 0) +
                            layer("convolution", "conv", {0}, 1, bytes(300, parameters)) +
                            layer("vector_combine", "square", {1}, 2, bytes(40, "inner")) +
                            layer("reportop", "report", {2}, 3, bytes(70, "result")) +
                            tensor("image", {1, 1, 8, 8}) + tensor("conv", result) +
                            tensor("square", result) + tensor("report", result);
  const std::string inner =
      bytes(1, "inner") + layer("power", "power", {1}, 0) + tensor("square", result);
  return {{"pico_trailer.om", pico("", bytes(3, "main") + each(4, {inner, outer}))}};
}

const Sample kEndsAlone("om", [] { return Files{{"pico_release.om", pico("", "")}}; });
const Sample kLayerRecords("om", with_layer_records);
const Sample kTrailer("om", with_trailer);

}  // namespace
}  // namespace netloupe::testing::om
