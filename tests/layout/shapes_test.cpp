// What makes the picture of a model good, and graphs of unusual shapes and sizes.
#include <gtest/gtest.h>

#include "geometry.h"
#include "graphs.h"

namespace netloupe::layout {
namespace {

constexpr Spacing kSpacing;

TEST(Layout, TheEmptyGraphIsAnEmptyDrawing) {
  const Drawing drawing = lay_out({});
  EXPECT_EQ(drawing.size.width, 0);
  EXPECT_EQ(drawing.size.height, 0);
  EXPECT_TRUE(drawing.boxes.empty());
}

TEST(Layout, AResidualNetworkHasAStraightMainPathAndNoCrossings) {
  Net net;
  uint32_t last = net.add();
  for (int block = 0; block < 6; ++block) last = net.add({last, net.add_chain(last, 3)});
  const Picture picture(net);
  for (uint32_t box = 0; box <= last; ++box) {
    EXPECT_EQ(picture.box(box).center(), picture.box(0).center());
  }
  EXPECT_EQ(picture.crossings(), 0);
}

TEST(Layout, ParallelBranchesStartSideBySideInFileOrder) {
  Net net;
  const uint32_t input = net.add();
  std::vector<uint32_t> heads;
  std::vector<uint32_t> tails;
  for (const uint32_t length : {0U, 1U, 3U, 1U}) {
    heads.push_back(net.add({input}));
    tails.push_back(net.add_chain(heads.back(), length));
  }
  net.add(tails);
  const Picture picture(net);
  for (size_t branch = 1; branch < heads.size(); ++branch) {
    EXPECT_EQ(picture.box(heads[branch]).corner.y, picture.box(heads[0]).corner.y);
    EXPECT_GT(picture.box(heads[branch]).center(), picture.box(heads[branch - 1]).center());
    EXPECT_EQ(picture.box(tails[branch]).center(), picture.box(heads[branch]).center());
  }
  EXPECT_EQ(picture.crossings(), 0);
}

TEST(Layout, AWideFanRunsAlongOneBus) {
  Net net;
  const uint32_t input = net.add();
  for (int branch = 0; branch < 40; ++branch) net.add({input});
  const Drawing drawing = Picture(net).drawing;
  std::vector<double> depths;
  for (const Piece& piece : drawing.pieces) {
    const Point* points = &drawing.points[piece.first_point];
    if (piece.point_count < 10 || points[3].x == points[6].x) continue;
    EXPECT_EQ(points[3].y, points[6].y);
    depths.push_back(points[3].y);
  }
  EXPECT_EQ(depths, std::vector<double>(39, depths.at(0)));
}

TEST(Layout, BranchesSpreadToBothSidesOfTheMainPath) {
  Net net;
  const uint32_t input = net.add();
  const std::vector<uint32_t> tails = {net.add({input}), net.add({input}), net.add({input}),
                                       net.add({input}), net.add_chain(input, 2)};
  net.add(tails);
  const Picture picture(net);
  const auto is_left = [&](uint32_t box) {
    return picture.box(box).center() < picture.box(input).center();
  };
  EXPECT_EQ(std::count_if(tails.begin(), tails.end(), is_left), 2);
}

TEST(Layout, AValueThatFeedsEveryBlockIsOneStraightTrunk) {
  Net net;
  const uint32_t mask = net.add();
  uint32_t last = net.add();
  for (int block = 0; block < 20; ++block) {
    const uint32_t scores = net.add_chain(last, 2);
    const uint32_t cast = net.add({mask});
    last = net.add({last, net.add({scores, cast})});
  }
  const Picture picture(net);
  double drawn_height = 0;
  for (const Stroke& stroke : picture.strokes()) {
    if (net.edges[stroke.edge].from == mask) drawn_height += stroke.to.y - stroke.from.y;
  }
  EXPECT_LT(drawn_height, 1.3 * picture.drawing.size.height);
  EXPECT_EQ(picture.crossings(), 0);
}

TEST(Layout, ANearTargetIsNotReachedByWayOfAFarTrunk) {
  Net net;
  const uint32_t input = net.add();
  const uint32_t near = net.add({net.add({input}), input});
  const auto near_edge = static_cast<uint32_t>(net.edges.size() - 1);
  const uint32_t fork = net.add_chain(near, 20);
  std::vector<uint32_t> wide(9);
  for (uint32_t& box : wide) box = net.add({fork});
  net.add({net.add(wide), input});
  const Picture picture(net);
  const Piece& last = picture.drawing.pieces[picture.drawing.last_piece[near_edge]];
  for (const Point& point : picture.points(last)) {
    EXPECT_LT(std::abs(point.x - picture.box(near).center()), 2 * kLabel.width);
  }
}

TEST(Layout, InputsSitAboveTheirFirstUseAndOutputsBelowTheirProducer) {
  Net net;
  const uint32_t past = net.add();
  const uint32_t before = net.add_chain(net.add(), 30);
  const uint32_t user = net.add({before, past});
  const uint32_t after = net.add({user});
  net.add({net.add_chain(after, 30), past});
  const uint32_t present = net.add({user});
  const Picture picture(net);
  EXPECT_EQ(picture.box(past).corner.y, picture.box(before).corner.y);
  EXPECT_EQ(picture.box(present).corner.y, picture.box(after).corner.y);
}

TEST(Layout, ACycleIsEnteredAtTheTop) {
  const Picture picture({{kBox, kBox, kBox}, {{0, 1}, {1, 0}, {2, 1}}});
  EXPECT_LT(picture.box(2).bottom(), picture.box(1).corner.y);
  EXPECT_LT(picture.box(1).bottom(), picture.box(0).corner.y);
}

TEST(Layout, LoneBoxesArePackedInRowsInFileOrder) {
  const Drawing drawing = lay_out({std::vector<Size>(5000, kBox), {}});
  EXPECT_LT(drawing.size.width, 3 * drawing.size.height);
  EXPECT_LT(drawing.size.height, drawing.size.width);
  EXPECT_TRUE(
      std::is_sorted(drawing.boxes.begin(), drawing.boxes.end(), [](Point one, Point other) {
        return std::pair(one.y, one.x) < std::pair(other.y, other.x);
      }));
}

TEST(Layout, AChainDeeperThanAnyStackIsOneColumn) {
  constexpr uint32_t kLength = 100'000;
  Net net;
  net.add_chain(net.add(), kLength);
  const Drawing drawing = lay_out(net);
  EXPECT_EQ(drawing.boxes.back().x, drawing.boxes.front().x);
  EXPECT_EQ(drawing.boxes.back().y, kLength * (kBox.height + kSpacing.layer_gap));
}

TEST(Layout, LongEdgesTakeAsFewPointsAsShortOnes) {
  constexpr uint32_t kHalf = 5000;
  Net net;
  net.add_chain(net.add(), 2 * kHalf);
  for (uint32_t box = 0; box < kHalf; ++box) net.edges.push_back({box, box + kHalf});
  EXPECT_LT(lay_out(net).points.size(), 20 * net.edges.size());
}

}  // namespace
}  // namespace netloupe::layout
