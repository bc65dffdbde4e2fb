#include "formats/pytorch/writer.h"

namespace netloupe::testing::pytorch {

// Views of one storage, a parameter, quantised tensors, and numbers beside them.
Files checkpoint() {
  const std::string floats = storage("0", 6);
  const auto quantized = [](const std::string& scales) {
    return call(global("torch._utils", "_rebuild_qtensor"),
                {storage("1", 4, "QInt8Storage"), integer(0), integers({2, 2}), integers({2, 1}),
                 scales, "\x89", "}"});
  };
  const std::string pair = tensor(floats, {2}, {1}, 1);
  const std::string weights = dict({
      {"fc.weight", call(global("torch._utils", "_rebuild_parameter"),
                         {tensor(floats, {2, 3}, {3, 1}), "\x88", "}"})},
      {"fc.transposed", tensor(floats, {3, 2}, {1, 3})},
      {"fc.repeated", tensor(floats, {2, 2}, {0, 2}, 3)},
      {"whole", quantized(tuple({global("torch", "per_tensor_affine"), real(0.5), integer(1)}))},
      {"by_row", quantized(tuple({global("torch", "per_channel_affine"), pair, pair, integer(0)}))},
  });
  return checkpoint_of(
      dict({{"epoch", integer(7)},
            {"model", weights},
            {"optimizer", dict({{"lr", real(0.25)}, {"betas", tuple({real(0.5), "N"})}})},
            {"history", tuple({tensor(floats, {}, {}, 5)})}}),
      {{"archive/data/1", "\1\3\5\7"}});
}

// Python 2 gives an OrderedDict its entries as pairs.
Files legacy() {
  const std::string pairs =
      tuple({tuple({text("bias"), tensor(storage("b", 2), {2}, {1})}),
             tuple({text("steps"), tensor(storage("a", 1, "ShortStorage"), {}, {})})});
  const std::string data = bytes_of<int64_t>({1}) + bytes_of<int16_t>({-9}) +
                           bytes_of<int64_t>({2}) + counting_floats(2, 4);
  return {{"legacy.pth", legacy_stream(call(global("collections", "OrderedDict"), {pairs}),
                                       {text("a"), text("b")}, data)}};
}

Files script() {
  const std::string linear =
      instance("__torch__.torch.nn.modules.linear.___torch_mangle_3", "Linear",
               {{"weight", tensor(storage("0", 6), {2, 3}, {3, 1})},
                {"training", "\x89"},
                {"in_features", integer(3)}});
  Files files =
      checkpoint_of(instance("__torch__", "Net", {{"training", "\x89"}, {"fc", linear}}),
                    {{"archive/constants.pkl", pickle(tuple({tensor(storage("0", 1), {1}, {1})}))},
                     {"archive/constants/0", counting_floats(1, 9)},
                     {"archive/code/__torch__.py", "class Net(Module): ..."}});
  files[0].name = "script.pt";
  return files;
}

namespace {

std::string sizes(const Ints& numbers) {
  std::vector<std::string> items;
  for (const int64_t number : numbers) {
    items.push_back(number >= 0
                        ? cat(R"({"as_int":)", number, "}")
                        : R"json({"as_expr":{"expr_str":"Symbol('s0', integer=True)"}})json");
  }
  return cat("[", join(items, ","), "]");
}

std::string meta(const Ints& shape, const Ints& strides = {}) {
  return cat(R"({"dtype":7,"sizes":)", sizes(shape), R"(,"strides":)", sizes(strides), "}");
}

std::string reference(const std::string& name) {
  return cat(R"({"as_tensor":{"name":")", name, R"("}})");
}

std::string node(const std::string& target, const Entries& arguments, const std::string& result,
                 const std::string& module = "") {
  std::vector<std::string> inputs;
  for (const auto& [name, argument] : arguments)
    inputs.push_back(cat(R"({"name":")", name, R"(","arg":)", argument, "}"));
  return cat(R"({"target":"torch.ops.)", target, R"(","inputs":[)", join(inputs, ","),
             R"(],"outputs":[)", result.starts_with('{') ? result : reference(result),
             R"(],"metadata":{"nn_module_stack":")", module, R"("}})");
}

std::string branch(const std::string& name, const std::string& target) {
  return cat(R"({"as_graph":{"name":")", name, R"(","graph":{"inputs":[)", reference("a"),
             R"(],"outputs":[)", reference("b"), R"(],"nodes":[)",
             node(target, {{"self", reference("a")}}, "b"), "]}}}");
}

}  // namespace

// A convolution with a dynamic batch, a computed size, a number for a tensor, and a branch.
Files exported_entries() {
  const std::vector<std::string> nodes{
      node("aten.conv2d.default",
           {{"input", reference("x")},
            {"weight", reference("p_weight")},
            {"bias", R"({"as_none":true})"},
            {"stride", R"({"as_ints":[2,2]})"}},
           "conv2d", "self,,Net;self_stem,stem,torch.nn.Conv2d"),
      node("aten.relu_.default", {{"self", reference("conv2d")}}, "relu"),
      node("aten.transpose.int",
           {{"self", reference("relu")}, {"dim0", R"({"as_int":1})"}, {"dim1", R"({"as_int":-1})"}},
           "swapped"),
      node("aten.pad.default",
           {{"self", reference("swapped")}, {"pad", R"({"as_ints":[1,0,0,3]})"}}, "padded"),
      node("aten.sym_size.int", {{"self", reference("x")}, {"dim", R"({"as_int":0})"}},
           R"({"as_sym_int":{"as_name":"batch"}})"),
      node("aten.view.default",
           {{"self", reference("padded")},
            {"size", R"({"as_sym_ints":[{"as_name":"batch"},{"as_int":-1}]})"}},
           "view"),
      node("aten.mul.Tensor", {{"self", reference("view")}, {"other", R"({"as_float":0.5})"}},
           "mul"),
      node("higher_order.cond",
           {{"", reference("flag")},
            {"", branch("true_graph", "aten.sin.default")},
            {"", branch("false_graph", "aten.cos.default")},
            {"", R"({"as_tensors":[{"name":"mul"}]})"}},
           "y")};
  const std::string program =
      cat(R"({"schema_version":{"major":8,"minor":15},"torch_version":"2.10.0",
      "range_constraints":{"s0":{"min_val":2,"max_val":null}},"graph_module":{"signature":{"input_specs":[
      {"parameter":{"arg":{"name":"p_weight"},"parameter_name":"stem.weight"}}]},"graph":{"inputs":[)",
          reference("p_weight"), ",", reference("x"), ",", reference("flag"), R"(],"outputs":[)",
          reference("y"), R"(],"nodes":[)", join(nodes, ","),
          R"(],"sym_int_values":{"batch":{"as_int":2}},"tensor_values":{"x":)", meta({-1, 1, 4, 4}),
          R"(,"view":)", meta({-1, 40}), R"(,"p_weight":)", meta({3, 1, 2, 2}), "}}}}");
  return {{"net/archive_format", "pt2"},
          {"net/models/model.json", program},
          {"net/data/weights/weight_0", counting_floats(12)},
          {"net/data/weights/model_weights_config.json",
           cat(R"({"config":{"stem.weight":{"path_name":"weight_0","tensor_meta":)",
               meta({3, 1, 2, 2}, {4, 4, 2, 1}), "}}}")}};
}

namespace {

Files convnet() { return {{"convnet.pt2", zipped(exported_entries())}}; }

const Sample kSamples[] = {
    {"pytorch", checkpoint}, {"pytorch", legacy}, {"pytorch", script}, {"pytorch", convnet}};

}  // namespace
}  // namespace netloupe::testing::pytorch
