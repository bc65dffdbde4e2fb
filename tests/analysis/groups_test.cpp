#include "analysis/groups.h"

#include <numeric>
#include <random>

#include "support/draft.h"

namespace netloupe::testing {
namespace {

// Layers that all read one mask. Without scopes the names say nothing.
Graph masked_layers(int layers, bool with_scopes) {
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
  }
  add("Gemm", "/head/", {state});
  return draft.finish().graphs[0];
}

std::vector<std::string> outermost(const Groups& groups) {
  std::vector<std::string> titles;
  for (const Group& group : groups.groups) {
    if (group.parent == kNone) titles.push_back(cat(group.title, ":", group.node_count));
  }
  return titles;
}

TEST(Groups, FollowScopesAndTakeInUnnamedNodes) {
  const std::vector<std::string> titles = outermost(find_groups(masked_layers(12, true)));
  ASSERT_EQ(titles.size(), 12);
  EXPECT_EQ(titles[0], "layers.0:6");
  EXPECT_EQ(titles[11], "layers.11:6");
}

TEST(Groups, FollowRepetitionWhereNamesSayNothing) {
  const std::vector<std::string> titles = outermost(find_groups(masked_layers(12, false)));
  ASSERT_EQ(titles.size(), 12);
  EXPECT_EQ(titles[11], "Block 12:6");
}

TEST(Groups, BundleThousandsOfBlocks) {
  EXPECT_THAT(outermost(find_groups(masked_layers(1000, true))),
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
    const Graph graph = draft.finish().graphs[0];
    const Groups groups = find_groups(graph);
    ASSERT_FALSE(groups.groups.empty());
    std::vector<bool> folded(groups.groups.size());
    std::generate(folded.begin(), folded.end(), [&] { return seed % 2 == 0 || random() % 2 == 0; });
    EXPECT_TRUE(folds_without_a_cycle(graph, groups, folded)) << "seed " << seed;
  }
}

}  // namespace
}  // namespace netloupe::testing
