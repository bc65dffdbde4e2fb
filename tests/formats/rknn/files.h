// Writers for the pieces of RKNN files, which the samples and the tests share.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/sample.h"

namespace netloupe::testing::rknn {

inline constexpr const char* kSchema = "src/formats/rknn/rknn.fbs";

// All that precedes the data.
std::string container_header(uint64_t version, uint64_t data_size);
std::string with_size(const std::string& bytes);
std::string container(uint64_t version, const std::string& data, const std::string& json);
// The JSON of a compiled model with one input and one output.
std::string wrapper_json(const std::string& op);

std::string flatbuffer(const std::string& json, const char* root = nullptr);
// As a flatbuffer's JSON has them: "[1, 255]".
std::string byte_list(const std::string& bytes);
std::string list(const Ints& numbers);

// Arranges the elements of an OIHW filter as `stored` says, with zeros for padding.
std::string blocked(const std::string& elements, const Ints& shape, const Ints& stored);
std::string bias_records(const std::vector<int32_t>& biases, size_t channels_per_record);

std::string bson_element(char type, const std::string& key, const std::string& value);
std::string bson_document(const std::string& elements);
// An attribute whose value is a list of integers.
std::string bson_attribute(const std::string& name, const std::vector<int32_t>& numbers);

// The samples that tests start from.
std::string convnet();
std::string toolkit_1_json();
std::string toolkit_1_weights();
std::string nbg(uint32_t version);

}  // namespace netloupe::testing::rknn
