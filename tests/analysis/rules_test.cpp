// Each kind's rule on one node, and the sources of its parameters.
#include <gtest/gtest.h>

#include <random>

#include "analysis/costs.h"
#include "analysis/infer.h"
#include "io/text.h"
#include "model_writer.h"

namespace netloupe::testing {
namespace {

struct Case {
  const char* kind;
  const char* parameters;
  const char* operands;  // Separated by spaces.
  const char* shapes;    // Of the outputs, separated by "|".
};

constexpr Case kCases[] = {
    {"unheard_of", "", "x:2,3", "*"},
    {"same", "", "x:n,3", "n,3"},
    {"elementwise", "", "a:n,1,3 b:4,1", "n,4,3"},
    {"elementwise", "", "a:n,m b:5,k", "5,?"},
    {"elementwise", "", "a:2 b:3", "*"},
    {"elementwise", "", "a:2 b:*", "*"},

    {"convolution", R"("strides":2,"pads":3)", "x:1,3,224,224 w~64,3,7,7", "1,64,112,112"},
    {"convolution", R"("pads":[0,1,2,3],"dilations":2)", "x:1,3,9,9 w~4,3,3,3", "1,4,7,9"},
    {"convolution", R"("pads":[0,1,2,3],"paired":1)", "x:1,3,9,9 w~4,3,3,3", "1,4,8,12"},
    {"convolution", R"("pads":1)", "x:n,3,h,w f~4,3,3,3", "n,4,h,w"},
    {"convolution", R"("strides":2,"pads":1)", "x:n,3,h,8 f~4,3,3,3", "n,4,?,4"},
    {"convolution", R"("strides":"@strides|?")", "x:1,3,8,8 w~4,3,3,3", "1,4,?,?"},
    {"convolution",
     R"("layout":"NHWC","weight_layout":"IHWO","strides":[1,2,3,1],"padding":"SAME")",
     "x:1,7,7,8 w~1,3,3,16", "1,4,3,16"},
    {"convolution", R"("layout":"NHWC","weight_layout":"HWIO","padding":"valid","pads":9)",
     "x:1,7,7,8 w~3,5,8,2", "1,5,3,2"},
    {"convolution", R"("transposed":1,"weight_layout":"IOHW","groups":2,"strides":2,"pads":1)",
     "x:1,8,5,5 w~8,3,4,4", "1,6,10,10"},
    {"convolution", R"("pool_kernel":2,"pool_strides":2)", "x:1,1,28,28 w~6,1,5,5", "1,6,12,12"},
    {"convolution", R"("inputs":[1,0])", "w~4,3,3 x:1,3,10", "1,4,8"},
    {"pool", R"("kernel":3,"strides":2,"ceil":1)", "x:1,2,8,8", "1,2,4,4"},
    {"pool", R"("kernel":2,"strides":2,"pads":1,"ceil":1)", "x:1,2,5,5", "1,2,4,4"},
    {"pool", R"("kernel":2,"strides":2,"pads":1,"ceil":2)", "x:1,2,5,5", "1,2,3,3"},
    {"pool", R"("kernel":7,"clip_kernel":1)", "x:1,2,4,9", "1,2,1,3"},
    {"pool", R"("global":1,"layout":"NHWC")", "x:n,h,w,8", "n,1,1,8"},

    {"slice", R"("starts":-8,"ends":-99,"steps":-1,"clamp_start":1)", "x:6", "1"},
    {"slice", R"("starts":-8,"ends":-99,"steps":-1)", "x:6", "0"},
    {"resize", R"("sizes":[7,8],"keep_aspect":"not_larger")", "x:1,1,2,4", "1,1,4,8"},
    {"range", R"("start":"$0","limit":"$1","step":"$0")", "==0.1 ==100.0", "?"},

    {"dense", "", "x:2,5,8 w~3,8", "2,5,3"},
    {"dense", R"("flatten":1)", "x:n,5,8 w~3,8", "5*n,3"},
    {"dense", R"("axis":1,"keep_rank":1,"weight_layout":"IO")", "x:2,5,2,2 w~20,3", "2,3,1,1"},
    {"matmul", "", "a:n,1,2,3 b:5,3,4", "n,5,2,4"},
    {"matmul", R"("transpose_b":1)", "a:3 b:4,3", "4"},
    {"matmul", "", "a:2,3 b:4,5", "*"},
    {"einsum", R"("equation":"...ij,jk->...ki")", "a:n,2,3 b:3,4", "n,4,2"},
    {"einsum", R"("equation":"ba,ac")", "a:2,3 b:3,4", "2,4"},
    {"reduce", R"("axes":"$1","keep":1)", "x:2,3,4 =-1,0", "1,3,1"},
    {"reduce", R"("axes":"$1")", "x:2,3", ""},
    {"reduce", R"("axes":"$1")", "x:2,3 axes:1", "*"},

    {"reshape", R"("shape":"$1")", "x:n,4,6 =0,-1,3", "n,8,3"},
    {"reshape", R"("shape":"$1")", "x:?,4,6 =0,-1", "?,24"},
    {"reshape", R"("shape":"$1")", "x:n,m,6 =-1,3", "2*n*m,3"},
    {"reshape", R"("shape":"$1[0,3,1,2]")", "x:24 =1,2,3,4", "1,4,2,3"},
    {"reshape", R"("shape":"$1|@shape")", "x:24 s:3", "?,?,?"},
    {"reshape", R"("shape":[5,-1])", "x:24", "*"},
    {"reshape", R"("shape":[0,-1],"axis":1)", "x:2,3,4,5", "2,3,20"},
    {"flatten", "", "x:n,3,4", "n,12"},
    {"flatten", R"("end_axis":-2)", "x:2,3,4,5", "2,12,5"},
    {"squeeze", "", "x:1,3,1", "3"},
    {"squeeze", "", "x:1,n", "*"},
    {"unsqueeze", R"("axes":[0,-1])", "x:n,3", "1,n,3,1"},
    {"transpose", "", "x:n,3,4", "4,3,n"},
    {"tile", R"("repeats":[2,3])", "x:5,n,4", "5,2*n,12"},
    {"set_axis", R"("size":"$1","insert":1,"axis":1)", "x:2,3 ==7", "2,7,3"},

    {"concat", R"("axis":1)", "a:n,past b:2,new", "2,past+new"},
    {"concat", R"("axis":-1,"stack":1)", "a:2,3 b:2,3", "2,3,2"},
    {"concat", "", "a:2,3 b:2,4", "*"},
    {"split", "", "x:7,2", "3,2|3,2|1,2"},
    {"split", R"("sizes":[2,-1,1])", "x:7", "2|4|1"},
    {"split", R"("points":[2,5])", "x:9", "2|3|4"},
    {"split", R"("chunk":4)", "x:6", "4|2"},
    {"split", R"("unstack":1,"axis":1)", "x:n,2", "n|n"},
    {"slice", R"("starts":[1,-1],"ends":[99,-99],"steps":[2,-1],"axes":[2,0])", "x:4,n,8", "4,n,4"},
    {"slice", R"("starts":[0,0],"ends":[9223372036854775807,5])", "x:n,m", "n,?"},
    {"slice", R"("starts":[1,2],"sizes":[2,-1])", "x:4,8", "2,6"},
    {"slice", R"("starts":[1,2],"ends":[0,-1],"zero_is_end":1)", "x:4,8", "3,5"},
    {"slice",
     R"("starts":[0,0,0,2],"ends":[1,0,0,0],"shrink_mask":1,"ellipsis_mask":2,"new_axis_mask":4,
        "end_mask":8)",
     "x:2,3,4,5", "3,4,1,3"},
    {"gather", R"("axis":1)", "x:2,9,4 i:n,3", "2,n,3,4"},
    {"gather", R"("axis":1,"batch_dims":1)", "x:2,9,4 i:2,3", "2,3,4"},
    {"gather_nd", "", "x:2,9,4 i:5,2", "5,4"},

    {"pad", R"("pads":"$1")", "x:n,4 =1,2,0,3", "n+1,9"},
    {"resize", R"("scales":"$1")", "x:1,3,h,10 =1,1,2,0.7", "1,3,2*h,7"},
    {"resize", R"("sizes":[0,0],"scales":0.5,"round":1)", "x:1,3,5,h", "1,3,3,?"},
    {"resize", R"("sizes":"$1","layout":"NHWC")", "x:1,5,5,3 =8,9", "1,8,9,3"},
    {"broadcast", R"("shape":"$1")", "x:3,1 =2,1,4", "2,3,4"},
    {"range", R"("start":"$0","limit":"$1","step":"$2")", "==10 ==3 ==-2", "4"},
    {"depth_to_space", R"("block":2)", "x:1,8,h,3", "1,2,2*h,6"},
    {"space_to_batch", R"("block":[2,2],"pads":[1,0,0,0],"layout":"NHWC")", "x:1,5,4,3", "4,3,2,3"},

    {"other", R"("outputs":[["#0[:-2]","#0[2]*#0[3]+-1"],[],"*"])", "x:n,2,3,4", "n,2,11||*"},
    {"other", R"("outputs":[{"from":"#0[0]","2":[7],"else":[8]}])", "x:2", "7"},
    {"other", R"("outputs":[{"from":"#0[0]","2":[7],"else":[8]}])", "x:n", "*"},
    {"other", R"("outputs":["#5|#0[9]|#0"])", "x:2", "2"},
    {"fill", R"("shape":[2,-3])", "x:2", "*"},
    {"tile", R"("repeats":9223372036854775807)", "x:9223372036854775807", "*"},
};

Texts texts_of(const std::vector<std::string_view>& views) { return {views.begin(), views.end()}; }

Model one_node(const std::string& kind, const std::string& parameters, const Texts& operands,
               size_t outputs) {
  Texts results;
  for (size_t index = 0; index < outputs; ++index) results.push_back(cat("y", index));
  ModelWriter writer;
  writer.node(kind, parameters, operands, results);
  Model model = writer.finish();
  infer_shapes(model);
  return model;
}

TEST(Rules, GiveTheShapesThatTheManualPromises) {
  for (const Case& test : kCases) {
    const Texts shapes = texts_of(split(test.shapes, "|"));
    const Model model =
        one_node(test.kind, test.parameters, texts_of(words(test.operands)), shapes.size());
    for (size_t index = 0; index < shapes.size(); ++index) {
      EXPECT_EQ(sizes_text(value_named(model, cat("y", index))), shapes[index])
          << test.kind << " {" << test.parameters << "} of " << test.operands;
    }
  }
}

TEST(Rules, GiveTypes) {
  const Model model =
      one_node("same", R"("type":["$1","DT_HALF",6,"@to|$0","?"])", {"x:2", "=1"}, 6);
  Texts types;
  for (const ValueId id : model.graphs[0].nodes[0].results()) {
    types.emplace_back(model.graphs[0].values[id].type_text());
  }
  EXPECT_EQ(types, (Texts{"int64", "float16", "int32", "float32", "", ""}));
}

// The sanitizers are the main judge here.
TEST(Rules, GiveOnlyPossibleShapesForNonsense) {
  const Texts sources = texts_of(words(
      R"(0 1 -1 2 3 -7 0.5 1e300 9223372036854775807 -9223372036854775808 [] [0] [1,0] [0,0] [-1,-1]
         [2,0,1] [1,1,1,1] [0,-9,1e18,3] "$0" "$1" "$2" "#0" "#1" "#0[1:]" "?" "*" "same" "NHWC"
         "OI" "..i.,j->.." "#0[" "$1/0" "#1*#0" "add" "where" "+" ["$1","?"] null)"));
  const Texts operands = texts_of(
      words("a: b:0 c:2 d:1,2,3,4 e:n,?,1 f:* g~2,2,3,3 h:0,5,0 i:281474976710656,9 = =0 =1,0 "
            "=-1,2 ==1 ==-9223372036854775808 =0.5,2.0 =2,2,2,2 ==0"));
  const Texts common = {"axis",  "axes",   "inputs",    "kernel",  "batch_dims", "start",
                        "shape", "starts", "operation", "weights", "steps",      "constant_shape"};
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed,cert-msc51-cpp)
  const auto pick = [&](const Texts& texts) { return texts[random() % texts.size()]; };
  for (int round = 0; round < 30; ++round) {
    for (const Case& test : kCases) {
      // The first of two parameters with one name wins, so this spoils one of the case's own.
      const Texts names = texts_of(split(test.parameters, "\""));
      std::string parameters = cat("\"", pick(common), "\":", pick(sources));
      if (names.size() > 1) {
        const std::string& name = names[1 + 2 * (random() % (names.size() / 2))];
        parameters += cat(",\"", name, "\":", pick(sources), ",", test.parameters);
      }
      Texts given = texts_of(words(test.operands));
      for (std::string& operand : given) {
        if (random() % 2 == 0) operand = pick(operands);
      }
      const Model model = one_node(test.kind, parameters, given, 1 + random() % 3);
      const std::optional<Shape>& shape = value_named(model, "y0").shape;
      for (const Dim& dim : shape.value_or(Shape())) {
        ASSERT_TRUE(dim.size >= -1 && dim.size <= int64_t{1} << 48) << parameters;
      }
      ASSERT_EQ(node_costs(model)[0].size(), 1U);
    }
  }
}

}  // namespace
}  // namespace netloupe::testing
