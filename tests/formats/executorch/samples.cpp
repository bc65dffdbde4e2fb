#include "formats/executorch/writer.h"

namespace netloupe::testing::executorch {

// A convolution with channels-last weights, a ReLU, a reshape that left no instruction, and a dense
// layer. A second method only returns a number.
Files convnet() {
  const std::string values =
      planned("1, 2, 4, 4", 0) +                                                     // 0
      tensor("3, 2, 2, 2", "dim_order: [0, 2, 3, 1], data_index: 1") +               // 1
      tensor("3", "data_index: 2") + integer(2) + integer(0) + integer(1) +          // 2 to 5
      value("IntList", "items: [3, 3]") + value("IntList", "items: [4, 4]") +        // 6, 7
      value("IntList", "items: [5, 5]") + value("Bool", "value: false") +            // 8, 9
      planned("1, 3, 2, 2", 128) + planned("1, 3, 2, 2", 0) + planned("1, 12", 0) +  // 10 to 12
      tensor("12, 2", "data_index: 3") + tensor("2", "data_index: 2") + planned("1, 2", 128);
  const std::string code = kernel(0, "0, 1, 2, 6, 7, 8, 9, 7, 5, 10, 10") +
                           kernel(1, "10, 11, 11") + kernel(2, "14, 12, 13, 5, 5, 15, 15");
  const std::string fields = cat(
      "methods: [{name: 'forward', inputs: [0], outputs: [15], arena_sizes: [0, 176], values: [",
      values, "], chains: [{instructions: [", code, R"(]}],
      operators: [{name: "aten::convolution", overload: "out"}, {name: "aten::relu", overload: "out"},
                  {name: "aten::addmm", overload: "out"}]},
      {name: "get_classes", outputs: [0], values: [)",
      integer(2), "]}], constants: {offsets: [0, 0, 96, 108]}");
  return {{"convnet.pte", program(fields, {counting_floats(24 + 3 + 24)})}};
}

// XNNPACK with each way to store and to quantise a weight, and then a delegate that is opaque.
Files delegated() {
  const auto plain = [](int id, const std::string& fields) {
    return value("Tensor", cat("datatype: 'fp32', id: ", id, ", ", fields));
  };
  const auto quantized = [](int id, const std::string& fields, const std::string& scales) {
    return value("QuantizedTensor", cat("tensor: {id: ", id, ", ", fields, "}, ", scales));
  };
  const std::string values =
      plain(0, "dims: [1, 4], external_id: 0") + plain(2, "dims: [1, 3]") +
      plain(4, "dims: [1, 2]") +
      quantized(1, "datatype: 'qbint4', dims: [3, 4], constant: 1",
                "scales_type: 'PerGroup', scales: {group_size: 2, scale_constant: 2}") +
      quantized(3, "datatype: 'qcint4', dims: [2, 3], constant: 3",
                "scales_type: 'PerChannel', scales: {scale: [0.5, 2]}") +
      plain(5, "dims: [2], constant: 4") + plain(6, "dims: [1, 4], external_id: 1");
  const std::string blob =
      xnnpack_blob(cat("{input_ids: [0], output_ids: [6], values: [", values, R"(], nodes: [
        {operation_type: "XNNFullyConnected", clamp: {low: 0, high: 6},
         operation: {input_id: 0, filter_id: 1, bias_id: 4294967295, output_id: 2}},
        {operation_type: "XNNFullyConnected",
         operation: {input_id: 2, filter_id: 3, bias_id: 5, output_id: 4}},
        {operation_type: "XNNConcatenate2",
         operation: {axis: 1, input1_id: 4, input2_id: 4, output_id: 6}}],
        constants: [{}, {offset: 0, size: 6}, {offset: 6, size: 12}, {offset: 18, size: 4},
                    {offset: 18446744073709551615, size: 8, key: "bias"}]})"),
                   "\x98\xba\xdc\xfe\x10\x32" +
                       bytes_of<uint16_t>({0x3f80, 0x4000, 0x3f80, 0x3f80, 0x3f00, 0x3f80}) +
                       "\xa9\x8b\x67\x85");
  const std::string fields =
      cat("methods: [{name: 'forward', inputs: [0], outputs: [2, 3], values: [", planned("1, 4", 0),
          planned("1, 4", 16), planned("1, 4", 32), planned("1", 48),
          "], chains: [{instructions: [", call("DelegateCall", "delegate: 0, args: [0, 1]"),
          call("DelegateCall", "delegate: 1, args: [0, 1, 2, 3]"), R"(]}], delegates: [
        {id: "XnnpackBackend", blob: {is_segment: true, index: 0}},
        {id: "NovelBackend", blob: {index: 0},
         compile_specs: [{key: "chip", value: [78, 49]}, {key: "level", value: [3, 0]}]}]}],
      inline_blobs: [{bytes: [1, 2, 3]}], named_data: [{key: "bias", segment: 1}])");
  return {{"delegated.pte", program(fields, {blob, counting_floats(2, 7)})}};
}

Files external() {
  const std::string fields =
      cat("methods: [{name: 'forward', inputs: [0], outputs: [2], values: [", planned("2", 0),
          tensor("2", "info: {name: 'gain', is_external: true}"), planned("2", 8),
          "], chains: [{instructions: [", kernel(0, "0, 1, 2, 2"),
          "]}], operators: [{name: 'aten::mul', overload: 'out'}]}]");
  return {
      {"external.pte", program(fields)},
      {"external.ptd",
       data_file("DataFile", "named_data: [{key: 'gain', layout: {scalar_type: 6, sizes: [2]}}]",
                 {counting_floats(2, 5)})}};
}

// A computed size, a list of results, an unknown operator with two, a state that is written in
// place, dequantised inline weights, and a branch.
Files instructions() {
  const std::string values =
      tensor("4, 2", "dynamism: 'Bounded'") + integer(0) + integer(0) + integer(2) +      // 0 to 3
      value("IntList", "items: [3, 2]") + planned("2, 4", 0) +                            // 4, 5
      planned("1, 4", 32) + planned("1, 4", 48) + value("TensorList", "items: [6, 7]") +  // 6 to 8
      integer(1) + planned("4", 64) + planned("4", 80) + value("TensorList", "items: [10, 11]") +
      tensor("4", "allocation: {arena: 1, offset_low: 96}, data_index: 1, info: {name: 'state'}") +
      value("Bool", "value: false") + tensor("4", "data_index: 1", 1) +        // 14, 15
      value("Double", "value: 0.5") + value("Null", "") + planned("4", 112) +  // 16 to 18
      value("Bool", "value: true") + tensor("4");                              // 19, 20
  const std::string code = kernel(0, "0, 1, 2") + kernel(1, "0, 4, 5") +
                           kernel(2, "5, 9, 1, 8, 8") + kernel(3, "8, 16, 10, 11, 12") +
                           kernel(4, "13, 10, 14, 13") +
                           kernel(5, "15, 16, 9, 1, 9, 9, 17, 18, 18") +
                           call("JumpFalseCall", "condition: 19, destination: 8") +
                           call("MoveCall", "source: 18, target: 20") + call("FreeCall", "");
  const std::string fields =
      cat("methods: [{name: 'step', inputs: [0, 19], outputs: [13, 11, 20], values: [", values,
          "], chains: [{instructions: [", code, R"(]}], operators: [
        {name: "aten::sym_size", overload: "int"}, {name: "executorch_prim::et_view", overload: "default"},
        {name: "aten::split_copy", overload: "Tensor_out"}, {name: "vendor::mix", overload: "out"},
        {name: "aten::copy_"}, {name: "quantized_decomposed::dequantize_per_tensor", overload: "out"}]}],
      inline_constants: [{}, {bytes: [1, 3, 5, 255]}], mutable_data: [{offsets: [0, 0]}])");
  return {{"instructions.pte", program(fields, {counting_floats(4, 1)})}};
}

namespace {

Files early_data_file() {
  return {
      {"early.ptd", data_file("EarlyDataFile",
                              "tensors: [{name: 'gain', scalar_type: 6, sizes: [2], offset: 4}]",
                              {counting_floats(3, 1)})}};
}

const Sample kSamples[] = {{"executorch", convnet},
                           {"executorch", delegated},
                           {"executorch", external},
                           {"executorch", instructions},
                           {"executorch", early_data_file}};

}  // namespace
}  // namespace netloupe::testing::executorch
