#include "formats/flat/from_json.h"
#include "formats/rknn/files.h"

namespace netloupe::testing::rknn {
namespace {

// Appends one slab of one block: (I1, H, W, O2, I2).
void append_block(std::string& bytes, const std::string& elements, const Ints& shape,
                  const int64_t* block, int64_t first_output, int64_t first_input) {
  const int64_t area = shape[2] * shape[3];
  const size_t width = elements.size() / static_cast<size_t>(shape[0] * shape[1] * area);
  for (int64_t tile = 0; tile < block[1]; ++tile) {
    for (int64_t pixel = 0; pixel < area; ++pixel) {
      for (int64_t output = first_output; output < first_output + block[4]; ++output) {
        for (int64_t column = 0; column < block[5]; ++column) {
          const int64_t input = first_input + tile * block[5] + column;
          const auto place = static_cast<size_t>((output * shape[1] + input) * area + pixel);
          const bool is_padding = output >= shape[0] || input >= shape[1];
          bytes += is_padding ? std::string(width, '\0') : elements.substr(place * width, width);
        }
      }
    }
  }
}

}  // namespace

std::string container_header(uint64_t version, uint64_t data_size) {
  const bool is_long = (version & 0xFF) > 1 && data_size > 0;
  return "RKNN" + std::string(4, '\0') + bytes_of<uint64_t>({version, data_size}) +
         std::string(is_long ? 40 : 0, '?');
}

std::string with_size(const std::string& bytes) {
  return bytes_of<uint64_t>({bytes.size()}) + bytes;
}

std::string container(uint64_t version, const std::string& data, const std::string& json) {
  return container_header(version, data.size()) + data + with_size(json);
}

std::string wrapper_json(const std::string& op) {
  return R"({"name": "wrapped", "version": "1.7.1", "network_platform": "caffe",
    "ori_network_platform": "tensorflow", "target_platform": ["RV1126"], "input_fmt": 1,
    "mean_value": [127.5, 127.5, 127.5, 128], "mean_value_chns": [4], "reorder": [0, 1, 2],
    "nodes": [{"name": "nbg", "op": ")" +
         op + R"("}],
    "norm_tensor": [
      {"tensor_id": 0, "url": "image", "size": [3, 16, 8, 1], "dtype": {"scale": 0.5,
       "zero_point": 128, "vx_type": "VSI_NN_TYPE_UINT8",
       "qnt_type": "VSI_NN_QNT_TYPE_AFFINE_ASYMMETRIC"}},
      {"tensor_id": 1, "size": [10, 1], "dtype": {"vx_type": "VSI_NN_TYPE_FLOAT16"}}],
    "connection": [
      {"node_id": 0, "left": "input", "left_tensor_id": 0,
       "right_tensor": {"type": "norm_tensor", "tensor_id": 0}},
      {"node_id": 0, "left": "output", "left_tensor_id": 0,
       "right_tensor": {"type": "norm_tensor", "tensor_id": 1}}],
    "graph": [
      {"left": "input", "left_tensor_id": 0, "right": "norm_tensor", "right_tensor_id": 0},
      {"left": "output", "left_tensor_id": 0, "right": "norm_tensor", "right_tensor_id": 1}]})";
}

std::string flatbuffer(const std::string& json, const char* root) {
  return from_json(kSchema, json, root);
}

std::string list(const Ints& numbers) {
  std::vector<std::string> texts;
  for (const int64_t number : numbers) texts.push_back(cat(number));
  return cat("[", join(texts, ", "), "]");
}

std::string byte_list(const std::string& bytes) {
  Ints numbers;
  for (const char byte : bytes) numbers.push_back(static_cast<uint8_t>(byte));
  return list(numbers);
}

std::string blocked(const std::string& elements, const Ints& shape, const Ints& stored) {
  std::string bytes;
  int64_t output = 0;
  for (size_t start = 0; start < stored.size(); start += 6) {
    const int64_t* block = &stored[start];
    const bool has_second =
        start + 6 < stored.size() && block[6] == block[0] && block[10] == block[4];
    for (int64_t slab = 0; slab < block[0]; ++slab, output += block[4]) {
      append_block(bytes, elements, shape, block, output, 0);
      if (has_second) append_block(bytes, elements, shape, block + 6, output, block[1] * block[5]);
    }
    if (has_second) start += 6;
  }
  return bytes;
}

std::string bias_records(const std::vector<int32_t>& biases, size_t channels_per_record) {
  std::string bytes;
  for (size_t first = 0; first < biases.size(); first += channels_per_record) {
    std::vector<int32_t> record(biases.begin() + static_cast<ptrdiff_t>(first), biases.end());
    record.resize(channels_per_record);
    bytes += bytes_of(record) + bytes_of(std::vector<int16_t>(channels_per_record, -3)) +
             bytes_of(std::vector<int16_t>(channels_per_record, 16384));
  }
  return bytes;
}

std::string bson_element(char type, const std::string& key, const std::string& value) {
  return type + key + '\0' + value;
}

std::string bson_document(const std::string& elements) {
  return bytes_of<int32_t>({static_cast<int32_t>(elements.size() + 5)}) + elements + '\0';
}

std::string bson_attribute(const std::string& name, const std::vector<int32_t>& numbers) {
  std::string items;
  for (size_t index = 0; index < numbers.size(); ++index) {
    items += bson_element(16, cat(index), bytes_of<int32_t>({numbers[index]}));
  }
  const std::string type = bson_element(2, "dtype", bytes_of<int32_t>({3}) + "is" + '\0');
  return bson_element(3, name,
                      bson_document(type + bson_element(4, "value", bson_document(items))));
}

}  // namespace netloupe::testing::rknn
