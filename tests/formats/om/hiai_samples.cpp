#include "formats/om/writer.h"

namespace netloupe::testing::om {
namespace {

std::string hiai(char type, const std::vector<Partition>& partitions) {
  return imod({.is_second = false, .is_wide = false, .is_hiai = true, .type = type}, partitions);
}

// Not compiled: weights lie in the graph or at a merged offset, and layers carry their scales.
Files intermediate() {
  const std::string quantize_info =
      bytes(10, entry(2, "scale_data_value", real(4, 0.5F)) +
                    entry(2, "scale_weight_value", bytes(7, bytes_of<float>({0.25, 0.125}))) +
                    entry(2, "offset_weight_value", bytes(7, bytes_of<float>({0, 0}))));
  const std::string operators =
      op("Data", "image", {""}, {descriptor(kFloat32, {1, 1, 4, 4}, "NCHW")}) +
      op("CastT", "data_cast_0", {"image:0"}, {descriptor(kFloat16, {1, 1, 4, 4}, "ND")},
         attribute("src_dtype", number(0)) + attribute("dst_dtype", number(1))) +
      constant("filter", descriptor(kInt8, {2, 1, 1, 1}, "NCHW"), "\x04\xF8") +
      constant("bias", descriptor(kFloat32, {2}, "NCHW") + place(0, 8) +
                           entry(5, "merged_offset", number(4))) +
      op("Convolution", "conv", {"data_cast_0:0", "filter:0", "bias:0"},
         {descriptor(kFloat16, {1, 2, 4, 4}, "ND")}, attribute("QuantizeInfo", quantize_info)) +
      op("NetOutput", "out", {"conv:0"}, {});
  return {
      {"hiai_ir.om", hiai(3, {{0, graph("network", operators)}, {1, bytes_of<float>({0, 1, 2})}})}};
}

// `field` is where the GraphOp's attribute holds the network: as a graph, or as bytes.
std::string compiled(uint64_t field) {
  const std::string pair = descriptor(kFloat32, {2}, "NCHW");
  const std::string network =
      bytes(1, "network") + op("Data", "inner", {""}, {pair}) + constant("w", pair + place(4, 8)) +
      op("Eltwise", "mix", {"inner:0", "w:0"}, {pair},
         attribute("mode", number(3)) + attribute("soc_version", text("kirin9020"))) +
      op("NetOutput", "out", {"mix:0"}, {});
  const std::string wrapper =
      attribute("subgraph", bytes(field, network)) + attribute("cl_name", text("NPUCL")) +
      attribute("graphop_weight_offset", number(4)) + attribute("memory_size", number(512));
  const std::string operators = op("Data", "x", {""}, {pair}) +
                                op("GraphOp", "SubGraph_0", {"x:0"}, {pair}, wrapper) +
                                op("NetOutput", "out", {"SubGraph_0:0"}, {});
  return hiai(4,
              {{0, graph("outer", operators)}, {1, bytes_of<float>({0, 0, 7, 8})}, {2, "tasks"}});
}

const Sample kIntermediate("om", intermediate);
const Sample kCompiled("om", [] { return Files{{"hiai_compiled.om", compiled(13)}}; });
const Sample kHarmony("om", [] { return Files{{"harmony.omc", compiled(7)}}; });

}  // namespace
}  // namespace netloupe::testing::om
