// What holds for every graph, checked on seeded random ones.
#include <gtest/gtest.h>

#include <set>

#include "geometry.h"
#include "graphs.h"

namespace netloupe::layout {
namespace {

template <typename Check>
void for_random_pictures(Check check) {
  constexpr uint32_t kSeeds = 100;
  for (uint32_t seed = 0; seed < kSeeds && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    check(Picture(random_graph(seed)));
  }
}

TEST(LayoutProperties, BoxesAndLabelsNeverOverlap) {
  for_random_pictures([](const Picture& picture) {
    const std::vector<Rectangle> all = picture.rectangles();
    for (size_t one = 0; one < all.size(); ++one) {
      for (size_t other = 0; other < one; ++other) {
        ASSERT_FALSE(all[one].overlaps(all[other])) << one << " and " << other;
      }
    }
  });
}

TEST(LayoutProperties, NoLineRunsThroughABoxOrALabel) {
  for_random_pictures([](const Picture& picture) {
    const std::vector<Rectangle> all = picture.rectangles();
    for (const Stroke& stroke : picture.strokes()) {
      const Rectangle bounds = stroke.bounds();
      const auto is_hit = [&bounds](const Rectangle& other) { return other.overlaps(bounds); };
      ASSERT_FALSE(std::any_of(all.begin(), all.end(), is_hit)) << "edge " << stroke.edge;
    }
  });
}

TEST(LayoutProperties, EachRouteRunsUnbrokenFromItsSourceToItsTarget) {
  for_random_pictures([](const Picture& picture) {
    const Drawing& drawing = picture.drawing;
    ASSERT_EQ(drawing.last_piece.size(), picture.graph.edges.size());
    for (uint32_t index = 0; index < drawing.last_piece.size(); ++index) {
      const Edge& edge = picture.graph.edges[index];
      Piece piece = drawing.pieces[drawing.last_piece[index]];
      ASSERT_TRUE(piece.arrives);
      ASSERT_EQ(piece.edge, index);
      ASSERT_TRUE(picture.box(edge.to).has_on_border(picture.points(piece).back()));
      while (piece.parent != kNone) {
        const Piece parent = drawing.pieces[piece.parent];
        ASSERT_FALSE(parent.arrives);
        ASSERT_EQ(picture.graph.edges[parent.edge].trunk, edge.trunk);
        ASSERT_EQ(picture.points(parent).back(), picture.points(piece).front());
        piece = parent;
      }
      ASSERT_TRUE(picture.box(edge.from).has_on_border(picture.points(piece).front()));
    }
  });
}

TEST(LayoutProperties, ArrowheadsCoincideOrStandApartAndHaveADirection) {
  for_random_pictures([](const Picture& picture) {
    std::vector<Point> tips;
    for (const Piece& piece : picture.drawing.pieces) {
      ASSERT_GE(piece.point_count, 4U);
      ASSERT_EQ(piece.point_count % 3, 1U);
      if (!piece.arrives) continue;
      const Point tip = picture.points(piece).back();
      const Point before = picture.points(piece)[piece.point_count - 2];
      ASSERT_NE(tip, before);
      if (before.y >= tip.y) continue;
      for (const Point other : tips) {
        ASSERT_TRUE(other == tip || other.y != tip.y ||
                    std::abs(other.x - tip.x) >= Spacing{}.arrow);
      }
      tips.push_back(tip);
    }
  });
}

TEST(LayoutProperties, EachTrunkThatAsksGetsOneLabel) {
  for_random_pictures([](const Picture& picture) {
    std::set<std::pair<uint32_t, uint32_t>> trunks;
    std::multiset<uint32_t> expected;
    for (uint32_t index = 0; index < picture.graph.edges.size(); ++index) {
      const Edge& edge = picture.graph.edges[index];
      if (edge.label.width == 0) continue;
      if (edge.trunk == kNone || trunks.emplace(edge.from, edge.trunk).second) {
        expected.insert(index);
      }
    }
    std::multiset<uint32_t> labelled;
    for (const Label& label : picture.drawing.labels) labelled.insert(label.edge);
    ASSERT_EQ(labelled, expected);
  });
}

TEST(LayoutProperties, EverythingLiesWithinTheSize) {
  for_random_pictures([](const Picture& picture) {
    const Rectangle whole{{}, picture.drawing.size};
    for (const Point& point : picture.drawing.points) ASSERT_TRUE(whole.holds(point));
    for (const Rectangle& rectangle : picture.rectangles()) {
      ASSERT_TRUE(whole.holds(rectangle.corner));
      ASSERT_TRUE(whole.holds({rectangle.right(), rectangle.bottom()}));
    }
  });
}

TEST(LayoutProperties, TheSameInputGivesTheSamePicture) {
  for_random_pictures([](const Picture& picture) {
    const Drawing again = lay_out(picture.graph);
    ASSERT_EQ(again.boxes, picture.drawing.boxes);
    ASSERT_EQ(again.points, picture.drawing.points);
  });
}

}  // namespace
}  // namespace netloupe::layout
