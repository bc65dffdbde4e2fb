// Properties of scenes of random graphs, with random groups open.
#include <gtest/gtest.h>

#include <random>
#include <set>

#include "scene_support.h"

namespace netloupe::scene {
namespace {

constexpr uint32_t kRandomNodes = 48;

Model random_model(std::mt19937& random) {
  GraphMaker maker;
  maker.input("0");
  for (uint32_t node = 1; node <= kRandomNodes; ++node) {
    std::vector<std::string> inputs;
    for (auto count = random() % 3; count > 0; --count) {
      inputs.push_back(std::to_string(random() % 2 == 0 ? node - 1 : random() % node));
    }
    maker.node(std::to_string(node), inputs, std::string(1 + random() % 12, 'W'));
    maker.value(std::to_string(node)).shape = shape_of({1, 8});
  }
  maker.output(std::to_string(kRandomNodes));
  return maker.finish();
}

// Three groups of 16 nodes in a row, each with two of 6 inside.
view::Folding random_folding(const Model& model, std::mt19937& random) {
  view::Groups groups;
  for (GroupId outer = 0; outer < 9; outer += 3) {
    groups.groups.push_back({.node_count = 16, .last_node = 0, .title = "outer"});
    for (GroupId inner = outer + 1; inner <= outer + 2; ++inner) {
      groups.groups.push_back({.parent = outer, .node_count = 6, .last_node = 0, .title = "inner"});
      groups.group_of.insert(groups.group_of.end(), 6, inner);
      groups.group_of.insert(groups.group_of.end(), 2, outer);
    }
  }
  view::Folding folding = view::fold_all(model.graphs[0], groups, std::nullopt);
  for (view::Fold& fold : folding.folds) fold = static_cast<view::Fold>(random() % 3);
  return folding;
}

bool is_inside(const Scene& scene, BoxId box, BoxId frame) {
  while (box != kNone && box != frame) box = scene.boxes[box].frame;
  return box == frame;
}

void expect_boxes_apart_or_nested(const Scene& scene) {
  for (BoxId box = 0; box < scene.boxes.size(); ++box) {
    const Rect& rect = scene.rects[box];
    for (BoxId earlier = 0; earlier < box; ++earlier) {
      const Rect& other = scene.rects[earlier];
      if (is_inside(scene, box, earlier)) {
        EXPECT_TRUE(other.contains({rect.x, rect.y}) &&
                    other.contains({rect.right(), rect.bottom()}));
      } else {
        EXPECT_FALSE(other.touches(rect)) << box << " and " << earlier;
      }
    }
  }
}

void expect_every_link_drawn_unbroken(const Scene& scene) {
  std::set<uint32_t> drawn;
  for (const Line& last : scene.lines) {
    if (!last.arrives) continue;
    EXPECT_TRUE(drawn.insert(last.link).second);
    const Link& link = scene.links[last.link];
    EXPECT_TRUE(scene.rects[link.to].grown(1).contains(scene.end_of(last)));
    const Line* line = &last;
    for (; line->parent != kNone; line = &scene.lines[line->parent]) {
      const Line& parent = scene.lines[line->parent];
      EXPECT_LT(distance(scene.end_of(parent), scene.points[line->first_point]), 0.01);
      EXPECT_EQ(scene.links[parent.link].value, link.value);
    }
    EXPECT_TRUE(scene.rects[link.from].grown(1).contains(scene.points[line->first_point]));
  }
  EXPECT_EQ(drawn.size(), scene.links.size());
}

void expect_no_line_through_a_box(const Scene& scene) {
  std::vector<Curve> parts;
  for (BoxId id = 0; id < scene.boxes.size(); ++id) {
    const Box& box = scene.boxes[id];
    if (box.kind == BoxKind::kFrame || box.kind == BoxKind::kTab) continue;
    for (const Line& line : scene.lines) {
      if (!line.bounds.touches(scene.rects[id])) continue;
      for (uint32_t first = 0; first + 3 < line.point_count; first += 3) {
        clip_curve(scene.curve(line, first), scene.rects[id].grown(-3), 1, parts);
      }
    }
  }
  EXPECT_TRUE(parts.empty());
}

TEST(Arrange, KeepsBoxesApartAndLinksWholeWhicheverGroupsAreOpen) {
  for (uint32_t seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const Model model = random_model(random);
    const auto direction = static_cast<api::FlowDirection>(seed % 2);
    const Scene scene = scene_of(model, random_folding(model, random), {.direction = direction});
    expect_boxes_apart_or_nested(scene);
    expect_every_link_drawn_unbroken(scene);
    expect_no_line_through_a_box(scene);
  }
}

}  // namespace
}  // namespace netloupe::scene
