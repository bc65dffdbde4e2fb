#include "analysis/trace.h"

#include "support/draft.h"

namespace netloupe::testing {
namespace {

TEST(Trace, FollowsDataAndControlEdges) {
  using ::testing::ElementsAre;
  Draft draft;
  draft.node("Conv", "stem", {"image"});
  draft.node("Relu", "act", {"stem"});
  draft.node("Conv", "head", {"act"});
  draft.node("Shape", "aside", {"image"}).control_inputs = {1};
  const Model model = draft.finish();
  EXPECT_THAT(trace(model.graphs[0], 2, true).nodes, ElementsAre(0, 1, 2));
  EXPECT_THAT(trace(model.graphs[0], 1, false).nodes, ElementsAre(1, 2, 3));
  EXPECT_THAT(trace(model.graphs[0], 1, true).values, ElementsAre(0, 1));
}

}  // namespace
}  // namespace netloupe::testing
