// Small graphs, and ways to look at their scenes.
#pragma once

#include <string>
#include <vector>

#include "analysis/infer.h"
#include "model/builder.h"
#include "scene/box_text.h"
#include "scene/scene.h"

namespace netloupe::scene {

// Builds one graph. A node's output has the node's name.
class GraphMaker {
 public:
  GraphMaker() : builder_(1 << 30), graph_(builder_.add_graph("main")) {}

  Graph& graph() { return graph_.graph(); }
  Value& value(const std::string& name) { return graph_.value(graph_.named(name)); }
  void input(const std::string& name) { graph().inputs.push_back(graph_.named(name)); }
  void output(const std::string& name) { graph().outputs.push_back(graph_.named(name)); }

  void weight(const std::string& name, const Ints& sizes) {
    value(name).constant = true;
    value(name).shape = shape_of(sizes);
  }

  Node& node(const std::string& name, const std::vector<std::string>& inputs,
             const std::string& type = "Op") {
    Node made;
    made.name = name;
    made.type = type;
    for (const std::string& input : inputs) made.inputs.push_back({input, {graph_.named(input)}});
    made.outputs.push_back({"output", {graph_.named(name)}});
    return graph_.add_node(std::move(made));
  }

  Model finish() {
    Model model = builder_.finish();
    infer_shapes(model);
    return model;
  }

 private:
  ModelBuilder builder_;
  GraphBuilder& graph_;
};

// x → conv → {left, right} → add → output. Its values are x, w, conv, left, right and add.
inline Model diamond() {
  GraphMaker maker;
  maker.input("x");
  maker.weight("w", {8, 3, 3, 3});
  Node& conv = maker.node("conv", {"x", "w"}, "Conv");
  conv.activations = {"ReLU"};
  add(conv.attributes, "stride", 2);
  add(conv.attributes, "activation", "ReLU");
  add(conv.attributes, "group", 1, Role::kDefault);
  maker.value("conv").shape = shape_of({1, 8, 4, 4});
  maker.node("left", {"conv"});
  maker.node("right", {"conv"});
  maker.node("add", {"left", "right"}, "Add");
  maker.output("add");
  return maker.finish();
}

// Blocks of two scopes of three nodes, with a skip over each block and one mask that feeds all.
inline Model scoped_blocks(int count) {
  GraphMaker maker;
  maker.input("x");
  maker.input("mask");
  std::string last = "x";
  for (int block = 0; block < count; ++block) {
    const std::string scope = "/layers." + std::to_string(block);
    maker.node(scope + "/attn/a", {last});
    maker.node(scope + "/attn/b", {scope + "/attn/a", "mask"});
    maker.node(scope + "/attn/c", {scope + "/attn/b"});
    maker.node(scope + "/mlp/a", {scope + "/attn/c"});
    maker.node(scope + "/mlp/b", {scope + "/mlp/a"});
    maker.node(scope + "/mlp/c", {scope + "/mlp/b", last});
    last = scope + "/mlp/c";
  }
  maker.output(last);
  return maker.finish();
}

inline Scene scene_of(const Model& model, const view::Folding& folding,
                      const api::SceneOptions& options) {
  overlay::Columns columns(model);
  return build_scene(view::build_view(model, 0, folding), options, columns);
}

inline Scene flat_scene(const Model& model, const api::SceneOptions& options = {}) {
  return scene_of(model, view::fold_all(model.graphs[0], {}, std::nullopt), options);
}

// Each row of a box as "left|right".
inline std::vector<std::string> rows_of(const Scene& scene, BoxId box) {
  std::vector<std::string> rows;
  for (const Row& row : box_text(scene, box).rows) {
    rows.push_back(row.right.empty() ? row.left : row.left + "|" + row.right);
  }
  return rows;
}

}  // namespace netloupe::scene
