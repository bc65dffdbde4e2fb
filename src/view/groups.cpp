#include "view/groups.h"

#include <cmath>
#include <utility>

#include "io/text.h"
#include "view/groups/contents.h"
#include "view/groups/names.h"
#include "view/groups/parts.h"
#include "view/groups/stacks.h"

namespace netloupe::view {
namespace {

constexpr std::string_view kNamelessFamily = "Block";

// Where new groups go.
struct Surroundings {
  GroupId parent = kNone;
  std::string_view scope;
  uint32_t depth = 0;
};

class Grouper {
 public:
  Grouper(const Model& model, GraphId graph, const simplify::SimplifiedGraph* simplified)
      : model_(model),
        graph_id_(graph),
        graph_(model.graphs[graph]),
        sequence_(sequence_of(graph_, simplified)),
        partitioner_(graph_, sequence_) {
    result_.group_of.assign(graph_.nodes.size(), kNone);
  }

  Groups group() && {
    group_inside({0, static_cast<uint32_t>(sequence_.steps.size())}, {});
    return std::move(result_);
  }

 private:
  // A group takes the model's own name for it, or else is called by what it holds.
  std::vector<Part> titled_parts(const Partition& partition, std::string_view scope) const {
    const std::vector<std::string> numbered = numbered_titles(graph_, sequence_, partition.runs);
    std::vector<Part> parts;
    for (size_t index = 0; index < partition.runs.size(); ++index) {
      const Run& run = partition.runs[index];
      Part part{run, run.scope.empty() ? numbered[index] : scope_title(run.scope, scope),
                contents_text(model_, graph_id_, sequence_, run)};
      if (partition.is_leftover[index]) {
        part.title.clear();
      } else {
        part.family = part.title.empty() ? kNamelessFamily : stem_of(part.title);
      }
      if (part.title.empty()) part.title.swap(part.contents);
      parts.push_back(std::move(part));
    }
    return parts;
  }

  GroupId add_group(const Run& run, Group group) {
    const auto id = static_cast<GroupId>(result_.groups.size());
    for (uint32_t position = run.begin; position < run.end; ++position) {
      for (const NodeId node : sequence_.steps[position].nodes()) {
        result_.group_of[node] = id;
        ++group.node_count;
      }
    }
    group.first_node = sequence_.steps[run.begin].main;
    group.last_node = sequence_.steps[run.end - 1].main;
    result_.groups.push_back(std::move(group));
    return id;
  }

  GroupId add_part(const Part& part, Surroundings around) {
    const GroupId id = add_group(part.run, {.differs = part.differs,
                                            .parent = around.parent,
                                            .title = part.title,
                                            .contents = part.contents});
    const std::string_view scope = part.run.scope.empty() ? around.scope : part.run.scope;
    group_inside(part.run, {id, scope, around.depth + 1});
    return id;
  }

  // Returns the parts' groups. Very many are bundled, so that no level has thousands of boxes.
  std::vector<GroupId> add_siblings(std::span<const Part> parts, const Surroundings& around) {
    const bool is_bundled = parts.size() > kMostSiblings;
    const size_t per_bundle = is_bundled ? static_cast<size_t>(std::sqrt(parts.size())) + 1 : 1;
    std::vector<GroupId> ids;
    for (size_t first = 0; first < parts.size(); first += per_bundle) {
      const std::span<const Part> bundle =
          parts.subspan(first, std::min(per_bundle, parts.size() - first));
      Surroundings within = around;
      if (bundle.size() > 1) {
        within.parent = add_group({bundle.front().run.begin, bundle.back().run.end},
                                  {.parent = around.parent,
                                   .title = cat(bundle.front().title, " – ", bundle.back().title)});
      }
      for (const Part& part : bundle) ids.push_back(add_part(part, within));
    }
    return ids;
  }

  void add_stack(std::span<Part> parts, const Stack& found, Surroundings around) {
    const std::span<Part> members = parts.subspan(found.begin, found.end - found.begin);
    const Part& typical = parts[found.typical];
    const bool is_nameless = typical.family == kNamelessFamily;
    const Group stack{
        .kind = GroupKind::kStack,
        .sizes_vary = found.sizes_vary,
        .parent = around.parent,
        .title = cat(is_nameless ? typical.title : typical.family, " ×", members.size()),
        .contents = typical.contents};
    for (size_t index = 0; is_nameless && index < members.size(); ++index) {
      members[index].contents = std::exchange(members[index].title, cat("Block ", index + 1));
    }
    around.parent = add_group({members.front().run.begin, members.back().run.end}, stack);
    std::vector<GroupId> ids = add_siblings(members, around);
    result_.groups[around.parent].members = std::move(ids);
  }

  void group_inside(const Run& whole, const Surroundings& around) {
    const bool is_top = around.parent == kNone;
    if (around.depth > kDeepestGroup || (!is_top && whole.size() <= kComfortableRun)) return;
    std::vector<Part> parts =
        titled_parts(partitioner_.partition(whole, around.scope, is_top), around.scope);
    size_t next = 0;
    for (const Stack& stack : find_stacks(graph_, sequence_, parts)) {
      add_siblings(std::span(parts).subspan(next, stack.begin - next), around);
      add_stack(parts, stack, around);
      next = stack.end;
    }
    add_siblings(std::span(parts).subspan(next), around);
  }

  const Model& model_;
  GraphId graph_id_;
  const Graph& graph_;
  Sequence sequence_;
  Partitioner partitioner_;
  Groups result_;
};

}  // namespace

Groups find_groups(const Model& model, GraphId graph, const simplify::SimplifiedGraph* simplified) {
  return Grouper(model, graph, simplified).group();
}

std::string path_of(const Groups& groups, GroupId group) {
  std::string path = groups.groups[group].title;
  while ((group = groups.groups[group].parent) != kNone) {
    if (groups.groups[group].kind != GroupKind::kStack)
      path.insert(0, groups.groups[group].title + "/");
  }
  return path;
}

}  // namespace netloupe::view
