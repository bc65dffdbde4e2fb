#include "view/groups.h"

#include <numeric>
#include <random>
#include <utility>

#include "analysis/infer.h"
#include "support/draft.h"

namespace netloupe::view {
namespace {

using testing::Draft;
using ::testing::ElementsAre;

// Layers that all read one mask. Without scopes the names say nothing.
// The odd layer has one more node.
Model masked_layers(int layers, bool with_scopes, int odd_layer = -1) {
  Draft draft;
  int count = 0;
  const auto add = [&](const char* type, const std::string& scope,
                       const std::vector<std::string>& inputs) {
    std::string name = cat(with_scopes ? scope : "", type, "_", count++);
    draft.node(type, name, inputs);
    return name;
  };
  const std::string mask = add("Cast", "/model/", {"mask"});
  std::string state = add("Gather", "/model/", {"ids"});
  for (int layer = 0; layer < layers; ++layer) {
    const std::string scope = cat("/model/layers.", layer, "/");
    const std::string norm = add("Norm", scope, {state});
    const std::string scores =
        add("MatMul", scope + "attn/", {add("Key", scope + "attn/", {norm}), norm});
    const std::string weights = add("Softmax", scope + "attn/", {add("Where", "", {scores, mask})});
    state = add("Add", scope, {state, weights});
    if (layer == odd_layer) state = add("Clip", scope, {state});
  }
  add("Gemm", "/head/", {state});
  return draft.finish();
}

Groups groups_of(Model model) {
  infer_shapes(model);
  return find_groups(model, 0, nullptr);
}

std::vector<std::string> children(const Groups& groups, GroupId parent) {
  std::vector<std::string> titles;
  for (const Group& group : groups.groups) {
    if (group.parent == parent)
      titles.push_back(cat(group.title, ":", group.node_count, group.differs ? " differs" : ""));
  }
  return titles;
}

TEST(Groups, StackScopesAndTakeInUnnamedNodes) {
  const Groups groups = groups_of(masked_layers(12, true));
  EXPECT_THAT(children(groups, kNone), ElementsAre("layers ×12:72"));
  EXPECT_EQ(children(groups, 0).front(), "layers.0:6");
  EXPECT_EQ(children(groups, 0).back(), "layers.11:6");
}

TEST(Groups, MarkTheMemberOfAStackThatDiffers) {
  const std::vector<std::string> members = children(groups_of(masked_layers(12, true, 1)), 0);
  EXPECT_EQ(members[1], "layers.1:7 differs");
  EXPECT_THAT(members, ::testing::Contains(::testing::EndsWith("differs")).Times(1));
}

TEST(Groups, FollowRepetitionWhereNamesSayNothing) {
  const Groups groups = groups_of(masked_layers(12, false));
  EXPECT_THAT(children(groups, kNone), ElementsAre(::testing::EndsWith(" ×12:72")));
  EXPECT_EQ(children(groups, 0).back(), "Block 12:6");
}

TEST(Groups, TakeTheirNamesFromTheirWeightsAndTellAWiderOneApart) {
  Draft draft;
  std::string state = "x";
  for (int layer = 0; layer < 8; ++layer) {
    for (const char* type : {"Norm", "Up", "Act", "Down"}) {
      const std::string weight = cat("model.layers.", layer, ".", type, ".weight");
      draft.value(weight).constant = true;
      draft.value(weight).shape = shape_of({layer == 5 ? 16 : 8});
      const std::string name = cat(type, "_", layer);
      draft.node(type, name, {std::exchange(state, name), weight});
    }
  }
  const Groups groups = groups_of(draft.finish());
  EXPECT_THAT(children(groups, kNone), ElementsAre("layers ×8:32"));
  EXPECT_EQ(children(groups, 0)[0], "layers.0:4");
  EXPECT_EQ(children(groups, 0)[5], "layers.5:4 differs");
}

TEST(Groups, BundleThousandsOfBlocks) {
  EXPECT_THAT(children(groups_of(masked_layers(1000, true)), 0),
              ::testing::SizeIs(::testing::AllOf(::testing::Gt(10), ::testing::Lt(40))));
}

// Whether the boxes can be sorted when each node is in its outermost folded group.
bool folds_without_a_cycle(const Graph& graph, const Groups& groups,
                           const std::vector<bool>& folded) {
  std::vector<size_t> box(graph.nodes.size());
  std::iota(box.begin(), box.end(), groups.groups.size());
  for (NodeId id = 0; id < box.size(); ++id) {
    for (GroupId group = groups.group_of[id]; group != kNone; group = groups.groups[group].parent) {
      if (folded[group]) box[id] = group;
    }
  }
  std::vector<std::vector<size_t>> successors(groups.groups.size() + box.size());
  std::vector<size_t> waiting(successors.size());
  for (const Value& value : graph.values) {
    for (const NodeId consumer : value.consumers) {
      if (value.producer == kNone || box[value.producer] == box[consumer]) continue;
      successors[box[value.producer]].push_back(box[consumer]);
      ++waiting[box[consumer]];
    }
  }
  std::vector<size_t> sorted;
  for (size_t each = 0; each < waiting.size(); ++each) {
    if (waiting[each] == 0) sorted.push_back(each);
  }
  for (size_t next = 0; next < sorted.size(); ++next) {
    for (const size_t successor : successors[sorted[next]]) {
      if (--waiting[successor] == 0) sorted.push_back(successor);
    }
  }
  return sorted.size() == waiting.size();
}

TEST(Groups, NeverMakeACycleOfTangledScopes) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    Draft draft;
    std::vector<std::string> names{"x"};
    for (size_t index = 0; index < 300; ++index) {
      const auto earlier = [&] { return names[index - random() % std::min<size_t>(index + 1, 9)]; };
      const std::string name =
          cat("s", (index + random() % 30) / 60, "/t", random() % 2, "/", index);
      draft.node(cat("Op", random() % 2), name, {earlier(), earlier()});
      names.push_back(name);
    }
    const Model model = draft.finish();
    const Graph& graph = model.graphs[0];
    const Groups groups = groups_of(model);
    ASSERT_FALSE(groups.groups.empty());
    std::vector<bool> folded(groups.groups.size());
    std::generate(folded.begin(), folded.end(), [&] { return seed % 2 == 0 || random() % 2 == 0; });
    EXPECT_TRUE(folds_without_a_cycle(graph, groups, folded)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace netloupe::view
