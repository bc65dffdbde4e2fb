#include "formats/openvino/writer.h"

namespace netloupe::testing::openvino {
namespace {

const Sample kSamples[] = {
    {"openvino", convnet}, {"openvino", compressed}, {"openvino", control}, {"openvino", old}};

std::string branch(std::string& weights, const char* role, const char* type) {
  Net body(weights);
  const Source x = body.parameter(cat(role, " x"), "1,4");
  const Source y = body.result(cat(role, " y"), body.add({type, role, {x}, "1,4"}));
  return cat("<", role, "_port_map><input external_port_id='1' internal_layer_id='", x.layer,
             "'/><output external_port_id='0' internal_layer_id='", y.layer, "'/></", role,
             "_port_map><", role, "_body>", body.body(), "</", role, "_body>");
}

std::string iteration(std::string& weights) {
  Net body(weights);
  const Source item = body.parameter("item", "1,1");
  const Source total = body.parameter("total", "1,1");
  const Source next = body.result("next", body.add({"Add", "accumulate", {item, total}, "1,1"}));
  return cat("<port_map><input axis='1' external_port_id='0' internal_layer_id='", item.layer,
             "' start='0' end='-1' stride='1' part_size='1'/><input external_port_id='1' "
             "internal_layer_id='",
             total.layer, "'/><output external_port_id='2' internal_layer_id='", next.layer,
             "'/></port_map><back_edges><edge from-layer='", next.layer, "' to-layer='",
             total.layer, "'/></back_edges><body>", body.body(), "</body>");
}

}  // namespace

Files convnet() {
  std::string weights;
  Net net(weights);
  const Source image = net.parameter("image", "1,3,8,8");
  const Source filters =
      net.constant("filters", "f16", "2,3,1,1",
                   bytes_of<uint16_t>({0x3C00, 0x4000, 0x4200, 0xBC00, 0xC000, 0xC200}));
  const Source stem = net.add(
      {"Convolution",
       "stem",
       {image, net.convert("widen", filters)},
       "1,2,4,4",
       "strides='2, 2' dilations='1, 1' pads_begin='0, 0' pads_end='0, 0' auto_pad='explicit'",
       "<rt_info><attribute name='fused_names' version='0' value='conv, norm'/></rt_info>"});
  const Source bias = net.constant("bias", "f32", "1,2,1,1", bytes_of<float>({0.5, -0.5}));
  const Source shifted = net.add({"Add", "shift", {stem, bias}, "1,2,4,4"});
  const Source active = net.add({"ReLU", "relu", {shifted}, "1,2,4,4"});
  const Source taps = net.constant("taps", "f32", "2,1,1,1,2", bytes_of<float>({1, 2, 3, 4}));
  const Source depthwise =
      net.add({"GroupConvolution",
               "depthwise",
               {active, taps},
               "1,2,4,3",
               "strides='1,1' dilations='1,1' pads_begin='0,0' pads_end='0,0'"});
  const Source axes = net.constant("axes", "i64", "2", bytes_of<int64_t>({2, 3}));
  net.result("out", net.add({"ReduceMean",
                             "mean",
                             {depthwise, axes},
                             "1,2",
                             "keep_dims='false'",
                             "",
                             R"(names='scores,a\,b')"}));
  return net.files("convnet", 11, R"(<rt_info><Runtime_version value="2025.3"/>
      <conversion_parameters><framework value="onnx"/><mean_values value="image[1,2,3]"/>
      </conversion_parameters><model_info><labels value="cat dog"/></model_info></rt_info>)");
}

Files compressed() {
  std::string weights;
  Net net(weights);
  const auto scaled = [&](const char* name, const Source& source, const char* sizes,
                          const std::vector<float>& scales) {
    const Source scale = net.constant(cat(name, " scale"), "f32", sizes, bytes_of(scales));
    net.result(cat(name, " out"),
               net.add({"Multiply", cat(name, " scaled"), {source, scale}, source.sizes}));
  };
  const Source groups = net.convert("a", net.constant("groups", "u4", "1,2,2", "\x21\xF8"));
  const Source zeros = net.convert("b", net.constant("zeros", "u4", "1,2,1", "\x81"));
  scaled("groups", net.add({"Subtract", "centred", {groups, zeros}, "1,2,2"}), "1,2,1", {0.5, 2});
  scaled("rows",
         net.convert("c", net.constant("rows", "i8", "2,2", bytes_of<int8_t>({1, -2, 3, -4}))),
         "2,1", {1, 0.25});
  scaled("normal", net.convert("d", net.constant("normal", "nf4", "3", "\x70\x0F")), "", {3});
  scaled("halves",
         net.convert("e", net.constant("halves", "f16", "1", bytes_of<uint16_t>({0x4000}))), "",
         {3});
  net.result("bits out", net.convert("f", net.constant("bits", "u1", "3", "\xC0")));
  net.result("words out",
             net.constant("words", "string", "2", bytes_of<int32_t>({2, 0, 3, 5}) + "yesno"));
  return net.files("compressed", 11);
}

Files control() {
  std::string weights;
  Net net(weights);
  const Source x = net.parameter("x", "1,4");
  const Source flag = net.constant("flag", "boolean", "", "\1");
  const Source chosen =
      net.add({.type = "If",
               .name = "choose",
               .inputs = {flag, x},
               .sizes = "1,4",
               .children = branch(weights, "then", "Abs") + branch(weights, "else", "Negative"),
               .version = "opset8"});
  const Source zero = net.constant("zero", "f32", "1,1", bytes_of<float>({0}));
  const Source state = net.add({.type = "ReadValue",
                                .name = "recall",
                                .inputs = {zero},
                                .sizes = "1,1",
                                .data = "variable_id='007'",
                                .version = "opset6"});
  const Source sum =
      net.add({"TensorIterator", "sum", {chosen, state}, "1,1", "", iteration(weights)});
  net.add({.type = "Assign",
           .name = "keep",
           .inputs = {sum},
           .sizes = "1,1",
           .data = "variable_id='007'",
           .version = "opset6"});
  net.result("out", sum);
  return net.files("control", 11);
}

Files old() {
  std::string weights;
  Net net(weights);
  const auto add = [&](LayerText layer) {
    layer.version.clear();
    return net.add(layer);
  };
  const Source data = add({"Input", "data", {}, "1,2,4,4"});
  const std::string biases = net.store(bytes_of<float>({9}));
  const std::string filters = net.store(bytes_of<float>({1, 2, 3, 4}));
  const Source convolution =
      add({"Convolution",
           "conv",
           {data},
           "1,1,4,3",
           "kernel='1,2' output='1' group='1' strides='1,1' pads_begin='0,0' pads_end='0,0'",
           cat("<blobs><biases ", biases, "/><weights ", filters, "/></blobs>")});
  const Source pooled = add({"Pooling",
                             "pool",
                             {convolution},
                             "1,1,2,1",
                             "kernel='3,3' strides='2,2' pool-method='max' rounding_type='ceil'"});
  add({"FullyConnected",
       "head",
       {pooled},
       "1,1",
       "out-size='1'",
       cat("<weights ", net.store(bytes_of<float>({5, 6})), "/>")});
  return net.files("old", 5);
}

}  // namespace netloupe::testing::openvino
